//! What `pack` wrote, or would write.

use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::{BundleChange, Channel, Contents, PLACEHOLDER_URL, PackResult, PackRow, Release};
use crate::engine::Report;
use crate::output::json::{self, JsonDiagnostic};
use crate::output::safe_json::SafeJson;
use crate::output::style::{BOLD, DIM, GREEN, RED, YELLOW, pad, paint};
use crate::output::width::cells;
use crate::package::left_out::{LeftOut, Reason};
use crate::paths;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, quote};

/// A longer report counts the skills that are packed, and lists only those that fail.
const MAX_ROWS: usize = 30;
const MAX_FAILED_ROWS: usize = 50;
const AFTER: &str = "once this is uploaded,";

fn shown(path: &Path) -> SafeText {
    paint(BOLD, paths::display(path))
}

/// With `is_listing`, there is a line for every file, whether it is included or left out.
pub fn text(release: &Release, is_listing: bool, is_quiet: bool, channel: Channel) -> SafeText {
    let ships = |row: &&PackRow| matches!(row.result, PackResult::Packed(_) | PackResult::Listed(_));
    let mut text = SafeText::default();
    let is_long = !is_listing && release.skills.len() > MAX_ROWS;
    let is_wanted = |row: &PackRow| !is_quiet || row.contents.unsafe_loss().is_some();
    let shown_rows = release.skills.iter().filter(|row| row.is_failed() || (!is_long && is_wanted(row)));
    for (index, skill) in shown_rows.enumerate() {
        if is_long && index == MAX_FAILED_ROWS {
            text += safe!("and more that are not packed; `--format json` has them all\n");
            break;
        }
        text += row(skill, &skill.contents.path, counted(skill.contents.files.len(), "file"), is_listing);
    }
    if is_long && release.skills.iter().any(is_wanted) {
        text += overview(&release.skills);
    }
    let has_many_plugins = !is_listing && release.plugins.len() > MAX_ROWS;
    if has_many_plugins && !is_quiet {
        text += overview(&release.plugins);
    }
    for (index, plugin) in
        release.plugins.iter().enumerate().filter(|(_, row)| row.is_failed() || !(is_quiet || has_many_plugins))
    {
        let skills = release.skills.iter().filter(ships).filter(|skill| skill.plugin == Some(index));
        let mut parts = counted(skills.count(), "skill");
        if !plugin.contents.files.is_empty() {
            parts += &format!(", {}", counted(plugin.contents.files.len(), "other file"));
        }
        text += row(plugin, &format!("plugin {}", quote(&plugin.contents.name)), parts, is_listing);
        if let Some((path, entry)) = release.entries.get(&index) {
            let has_no_url = entry["source"]["url"].as_str().is_some_and(|url| url.starts_with(PLACEHOLDER_URL));
            let advice = if has_no_url { "; its `url` is a placeholder until you pass `--base-url`" } else { "" };
            text += safe!("  wrote its marketplace entry to {}{}\n", shown(path), advice);
        }
    }
    if let Some(index) = &release.index {
        text += safe!("{} {}\n", paint(GREEN, "wrote"), shown(index));
    }
    if !release.still_in_index.is_empty() {
        let names = words::list(release.still_in_index.iter().map(|name| quote(name)));
        text += safe!("  it still offers the earlier archive of {}\n", names);
    }
    for orphan in &release.orphans {
        let why = match channel {
            Channel::ClaudeAi => "its skill is gone",
            Channel::Plugin => "its plugin is not among these",
            Channel::Index => "the index still offers it, although its skill is gone",
        };
        text += safe!(
            "{} {} is from an earlier run, and {}; delete it if it must not ship\n",
            paint(YELLOW, "stale"),
            shown(orphan),
            why
        );
    }
    let archives = if release.plugins.is_empty() { &release.skills } else { &release.plugins };
    let (changed, same): (Vec<_>, Vec<_>) = archives.iter().filter_map(PackRow::written).partition(|it| it.is_changed);
    if !same.is_empty() {
        let names = changed.iter().map(|it| paths::name_of(&it.path)).collect::<Vec<_>>().join(", ");
        text += safe!("Changed since the last run: {}.\n", if names.is_empty() { "no archive" } else { &names });
    }
    let distinct = release.skills.iter().filter(|row| !matches!(row.result, PackResult::Copy(_)));
    let (packed, all) = (release.skills.iter().filter(ships).count(), distinct.count());
    let verb = if is_listing { "Would pack" } else { "Packed" };
    let packed_of = if packed == all { String::new() } else { format!("{} of ", words::number(packed)) };
    text + safe!("{} {}{}. Target: {}.\n", verb, packed_of, counted(all, "skill"), channel.target().id())
}

