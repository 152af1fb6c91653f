//! What `lint` prints without `--format`. A long report has the errors in full, and then the warnings by rule.

use super::item::{self, Item};
use super::width::Width;
use super::{full, groups, summary, within_limit};
use crate::engine::Report;
use crate::hosts::Severity;
use crate::text::safe::{SafeText, safe};

/// An item takes eight lines, so this many take about 100.
const MAX_ITEMS_IN_SHORT_REPORT: usize = 12;

/// The findings and the summary. Without `may_group`, even a long report shows each warning.
pub fn render(report: &Report, may_group: bool, width: Width) -> SafeText {
    let shown = item::merge(&within_limit(&report.diagnostics));
    if !may_group || shown.len() <= MAX_ITEMS_IN_SHORT_REPORT {
        return full::render(&shown, width) + width.wrap(&summary::render(report));
    }
    let errors: Vec<Item> = shown.into_iter().filter(|item| item.main.severity == Severity::Error).collect();
    // A group counts the warnings that are over the display limit too, as the summary does.
    let mut warnings = item::merge(&report.diagnostics.iter().collect::<Vec<_>>());
    warnings.retain(|item| item.main.severity == Severity::Warning);
    let mut ending = summary::after_groups(report);
    if !warnings.is_empty() {
        ending = safe!("Warnings are grouped by rule. To see each one, run with `--format full` or `--select RULE`.\n")
            + ending;
    }
    full::render(&errors, width) + groups::render(&warnings, width) + width.wrap(&ending)
}
