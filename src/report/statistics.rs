//! The findings, counted by rule.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::style::{BOLD, pad, paint};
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
    }
    let mut rows: Vec<RuleCount> = by_rule.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.count));
    rows
}

pub fn table(diagnostics: &[Diagnostic]) -> SafeText {
    let rows = count_by_rule(diagnostics);
    let Some(width) = rows.iter().map(|row| row.rule.len()).max() else { return SafeText::default() };
    let line = |rule: &str, [count, errors, fixable]: [String; 3]| {
        safe!("{:>8}  {}  {:>6}  {:>7}", count, pad(rule, width), errors, fixable)
    };
    let heading = paint(BOLD, line("rule", ["findings", "errors", "fixable"].map(str::to_owned)));
    let lines = rows.iter().map(|row| line(row.rule, [row.count, row.errors, row.fixable].map(number)) + safe!("\n"));
    safe!("{}\n{}\n", heading, lines.collect::<SafeText>())
}
