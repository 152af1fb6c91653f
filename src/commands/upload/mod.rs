//! What `upload` did, or would do.

mod container;
mod report;

pub use report::json;
pub use report::{row, summary};

use super::api::{Action, Deployed, Error, Service, UnreadableSkill, UploadOutcome};
use super::pack::Contents;

pub struct UploadReport<'a> {
    pub service: Service,
    pub is_dry_run: bool,
    pub is_check: bool,
    pub rows: &'a [UploadRow],
    /// The deployed skills that are not among the rows. `None` if the run did not look for them.
    pub remote_only: Option<&'a [Deployed]>,
    pub unreadable: &'a [UnreadableSkill],
}

pub struct UploadRow {
    /// Its diagnostics are left out. They are in the run's report.
    pub contents: Contents,
    pub result: UploadResult,
    pub earlier: Earlier,
}

pub enum UploadResult {
    Done(UploadOutcome),
    Failed(Error),
    /// Another skill has failed under `--all-or-nothing`.
    Skipped,
}

/// What the API still has for a skill that did not ship.
pub enum Earlier {
    Deployed(Deployed),
    NotDeployed,
    Unknown,
}

impl UploadRow {
    pub fn outcome(&self) -> Option<&UploadOutcome> {
        if let UploadResult::Done(outcome) = &self.result { Some(outcome) } else { None }
    }

    pub fn is_change(&self) -> bool {
        self.outcome().is_some_and(|outcome| outcome.action != Action::Unchanged)
    }

    fn action(&self) -> &'static str {
        match &self.result {
            UploadResult::Done(UploadOutcome { action: Action::Created, .. }) => "created",
            UploadResult::Done(UploadOutcome { action: Action::Updated, .. }) => "updated",
            UploadResult::Done(UploadOutcome { action: Action::Unchanged, .. }) => "unchanged",
            UploadResult::Failed(_) => "failed",
            UploadResult::Skipped => "skipped",
        }
    }
}