/// What [`differences`] says of each row, counted by kind.
fn overview(rows: &[PackRow]) -> SafeText {
    let mut kinds: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for PackRow { contents, result, .. } in rows {
        let mut add = |kind: &str, item: &str| {
            kinds.entry(kind.to_owned()).or_default().insert(item.to_owned());
        };
        match result {
            PackResult::Copy(_) => add("identical copies, packed once", &contents.path),
            PackResult::Skipped(why) => add(&format!("skipped, because {why}"), &contents.path),
            PackResult::Packed(_) => {
                for left_out in &contents.left_out {
                    let kind = format!("left out ({})", left_out.reason.describe());
                    add(&kind, &paths::join(&contents.path, &left_out.path));
                }
                for path in contents.untracked() {
                    add("included (not tracked by git)", &paths::join(&contents.path, path));
                }
                for path in &contents.taken_in {
                    add("added from outside their skills", path);
                }
                if !contents.needs.is_empty() {
                    add("to be installed with other skills", &contents.name);
                }
                if !contents.changes.is_empty() {
                    add("changed in their archives", &contents.name);
                }
                for loss in contents.changes.iter().flat_map(|change| &change.loss) {
                    add(&format!("{AFTER} {}", loss.what), &contents.name);
                }
            }
            PackResult::Listed(_) | PackResult::Failed { .. } => {}
        }
    }
    let lines = kinds.iter().map(|(kind, items)| {
        safe!("{} {}\n", paint(BOLD, safe!("{} ({}):", kind, words::number(items.len()))), words::list(items))
    });
    let more = if kinds.is_empty() { "" } else { "`--list` shows each skill's files and changes.\n" };
    lines.collect::<SafeText>() + SafeText::literal(more)
}

fn row(row: &PackRow, what: &str, parts: String, is_listing: bool) -> SafeText {
    let contents = &row.contents;
    let parts = contents.version.iter().map(|version| format!("version {version}, ")).collect::<String>() + &parts;
    let line = match &row.result {
        PackResult::Packed(archive) => {
            // The size of a plugin's archive is on the plugin's own line.
            let size = if row.plugin.is_some() { String::new() } else { format!(", {}", words::size(archive.size)) };
            safe!("{} {} → {} ({}{})\n", paint(GREEN, "packed"), what, shown(&archive.path), parts, size)
        }
        PackResult::Listed(archive) => {
            let size = if contents.files.is_empty() {
                String::new()
            } else {
                format!(", {} unpacked", words::size(contents.size()))
            };
            safe!("{} {} → {} ({}{})\n", paint(GREEN, "would pack"), what, shown(archive), parts, size)
        }
        PackResult::Copy(original) => safe!("{} {}: it is a copy of {}\n", paint(DIM, "skipped"), what, original),
        PackResult::Skipped(why) => safe!("{} {}: {}\n", paint(YELLOW, "skipped"), what, why),
        PackResult::Failed { why, stale, .. } => {
            let stale = stale.as_ref().map(|archive| safe!("; {} is from an earlier run", shown(archive)));
            safe!("{} {}: {}{}\n", paint(RED, "not packed"), what, why, stale.unwrap_or_default())
        }
    };
    match row.result {
        _ if is_listing => line + listing(contents) + changes(contents),
        PackResult::Packed(_) => line + differences(contents),
        _ => line,
    }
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
    let untracked: Vec<&str> = contents.untracked().collect();
    let mut text: SafeText = lines.collect();
    if !untracked.is_empty() {
        text += safe!("  included {} {}\n", words::list(untracked), paint(DIM, "(not tracked by git)"));
    }
    text + changes(contents)
}

fn changes(contents: &Contents) -> SafeText {
    let line = |change: &BundleChange| {
        let loss = match &change.loss {
            Some(loss) if loss.is_unsafe => {
                safe!("\n    {}", paint(RED, safe!("WARNING: {} {}", AFTER, loss.what)))
            }
            Some(loss) => safe!("\n    {} {}", paint(YELLOW, AFTER), loss.what),
            None => SafeText::default(),
        };
        safe!("  {}{}\n", change.what, loss)
    };
    let needs = words::list(contents.needs.iter().map(|name| quote(name)));
    let needs = if needs.is_empty() { SafeText::default() } else { safe!("  install it together with {}\n", needs) };
    contents.changes.iter().map(line).collect::<SafeText>() + needs
}

