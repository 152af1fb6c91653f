//! The JSON reports. Scripts depend on them, so fields may be added, but never changed or removed.

use std::num::NonZeroUsize;

use serde::Serialize;

use super::safe_json::SafeJson;
use super::statistics::{self, RuleCount};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{BaselineResult, CheckedSkill, Report};
use crate::hosts::Severity;
use crate::package::discover::Unshipped;
use crate::paths;

const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct JsonDiagnostic<'a> {
    rule: &'static str,
    severity: Severity,
    message: &'a str,
    help: &'a str,
    skill: Option<String>,
    path: String,
    line: Option<usize>,
    column: Option<usize>,
    /// `safe`, `unsafe` or null.
    fix: Option<&'static str>,
}

impl<'a> From<&'a Diagnostic> for JsonDiagnostic<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        let start = diagnostic.location.as_ref().map(|location| location.start);
        Self {
            rule: diagnostic.rule.name,
            severity: diagnostic.severity,
            message: &diagnostic.message,
            help: &diagnostic.help,
            skill: diagnostic.skill.as_deref().map(paths::display),
            path: diagnostic.path(),
            line: start.map(|start| start.line),
            column: start.map(|start| start.column),
            fix: diagnostic.fix.as_ref().map(|fix| if fix.is_safe { "safe" } else { "unsafe" }),
        }
    }
}

/// The findings within the limit for each rule and file.
pub fn diagnostics(all: &[Diagnostic]) -> Vec<JsonDiagnostic<'_>> {
    super::within_limit(all).into_iter().map(JsonDiagnostic::from).collect()
}

pub fn render(report: &Report, shown: &[&Diagnostic]) -> SafeJson {
    document(report, shown, None)
}

pub fn with_statistics(report: &Report) -> SafeJson {
    document(report, &super::within_limit(&report.diagnostics), Some(statistics::count_by_rule(&report.diagnostics)))
}

fn document(report: &Report, shown: &[&Diagnostic], statistics: Option<Vec<RuleCount>>) -> SafeJson {
    #[derive(Serialize)]
    struct Skipped {
        path: String,
        reason: Unshipped,
    }
    #[derive(Serialize)]
    struct Lint<'a> {
        skills: &'a [CheckedSkill],
        #[serde(skip_serializing_if = "Vec::is_empty")]
        skipped: Vec<Skipped>,
        diagnostics: Vec<JsonDiagnostic<'a>>,
        /// Findings past the limit for one rule in one file.
        omitted: usize,
        /// Findings that suppression comments hid.
        #[serde(skip_serializing_if = "Option::is_none")]
        suppressed: Option<NonZeroUsize>,
        /// Warnings that `--quiet` left out.
        #[serde(skip_serializing_if = "Option::is_none")]
        hidden_warnings: Option<NonZeroUsize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        baseline: Option<&'a BaselineResult>,
        #[serde(skip_serializing_if = "Option::is_none")]
        statistics: Option<Vec<RuleCount>>,
    }
    let diagnostics = shown.iter().map(|diagnostic| JsonDiagnostic::from(*diagnostic)).collect();
    let omitted = report.diagnostics.len() - shown.len();
    let skipped = report.unshipped.iter().map(|(path, reason)| Skipped { path: paths::display(path), reason: *reason });
    versioned(&Lint {
        skills: &report.skills,
        skipped: skipped.collect(),
        diagnostics,
        omitted,
        suppressed: NonZeroUsize::new(report.suppressed),
        hidden_warnings: NonZeroUsize::new(report.hidden_warnings),
        baseline: report.baseline.as_ref(),
        statistics,
    })
}

/// A command's report: the fields of `body` after `version`.
pub fn versioned(body: &impl Serialize) -> SafeJson {
    #[derive(Serialize)]
    struct Document<'a, T> {
        version: u32,
        #[serde(flatten)]
        body: &'a T,
    }
    SafeJson::new(&Document { version: VERSION, body })
}
