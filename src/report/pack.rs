//! What `pack` wrote, or would write.

use std::path::PathBuf;

use serde::Serialize;

use super::json::{self, JsonDiagnostic};
use super::limit;
use super::safe_json::SafeJson;
use super::style::{BOLD, DIM, GREEN, RED, YELLOW, pad, paint};
use crate::engine::Report;
use crate::hosts::Target;
use crate::pack::{Change, Contents, Written};
use crate::paths;
use crate::skill::files::{LeftOut, Reason};
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted};

pub struct PackRow {
    /// Its diagnostics are left out. They are in the run's report.
    pub contents: Contents,
    pub result: PackResult,
}

pub enum PackResult {
    Packed(Written),
    /// It would be written to this path.
    Listed(PathBuf),
    /// `stale` is an archive from an earlier run, which is now out of date.
    Failed {
        why: String,
        stale: Option<PathBuf>,
    },
}

/// Why a bundle does not pass its checks. Call it before the findings are moved to the run's report.
pub fn failure(contents: &Contents) -> String {
    match contents.errors() {
        0 => format!("it has {}, and `--strict` allows none", counted(contents.failing_warnings(), "warning")),
        errors => format!("it has {}", counted(errors, "error")),
    }
}

/// With `is_listing`, there is a line for every file, whether it is included or left out.
pub fn text(rows: &[PackRow], is_listing: bool, target: Target) -> SafeText {
    let mut text = SafeText::default();
    for PackRow { contents, result } in rows {
        let (path, files) = (&contents.path, counted(contents.files.len(), "file"));
        let shown = |archive: &PathBuf| paint(BOLD, paths::display(archive));
        text += match result {
            PackResult::Packed(archive) => {
                let (file, size) = (shown(&archive.path), words::size(archive.size));
                safe!("{} {} → {} ({}, {})\n", paint(GREEN, "packed"), path, file, files, size)
            }
            PackResult::Listed(archive) => {
                let size = words::size(contents.files.iter().map(|file| file.size).fold(0, u64::saturating_add));
                safe!("{} {} → {} ({}, {} unpacked)\n", paint(GREEN, "would pack"), path, shown(archive), files, size)
            }
            PackResult::Failed { why, stale } => {
                let stale = stale.as_ref().map(|archive| safe!("; {} is from an earlier run", shown(archive)));
                safe!("{} {}: {}{}\n", paint(RED, "not packed"), path, why, stale.unwrap_or_default())
            }
        };
        if is_listing {
            text += listing(contents);
            text += changes(contents);
        } else if matches!(result, PackResult::Packed(_)) {
            text += differences(contents);
        }
    }
    let failed = rows.iter().filter(|row| matches!(row.result, PackResult::Failed { .. })).count();
    let verb = if is_listing { "Would pack" } else { "Packed" };
    let packed_of = if failed == 0 { String::new() } else { format!("{} of ", words::number(rows.len() - failed)) };
    text + safe!("{} {}{}. Target: {}.\n", verb, packed_of, counted(rows.len(), "skill"), target.id())
}

/// How a bundle differs from the skill on disk, in indented lines.
pub fn differences(contents: &Contents) -> SafeText {
    // The plugin manifest is reported with the changes instead.
    let mut entries: Vec<&LeftOut> =
        contents.left_out.iter().filter(|entry| entry.reason != Reason::PluginManifest).collect();
    entries.sort_by_key(|entry| entry.reason.describe());
    let lines = entries.chunk_by(|a, b| a.reason == b.reason).map(|same_reason| {
        let names = words::list(same_reason.iter().map(|entry| entry.shown()));
        safe!("  left out {} {}\n", names, paint(DIM, safe!("({})", same_reason[0].reason.describe())))
    });
    lines.collect::<SafeText>() + changes(contents)
}