fn listing(contents: &Contents) -> SafeText {
    const MAX_PATH_WIDTH: usize = 60;
    let kept = contents.files.iter().map(|file| {
        let mode = if file.is_executable { ", executable" } else { "" };
        (
            paint(GREEN, "+"),
            SafeText::line(&file.path),
            words::size(file.size) + mode + if file.is_untracked { ", not tracked by git" } else { "" },
        )
    });
    let left_out = contents.left_out.iter().map(|entry| {
        (paint(RED, "-"), SafeText::line(&entry.shown()), format!("left out: {}", entry.reason.describe()))
    });
    let lines: Vec<_> = kept.chain(left_out).collect();
    let width = lines.iter().map(|(_, path, _)| cells(path)).max().unwrap_or(0).min(MAX_PATH_WIDTH);
    lines.iter().map(|(sign, path, note)| safe!("  {} {}  {}\n", sign, pad(path, width), paint(DIM, note))).collect()
}

/// [`differences`] as fields of a skill in JSON.
#[derive(Serialize)]
pub struct Differences<'a> {
    left_out: Vec<JsonLeftOut>,
    changes: Vec<JsonChange<'a>>,
    needs: &'a [String],
    untracked: Vec<&'a str>,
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
        let json_change = |change: &'a BundleChange| JsonChange {
            change: &change.what,
            lost: change.loss.as_ref().map(|loss| loss.what),
        };
        Self {
            left_out: contents.left_out.iter().map(left_out).collect(),
            changes: contents.changes.iter().map(json_change).collect(),
            needs: &contents.needs,
            untracked: contents.untracked().collect(),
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
    changed: bool,
    copy_of: Option<&'a str>,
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    untracked: bool,
}

#[derive(Serialize)]
struct JsonPlugin<'a> {
    #[serde(flatten)]
    packed: JsonPackedSkill<'a>,
    marketplace_entry: Option<&'a Value>,
    marketplace_entry_file: Option<String>,
}

impl<'a> From<&'a PackRow> for JsonPackedSkill<'a> {
    fn from(row: &'a PackRow) -> Self {
        let (contents, written) = (&row.contents, row.written());
        let (action, archive, error) = match &row.result {
            PackResult::Packed(written) => ("packed", Some(&written.path), None),
            PackResult::Listed(path) => ("listed", Some(path), None),
            PackResult::Copy(_) => ("skipped", None, Some("it is a copy of another skill")),
            PackResult::Skipped(why) => ("skipped", None, Some(why.as_str())),
            PackResult::Failed { why, .. } => ("failed", None, Some(why.as_str())),
        };
        let files = contents.files.iter().map(|file| JsonPackedFile {
            path: &file.path,
            size: file.size,
            executable: file.is_executable,
            untracked: file.is_untracked,
        });
        Self {
            path: &contents.path,
            name: &contents.name,
            version: contents.version.as_deref(),
            action,
            archive: archive.map(|path| paths::display(path)),
            size: written.map(|written| written.size),
            sha256: written.map(|written| written.sha256.as_str()),
            changed: written.is_some_and(|written| written.is_changed),
            copy_of: if let PackResult::Copy(original) = &row.result { Some(original) } else { None },
            error,
            files: files.collect(),
            differences: contents.into(),
        }
    }
}

pub fn json(release: &Release, report: &Report) -> SafeJson {
    #[derive(Serialize)]
    struct Pack<'a> {
        skills: Vec<JsonPackedSkill<'a>>,
        plugins: Vec<JsonPlugin<'a>>,
        index: Option<String>,
        stale: Vec<String>,
        diagnostics: Vec<JsonDiagnostic<'a>>,
    }
    let plugins = release.plugins.iter().enumerate().map(|(index, row)| {
        let entry = release.entries.get(&index);
        JsonPlugin {
            packed: row.into(),
            marketplace_entry: entry.map(|(_, entry)| entry),
            marketplace_entry_file: entry.map(|(path, _)| paths::display(path)),
        }
    });
    let of_failed = release.rows().filter_map(|row| match &row.result {
        PackResult::Failed { stale, .. } => stale.as_ref(),
        _ => None,
    });
    json::versioned(&Pack {
        skills: release.skills.iter().map(Into::into).collect(),
        plugins: plugins.collect(),
        index: release.index.as_deref().map(paths::display),
        stale: of_failed.chain(&release.orphans).map(|path| paths::display(path)).collect(),
        diagnostics: json::diagnostics(&report.diagnostics),
    })
}
