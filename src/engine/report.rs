//! The result of a run.

use std::path::PathBuf;

use serde::Serialize;

use super::diagnostic::{self, Diagnostic};
use super::skill::Checked;
use crate::hosts::{Severity, Targets};
use crate::package::discover::Unshipped;

#[derive(Default)]
pub struct Report {
    pub skills: Vec<CheckedSkill>,
    /// The skills that were left out because nothing ships them.
    pub unshipped: Vec<(PathBuf, Unshipped)>,
    /// In the order of every output.
    pub diagnostics: Vec<Diagnostic>,
    /// What could not be done, such as a skill that hit a bug in skillcheck. Any of these fails the run.
    pub failures: Vec<String>,
    /// `None` if no baseline is in use.
    pub baseline: Option<BaselineResult>,
    /// The warnings that fail the run because it is strict, whether they are shown or not.
    pub failing_warnings: usize,
    /// The warnings that `--quiet` took out of `diagnostics`.
    pub hidden_warnings: usize,
    /// The findings that suppression comments hid.
    pub suppressed: usize,
}

#[derive(Serialize)]
pub struct CheckedSkill {
    /// As every output shows it.
    pub path: String,
    pub name: String,
    pub targets: Targets,
}

#[derive(Default, Serialize)]
pub struct BaselineResult {
    /// The number of findings that the baselines hid.
    pub known: usize,
    pub stale: Vec<StaleEntry>,
    /// Each baseline that was written, with the number of findings that this run put in it.
    #[serde(skip)]
    pub written: Vec<(PathBuf, usize)>,
    /// How many of those findings are secrets.
    #[serde(skip)]
    pub written_secrets: usize,
    /// Whether one of them is the default file, which no flag or config names.
    #[serde(skip)]
    pub wrote_unnamed: bool,
    /// The baselines that could not be read or written. They hid nothing.
    #[serde(skip)]
    pub errors: Vec<String>,
}

/// A baseline's entry for a finding that is gone.
#[derive(Serialize)]
pub struct StaleEntry {
    /// As every output shows it.
    pub path: String,
    pub rule: String,
    pub subject: String,
}

impl Report {
    pub(super) fn add(&mut self, checked: Checked) {
        self.diagnostics.extend(checked.diagnostics);
        self.suppressed += checked.suppressed;
    }

    pub fn sort(&mut self) {
        diagnostic::sort(&mut self.diagnostics);
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    #[cfg(any(feature = "lsp", feature = "mcp"))]
    pub fn baseline_errors(&self) -> &[String] {
        self.baseline.as_ref().map_or(&[], |baseline| &baseline.errors)
    }
}
