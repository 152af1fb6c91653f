//! The result of `upload`, for programs.

use serde::Serialize;

use super::container::Container;
use super::{Earlier, UploadReport, UploadResult, UploadRow};
use crate::commands::api::{FileChanges, Service};
use crate::commands::pack::report::Differences;
use crate::commands::remote::{JsonDeployed, JsonError, JsonUnreadable};
use crate::engine::Report;
use crate::output::json::{JsonDiagnostic, diagnostics, versioned};
use crate::output::safe_json::SafeJson;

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
