//! The findings counted by rule, and the default report, which has the errors in full and counts the rest if it is long.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::groups::{self, Item};
use super::style::{BOLD, pad, paint};
use super::width::{Width, shorten};
use super::{full, summary, within_limit};
use crate::engine::Report;
use crate::engine::diagnostic::Diagnostic;
use crate::hosts::Severity;
use crate::text::safe::{SafeText, safe};
use crate::text::words::number;

#[derive(Default, Serialize)]
pub struct RuleCount {
    pub rule: &'static str,
    pub count: usize,
    pub errors: usize,
    pub warnings: usize,
    /// The findings that `--fix` fixes.
    pub fixable: usize,
    /// The findings that only `--unsafe-fixes` fixes.
    pub unsafe_fixable: usize,
}

/// The most frequent rule comes first.
pub fn count_by_rule(diagnostics: &[Diagnostic]) -> Vec<RuleCount> {
    let mut by_rule: BTreeMap<&str, RuleCount> = BTreeMap::new();
    for Diagnostic { rule, severity, fix, .. } in diagnostics {
        let row = by_rule.entry(rule.name).or_insert(RuleCount { rule: rule.name, ..RuleCount::default() });
        row.count += 1;
        row.errors += usize::from(*severity == Severity::Error);
        row.warnings += usize::from(*severity == Severity::Warning);
        row.fixable += usize::from(fix.as_ref().is_some_and(|fix| fix.is_safe));
        row.unsafe_fixable += usize::from(fix.as_ref().is_some_and(|fix| !fix.is_safe));
    }
    let mut rows: Vec<RuleCount> = by_rule.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.count));
    rows
}

/// Each column adds up to a number in the summary.
pub fn table(diagnostics: &[Diagnostic], width: Width) -> SafeText {
    const MIN_RULE_CELLS: usize = 8;
    let rows = count_by_rule(diagnostics);
    let Some(longest) = rows.iter().map(|row| row.rule.len()).max() else { return SafeText::default() };
    let mut headings = ["findings", "errors", "warnings", "fixable", "unsafe-fixable"];
    let left = |headings: &[&str]| width.left_after(headings.iter().map(|heading| heading.len() + 2).sum());
    if left(&headings) < longest {
        headings = ["all", "error", "warn", "fix", "unsafe"];
    }
    let rule_cells = longest.min(left(&headings).max(MIN_RULE_CELLS));
    let line = |rule: &str, counts: [String; 5]| {
        let mut cells: Vec<SafeText> = Vec::new();
        for (count, heading) in counts.iter().zip(headings) {
            cells.push(SafeText::line(&format!("{count:>0$}", heading.len())));
        }
        cells.insert(1, pad(shorten(&SafeText::line(rule), rule_cells), rule_cells));
        SafeText::join(cells, "  ")
    };
    let mut text = safe!("{}\n", paint(BOLD, line("rule", headings.map(str::to_owned))));
    for RuleCount { rule, count, errors, warnings, fixable, unsafe_fixable } in rows {
        text += safe!("{}\n", line(rule, [count, errors, warnings, fixable, unsafe_fixable].map(number)));
    }
    text + safe!("\n")
}

/// An item takes eight lines, so this many take about 100.
const MAX_ITEMS_IN_SHORT_REPORT: usize = 12;

/// The findings and the summary. Without `may_group`, even a long report shows each finding.
pub fn render(report: &Report, may_group: bool, width: Width) -> SafeText {
    match findings(report, may_group, width) {
        (text, false) => text + width.wrap(&summary::render(report)),
        (text, true) => text + width.wrap(&summary::after_groups(report)),
    }
}

/// Also says whether they are grouped.
pub fn findings(report: &Report, may_group: bool, width: Width) -> (SafeText, bool) {
    let shown = groups::merge(&within_limit(&report.diagnostics));
    if !may_group || shown.len() <= MAX_ITEMS_IN_SHORT_REPORT {
        return (full::render(&shown, width), false);
    }
    // A group counts the findings that are over the display limit too, as the summary does.
    let all = groups::merge(&report.diagnostics.iter().collect::<Vec<_>>());
    let (errors, warnings): (Vec<Item>, Vec<Item>) =
        all.into_iter().partition(|item| item.main.severity == Severity::Error);
    let are_errors_few = errors.len() <= MAX_ITEMS_IN_SHORT_REPORT;
    let text = if are_errors_few { full::render(&errors, width) } else { groups::render(&errors, width) }
        + groups::render(&warnings, width);
    let grouped = if are_errors_few { "Warnings" } else { "Findings" };
    (text + width.wrap(&safe!("{} are grouped by rule. To see each one, run with `--format full`.\n", grouped)), true)
}
