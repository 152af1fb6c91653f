//! What `upload` did, or would do.

use serde::Serialize;

use super::json::{self, JsonDiagnostic};
use super::limit;
use super::pack::{self, Differences};
use super::safe_json::SafeJson;
use super::style::{BOLD, GREEN, RED, paint};
use crate::api::{Action, Error, Outcome};
use crate::engine::Report;
use crate::pack::Contents;
use crate::text::safe::{SafeText, safe};
use crate::text::words::number;

pub struct UploadRow {
    /// Its diagnostics are left out. They are in the run's report.
    pub contents: Contents,
    pub result: Result<Outcome, Error>,
}

impl UploadRow {
    fn action(&self) -> &'static str {
        match self.result.as_ref().map(|outcome| outcome.action) {
            Ok(Action::Created) => "created",
            Ok(Action::Updated) => "updated",
            Ok(Action::Unchanged) => "unchanged",
            Err(_) => "failed",
        }
    }
}

/// An element of `container.skills` in a Messages request.
#[derive(Serialize)]
struct ContainerEntry<'a> {
    r#type: &'static str,
    skill_id: &'a str,
    version: &'a str,
}

impl<'a> ContainerEntry<'a> {
    fn from_row(row: &'a UploadRow) -> Option<Self> {
        let outcome = row.result.as_ref().ok()?;
        Some(Self { r#type: "custom", skill_id: outcome.skill_id.as_ref()?, version: outcome.version_id.as_ref()? })
    }
}

/// The lines for one skill, which are printed as soon as it is done.
pub fn row(row: &UploadRow, is_dry_run: bool) -> SafeText {
    let name = paint(BOLD, &row.contents.name);
    let outcome = match &row.result {
        Ok(outcome) => outcome,
        Err(error) => {
            return safe!("{} {}: {}\n", paint(RED, "failed"), name, error.message)
                + safe!("  {} {}\n", paint(BOLD, "help:"), error.help);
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
    if let Some(note) = &outcome.note {
        text += safe!("\n  note: {}", note);
    }
    text + safe!("\n") + pack::differences(&row.contents)
}

pub fn summary(rows: &[UploadRow], is_dry_run: bool) -> SafeText {
    let names = [("created", "to create"), ("updated", "to update"), ("unchanged", "unchanged"), ("failed", "failed")];
    let mut counts = Vec::new();
    for (done, planned) in names {
        let count = rows.iter().filter(|row| row.action() == done).count();
        if count > 0 {
            counts.push(format!("{} {}", number(count), if is_dry_run { planned } else { done }));
        }
    }
    let counts = counts.join(", ");
    if is_dry_run {
        return safe!("Dry run, nothing was sent: {}.\n", counts);
    }
    let entries =
        rows.iter().filter_map(ContainerEntry::from_row).filter_map(|entry| serde_json::to_string(&entry).ok());
    let entries = SafeText::join(entries.map(|entry| safe!("  {}", entry)), ",\n");
    if entries.is_empty() {
        return safe!("{}.\n", counts);
    }
    safe!("{}.\n\nFor `container.skills` in a Messages request:\n{}\n", counts, entries)
}

#[derive(Serialize)]
struct JsonUploadedSkill<'a> {
    name: &'a str,
    action: &'static str,
    skill_id: Option<&'a str>,
    version_id: Option<&'a str>,
    path: &'a str,
    note: Option<&'a str>,
    error: Option<JsonError<'a>>,
    #[serde(flatten)]
    differences: Differences<'a>,
}

#[derive(Serialize)]
struct JsonError<'a> {
    message: &'a str,
    help: &'a str,
    status: Option<u16>,
    request_id: Option<&'a str>,
}

#[derive(Serialize)]
struct Container<'a> {
    skills: Vec<ContainerEntry<'a>>,
}

pub fn json(rows: &[UploadRow], report: &Report, is_dry_run: bool) -> SafeJson {
    #[derive(Serialize)]
    struct Upload<'a> {
        dry_run: bool,
        skills: Vec<JsonUploadedSkill<'a>>,
        container: Container<'a>,
        diagnostics: Vec<JsonDiagnostic<'a>>,
    }
    let skills = rows.iter().map(|row| {
        let outcome = row.result.as_ref().ok();
        JsonUploadedSkill {
            name: &row.contents.name,
            action: row.action(),
            skill_id: outcome.and_then(|outcome| outcome.skill_id.as_deref()),
            version_id: outcome.and_then(|outcome| outcome.version_id.as_deref()),
            path: &row.contents.path,
            note: outcome.and_then(|outcome| outcome.note.as_deref()),
            error: row.result.as_ref().err().map(|error| JsonError {
                message: &error.message,
                help: &error.help,
                status: error.status,
                request_id: error.request_id.as_deref(),
            }),
            differences: (&row.contents).into(),
        }
    });
    json::versioned(&Upload {
        dry_run: is_dry_run,
        skills: skills.collect(),
        container: Container { skills: rows.iter().filter_map(ContainerEntry::from_row).collect() },
        diagnostics: limit::within_limit(&report.diagnostics).into_iter().map(JsonDiagnostic::from).collect(),
    })
}
