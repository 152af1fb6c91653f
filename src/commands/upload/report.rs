//! The result of `upload`, for people and for programs.

use serde::Serialize;

use super::container::Container;
use super::{Earlier, UploadReport, UploadResult, UploadRow};
use crate::commands::api::{Action, Deployed, FileChanges, Service};
use crate::commands::pack::report::{self, Differences};
use crate::commands::remote::{JsonDeployed, JsonError, JsonUnreadable};
use crate::engine::Report;
use crate::output::json::{JsonDiagnostic, diagnostics, versioned};
use crate::output::safe_json::SafeJson;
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

#[derive(Serialize)]
struct Document<'a> {
    to: Service,
    dry_run: bool,
    skills: Vec<JsonUploadedSkill<'a>>,
    missing_from_container: Vec<&'a str>,
    container: Container<'a>,
    remote_only: Option<Vec<JsonDeployed<'a>>>,
    unreadable: Vec<JsonUnreadable<'a>>,
    diagnostics: Vec<JsonDiagnostic<'a>>,
}

#[derive(Serialize)]
struct JsonUploadedSkill<'a> {
    name: &'a str,
    version: Option<&'a str>,
    action: &'static str,
    skill_id: Option<&'a str>,
    version_id: Option<&'a str>,
    path: &'a str,
    note: Option<&'a str>,
    error: Option<JsonError<'a>>,
    still_deployed: Option<JsonDeployed<'a>>,
    diff: Option<&'a FileChanges>,
    #[serde(flatten)]
    differences: Differences<'a>,
}

impl<'a> From<&'a UploadRow> for JsonUploadedSkill<'a> {
    fn from(row: &'a UploadRow) -> Self {
        let outcome = row.outcome();
        Self {
            name: &row.contents.name,
            version: row.contents.version.as_deref(),
            action: row.action(),
            skill_id: outcome.and_then(|outcome| outcome.skill_id.as_deref()),
            version_id: outcome.and_then(|outcome| outcome.version_id.as_deref()),
            path: &row.contents.path,
            note: outcome.and_then(|outcome| outcome.note.as_deref()),
            error: if let UploadResult::Failed(error) = &row.result { Some(error.into()) } else { None },
            still_deployed: if let Earlier::Deployed(skill) = &row.earlier { Some(skill.into()) } else { None },
            diff: outcome.and_then(|outcome| outcome.files.as_ref()),
            differences: (&row.contents).into(),
        }
    }
}

pub fn json(release: &UploadReport<'_>, report: &Report) -> SafeJson {
    let container = Container::new(release);
    versioned(&Document {
        to: release.service,
        dry_run: release.is_dry_run,
        skills: release.rows.iter().map(Into::into).collect(),
        missing_from_container: container.missing.iter().map(|row| row.contents.name.as_str()).collect(),
        container,
        remote_only: release.remote_only.map(|skills| skills.iter().map(Into::into).collect()),
        unreadable: release.unreadable.iter().map(Into::into).collect(),
        diagnostics: diagnostics(&report.diagnostics),
    })
}
