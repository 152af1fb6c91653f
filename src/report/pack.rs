//! What `pack` wrote, or would write.

use std::path::PathBuf;

use serde::Serialize;

use super::json::{self, Entry};
use super::style::{BOLD, DIM, GREEN, RED, YELLOW, pad, paint};
use crate::engine::Report;
use crate::pack::{Change, Contents, Written};
use crate::paths;
use crate::skill::files::{LeftOut, Reason};
use crate::text::words::{self, counted, printable};

pub struct Row {
    /// Without its diagnostics, which are in the run's report.
    pub contents: Contents,
    pub result: Packing,
}

pub enum Packing {
    Packed(Written),
    /// It would be written to this path.
    Listed(PathBuf),
    /// With the archive that an earlier run left, which is now out of date.
    Failed {
        why: String,
        stale: Option<PathBuf>,
    },
}

/// Why a skill with this many errors does not ship.
pub fn errors(count: usize) -> String {
    format!("it has {}", counted(count, "error"))
}

/// With `is_listing`, a line for every file, be it in or out.
pub fn text(rows: &[Row], is_listing: bool) -> String {
    let mut text = String::new();
    for Row { contents, result } in rows {
        let (path, files) = (printable(&contents.path), counted(contents.files.len(), "file"));
        let shown = |archive: &PathBuf| paint(BOLD, printable(&paths::display(archive)));
        text += &match result {
            Packing::Packed(archive) => {
                let (file, size) = (shown(&archive.path), words::size(archive.size));
                format!("{} {path} → {file} ({files}, {size})\n", paint(GREEN, "packed"))
            }
            Packing::Listed(archive) => {
                let size = words::size(contents.files.iter().map(|file| file.size).fold(0, u64::saturating_add));
                format!("{} {path} → {} ({files}, {size} unpacked)\n", paint(GREEN, "would pack"), shown(archive))
            }
            Packing::Failed { why, stale } => {
                let stale = stale.iter().map(|archive| format!("; {} is from an earlier run", shown(archive)));
                format!("{} {path}: {}{}\n", paint(RED, "not packed"), printable(why), stale.collect::<String>())
            }
        };
        if is_listing {
            text += &listing(contents);
            text += &changes(contents);
        } else if matches!(result, Packing::Packed(_)) {
            text += &differences(contents);
        }
    }
    let failed = rows.iter().filter(|row| matches!(row.result, Packing::Failed { .. })).count();
    let verb = if is_listing { "Would pack" } else { "Packed" };
    let share = if failed == 0 { String::new() } else { format!("{} of ", words::number(rows.len() - failed)) };
    text + &format!("{verb} {share}{}.\n", counted(rows.len(), "skill"))
}

/// How a bundle differs from the skill on disk, in indented lines.
pub fn differences(contents: &Contents) -> String {
    // The manifest is among the changes.
    let mut entries: Vec<&LeftOut> =
        contents.left_out.iter().filter(|entry| entry.reason != Reason::PluginManifest).collect();
    entries.sort_by_key(|entry| entry.reason.describe());
    let lines = entries.chunk_by(|a, b| a.reason == b.reason).map(|alike| {
        let names = printable(&words::list(alike.iter().map(|entry| entry.shown())));
        format!("  left out {names} {}\n", paint(DIM, format_args!("({})", alike[0].reason.describe())))
    });
    lines.collect::<String>() + &changes(contents)
}

fn changes(contents: &Contents) -> String {
    let line = |change: &Change| {
        let loss = change.loss.as_ref().map(|loss| match loss.is_unsafe {
            true => format!("\n    {}", paint(RED, format_args!("WARNING: behaviour lost: {}", loss.what))),
            false => format!("\n    {} {}", paint(YELLOW, "behaviour lost:"), loss.what),
        });
        format!("  {}{}\n", printable(&change.what), loss.unwrap_or_default())
    };
    contents.changes.iter().map(line).collect()
}

fn listing(contents: &Contents) -> String {
    const WIDEST: usize = 60;
    let kept = contents.files.iter().map(|file| {
        let mode = if file.is_executable { ", executable" } else { "" };
        (paint(GREEN, '+'), printable(&file.path), words::size(file.size) + mode)
    });
    let left_out = contents
        .left_out
        .iter()
        .map(|entry| (paint(RED, '-'), printable(&entry.shown()), format!("left out: {}", entry.reason.describe())));
    let lines: Vec<_> = kept.chain(left_out).collect();
    let width = lines.iter().map(|(_, path, _)| path.chars().count()).max().unwrap_or(0).min(WIDEST);
    lines.iter().map(|(sign, path, note)| format!("  {sign} {}  {}\n", pad(path, width), paint(DIM, note))).collect()
}

/// [`differences`] as fields of a skill in JSON.
#[derive(Serialize)]
pub struct Differences<'a> {
    left_out: Vec<Omission>,
    changes: Vec<Alteration<'a>>,
}

#[derive(Serialize)]
struct Omission {
    path: String,
    reason: &'static str,
}

#[derive(Serialize)]
struct Alteration<'a> {
    change: &'a str,
    lost: Option<&'static str>,
}

impl<'a> From<&'a Contents> for Differences<'a> {
    fn from(contents: &'a Contents) -> Self {
        let omission = |entry: &LeftOut| Omission { path: entry.shown(), reason: entry.reason.describe() };
        let alteration =
            |change: &'a Change| Alteration { change: &change.what, lost: change.loss.as_ref().map(|loss| loss.what) };
        Self {
            left_out: contents.left_out.iter().map(omission).collect(),
            changes: contents.changes.iter().map(alteration).collect(),
        }
    }
}

#[derive(Serialize)]
struct Skill<'a> {
    path: &'a str,
    name: &'a str,
    action: &'static str,
    archive: Option<String>,
    size: Option<u64>,
    sha256: Option<&'a str>,
    error: Option<&'a str>,
    files: Vec<File<'a>>,
    #[serde(flatten)]
    differences: Differences<'a>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    size: u64,
    executable: bool,
}

pub fn json(rows: &[Row], report: &Report) -> String {
    #[derive(Serialize)]
    struct Pack<'a> {
        skills: Vec<Skill<'a>>,
        diagnostics: Vec<Entry<'a>>,
    }
    let skills = rows.iter().map(|Row { contents, result }| {
        let (action, archive, written, error) = match result {
            Packing::Packed(written) => ("packed", Some(&written.path), Some(written), None),
            Packing::Listed(path) => ("listed", Some(path), None, None),
            Packing::Failed { why, .. } => ("failed", None, None, Some(why.as_str())),
        };
        let files = contents.files.iter().map(|file| File {
            path: &file.path,
            size: file.size,
            executable: file.is_executable,
        });
        Skill {
            path: &contents.path,
            name: &contents.name,
            action,
            archive: archive.map(|path| paths::display(path)),
            size: written.map(|written| written.size),
            sha256: written.map(|written| written.sha256.as_str()),
            error,
            files: files.collect(),
            differences: contents.into(),
        }
    });
    let diagnostics = super::shown(&report.diagnostics).into_iter().map(Entry::from).collect();
    json::versioned(&Pack { skills: skills.collect(), diagnostics })
}