fn changes(contents: &Contents) -> SafeText {
    let line = |change: &Change| {
        let loss = match &change.loss {
            Some(loss) if loss.is_unsafe => {
                safe!("\n    {}", paint(RED, safe!("WARNING: behaviour lost: {}", loss.what)))
            }
            Some(loss) => safe!("\n    {} {}", paint(YELLOW, "behaviour lost:"), loss.what),
            None => SafeText::default(),
        };
        safe!("  {}{}\n", change.what, loss)
    };
    contents.changes.iter().map(line).collect()
}

fn listing(contents: &Contents) -> SafeText {
    const MAX_PATH_WIDTH: usize = 60;
    let kept = contents.files.iter().map(|file| {
        let mode = if file.is_executable { ", executable" } else { "" };
        (paint(GREEN, "+"), SafeText::line(&file.path), words::size(file.size) + mode)
    });
    let left_out = contents.left_out.iter().map(|entry| {
        (paint(RED, "-"), SafeText::line(&entry.shown()), format!("left out: {}", entry.reason.describe()))
    });
    let lines: Vec<_> = kept.chain(left_out).collect();
    let width = lines.iter().map(|(_, path, _)| path.as_str().chars().count()).max().unwrap_or(0).min(MAX_PATH_WIDTH);
    lines.iter().map(|(sign, path, note)| safe!("  {} {}  {}\n", sign, pad(path, width), paint(DIM, note))).collect()
}

/// [`differences`] as fields of a skill in JSON.
#[derive(Serialize)]
pub struct Differences<'a> {
    left_out: Vec<JsonLeftOut>,
    changes: Vec<JsonChange<'a>>,
}

#[derive(Serialize)]
struct JsonLeftOut {
    path: String,
    reason: &'static str,
}

#[derive(Serialize)]
struct JsonChange<'a> {
    change: &'a str,
    lost: Option<&'static str>,
}

impl<'a> From<&'a Contents> for Differences<'a> {
    fn from(contents: &'a Contents) -> Self {
        let left_out = |entry: &LeftOut| JsonLeftOut { path: entry.shown(), reason: entry.reason.describe() };
        let json_change =
            |change: &'a Change| JsonChange { change: &change.what, lost: change.loss.as_ref().map(|loss| loss.what) };
        Self {
            left_out: contents.left_out.iter().map(left_out).collect(),
            changes: contents.changes.iter().map(json_change).collect(),
        }
    }
}

#[derive(Serialize)]
struct JsonPackedSkill<'a> {
    path: &'a str,
    name: &'a str,
    version: Option<&'a str>,
    action: &'static str,
    archive: Option<String>,
    size: Option<u64>,
    sha256: Option<&'a str>,
    error: Option<&'a str>,
    files: Vec<JsonPackedFile<'a>>,
    #[serde(flatten)]
    differences: Differences<'a>,
}

#[derive(Serialize)]
struct JsonPackedFile<'a> {
    path: &'a str,
    size: u64,
    executable: bool,
}

pub fn json(rows: &[PackRow], report: &Report) -> SafeJson {
    #[derive(Serialize)]
    struct Pack<'a> {
        skills: Vec<JsonPackedSkill<'a>>,
        diagnostics: Vec<JsonDiagnostic<'a>>,
    }
    let skills = rows.iter().map(|PackRow { contents, result }| {
        let (action, archive, written, error) = match result {
            PackResult::Packed(written) => ("packed", Some(&written.path), Some(written), None),
            PackResult::Listed(path) => ("listed", Some(path), None, None),
            PackResult::Failed { why, .. } => ("failed", None, None, Some(why.as_str())),
        };
        let files = contents.files.iter().map(|file| JsonPackedFile {
            path: &file.path,
            size: file.size,
            executable: file.is_executable,
        });
        JsonPackedSkill {
            path: &contents.path,
            name: &contents.name,
            version: contents.version.as_deref(),
            action,
            archive: archive.map(|path| paths::display(path)),
            size: written.map(|written| written.size),
            sha256: written.map(|written| written.sha256.as_str()),
            error,
            files: files.collect(),
            differences: contents.into(),
        }
    });
    let diagnostics = limit::within_limit(&report.diagnostics).into_iter().map(JsonDiagnostic::from).collect();
    json::versioned(&Pack { skills: skills.collect(), diagnostics })
}
