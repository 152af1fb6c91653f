//! The findings, counted by rule.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::style::{BOLD, pad, paint};
use crate::engine::diagnostic::Diagnostic;
use crate::target::Severity;
use crate::text::safe::{SafeText, safe};
use crate::text::words::number;

#[derive(Default, Serialize)]
pub struct Row {
    pub rule: &'static str,
    pub count: usize,
    pub errors: usize,
    pub warnings: usize,
    /// Those that `--fix` fixes.
    pub fixable: usize,
}

/// The commonest rule first.
pub fn rows(diagnostics: &[Diagnostic]) -> Vec<Row> {
    let mut by_rule: BTreeMap<&str, Row> = BTreeMap::new();
    for Diagnostic { rule, severity, fix, .. } in diagnostics {
        let row = by_rule.entry(rule.name).or_insert(Row { rule: rule.name, ..Row::default() });
        row.count += 1;
        row.errors += usize::from(*severity == Severity::Error);
        row.warnings += usize::from(*severity == Severity::Warning);
        row.fixable += usize::from(fix.as_ref().is_some_and(|fix| fix.is_safe));
    }
    let mut rows: Vec<Row> = by_rule.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.count));
    rows
}

pub fn table(diagnostics: &[Diagnostic]) -> SafeText {
    let rows = rows(diagnostics);
    let Some(width) = rows.iter().map(|row| row.rule.len()).max() else { return SafeText::default() };
    let line = |rule: &str, [count, errors, fixable]: [String; 3]| {
        safe!("{:>8}  {}  {:>6}  {:>7}", count, pad(rule, width), errors, fixable)
    };
    let heading = paint(BOLD, line("rule", ["findings", "errors", "fixable"].map(str::to_owned)));
    let lines = rows.iter().map(|row| line(row.rule, [row.count, row.errors, row.fixable].map(number)) + safe!("\n"));
    safe!("{}\n{}\n", heading, lines.collect::<SafeText>())
}
