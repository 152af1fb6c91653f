//! The result of `upload`, for people.

use super::container::Container;
use super::{UploadReport, UploadResult, UploadRow};
use crate::commands::api::{Action, Deployed, FileChanges};
use crate::commands::pack::report;
use crate::output::style::{BOLD, GREEN, RED, YELLOW, paint};
use crate::text::safe::{SafeText, safe};
use crate::text::words::number;

/// The lines for one skill, which are printed as soon as it is done.
pub fn row(row: &UploadRow, is_dry_run: bool) -> SafeText {
    let mut name = paint(BOLD, &row.contents.name);
    if let Some(version) = &row.contents.version {
        name += safe!(" {}", version);
    }
    let outcome = match &row.result {
        UploadResult::Done(outcome) => outcome,
        UploadResult::Failed(error) => {
            return safe!("{} {}: {}\n", paint(RED, "failed"), name, error.message)
                + safe!("  {} {}\n", paint(BOLD, "help:"), error.help);
        }
        UploadResult::Skipped => {
            let why = "another skill failed, and `--all-or-nothing` is set";
            return safe!("{} {}: {}\n", paint(YELLOW, "skipped"), name, why);
        }
    };
    let verb = match outcome.action {
        Action::Created if is_dry_run => "would create",
        Action::Updated if is_dry_run => "would update",
        _ => row.action(),
    };
    let mut text = safe!("{} {}", paint(GREEN, verb), name);
    if let Some(id) = &outcome.skill_id {
        text += safe!(": {}", id);
    }
    if let Some(id) = &outcome.version_id {
        text += safe!(", version {}", id);
    }
    text += safe!("\n");
    if let Some(note) = &outcome.note {
        text += safe!("  note: {}\n", note);
    }
    if let Some(files) = &outcome.files
        && (is_dry_run || outcome.action == Action::Updated)
    {
        text += file_changes(files);
    }
    text + report::differences(&row.contents)
}

fn file_changes(files: &FileChanges) -> SafeText {
    let kinds =
        [(GREEN, "added  ", &files.added), (YELLOW, "changed", &files.changed), (RED, "removed", &files.removed)];
    let lines = kinds
        .into_iter()
        .flat_map(|(style, kind, paths)| paths.iter().map(move |path| safe!("  {} {}\n", paint(style, kind), path)));
    lines.collect()
}

pub fn summary(release: &UploadReport<'_>) -> SafeText {
    let others = remote_only(release.remote_only.unwrap_or_default());
    let counts = counts(release);
    if !release.is_dry_run {
        return others + safe!("{}.\n", counts) + Container::new(release).text(release.service);
    }
    let mut text = others + safe!("Dry run, nothing was sent: {}.\n", counts);
    if release.is_check && release.rows.iter().any(UploadRow::is_change) {
        text += safe!("{} what is deployed differs from these skills.\n", paint(RED, "Check failed:"));
    }
    text
}

fn remote_only(skills: &[Deployed]) -> SafeText {
    if skills.is_empty() {
        return SafeText::default();
    }
    let names = SafeText::join(skills.iter().map(|skill| paint(BOLD, &skill.name)), ", ");
    safe!("Deployed, with no local source at the given paths: {}. Nothing is deleted.\n", names)
}

fn counts(release: &UploadReport<'_>) -> String {
    let mut counts = Vec::new();
    for action in ["created", "updated", "unchanged", "skipped", "failed"] {
        let count = release.rows.iter().filter(|row| row.action() == action).count();
        let label = match action {
            "created" if release.is_dry_run => "to create",
            "updated" if release.is_dry_run => "to update",
            _ => action,
        };
        if count > 0 {
            counts.push(format!("{} {label}", number(count)));
        }
    }
    counts.join(", ")
}
