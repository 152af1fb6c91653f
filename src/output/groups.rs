//! Findings of one severity by rule: how many there are, the first few of them, and the advice once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::iter;

use super::concise;
use super::style::RED;
use super::style::{BOLD, YELLOW, paint};
use super::width::{self, Width};
use crate::engine::diagnostic::Diagnostic;
use crate::hosts::Severity;
use crate::rules;
use crate::rules::SIZE_RULES;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{counted, number};

/// With the summary, a report then has about 100 lines.
const MAX_LINES: usize = 95;
const MAX_EXAMPLES: usize = 5;
const MAX_MESSAGE_CELLS: usize = 140;

/// The most harmful group comes first. The more groups there are, the fewer examples each has.
pub fn render(warnings: &[Item], width: Width) -> SafeText {
    let mut by_rule: BTreeMap<&str, Vec<&Item>> = BTreeMap::new();
    for item in warnings {
        let rule = if item.is_long_body() { SIZE_RULES[0] } else { item.main.rule.name };
        by_rule.entry(rule).or_default().push(item);
    }
    let mut groups: Vec<Vec<&Item>> = by_rule.into_values().collect();
    groups.sort_by_key(|items| (rules::rank(items[0].main.rule.name), Reverse(items.len())));
    let with_examples = |examples| groups.iter().map(|items| group(items, examples, width)).collect::<SafeText>();
    let mut attempts = (2..=MAX_EXAMPLES).rev().map(with_examples);
    attempts.find(|text| text.as_str().lines().count() <= MAX_LINES).unwrap_or_else(|| with_examples(1))
}

fn group(items: &[&Item], examples: usize, width: Width) -> SafeText {
    let shown = &items[..examples.min(items.len())];
    let mut text = width.wrap(&heading(items, shown.len()));
    for item in shown {
        let messages = item.findings().map(|finding| short_message(&finding.message));
        let location = safe!("  {}{}:", item.main.path(), concise::position(item.main));
        text += width.append(location, " ", &SafeText::join(messages, "; "));
    }
    text + width.wrap(&(likely_cause(items) + advice(items, shown))) + safe!("\n")
}

fn heading(items: &[&Item], shown: usize) -> SafeText {
    let findings = || items.iter().flat_map(|item| item.findings());
    let rules: BTreeSet<&str> = findings().map(|finding| finding.rule.name).collect();
    let files: BTreeSet<_> = findings().map(|finding| finding.file.as_os_str()).collect();
    let severity = items[0].main.severity;
    let title = paint(
        if severity == Severity::Error { RED } else { YELLOW },
        safe!("{}[{}]", severity.name(), Vec::from_iter(rules).join(", ")),
    );
    let counts = safe!("{} in {}", counted(findings().count(), severity.name()), counted(files.len(), "file"));
    let examples = match shown {
        _ if shown == items.len() => SafeText::default(),
        1 => safe!("; the first:"),
        _ => safe!("; the first {}:", shown),
    };
    safe!("{}: {}{}\n", title, paint(BOLD, counts), examples)
}

fn likely_cause(items: &[&Item]) -> SafeText {
    const MIN_LINKS: usize = 20;
    let found =
        items.iter().filter(|item| item.main.rule.name == rules::BROKEN_LINK.name && item.main.fix.is_some()).count();
    if found < MIN_LINKS || found * 2 < items.len() {
        return SafeText::default();
    }
    safe!(
        "  {} {} of these files exist at another path, so a folder was probably moved\n",
        paint(BOLD, "cause:"),
        number(found)
    )
}

/// A message starts with the cause. What each host does about it follows a semicolon.
fn short_message(message: &str) -> SafeText {
    SafeText::line(message).map(|message| {
        let cause = first_clause(message);
        let kept = width::head(cause, MAX_MESSAGE_CELLS);
        if kept.len() < cause.len() { format!("{kept}…") } else { kept.to_owned() }
    })
}

/// The text up to the first semicolon that is not in backticks.
fn first_clause(text: &str) -> &str {
    let is_unquoted = |at: &usize| text[..*at].matches('`').count().is_multiple_of(2);
    text.match_indices("; ").map(|(at, _)| at).find(is_unquoted).map_or(text, |at| &text[..at])
}

/// Advice may name a file or a section. Then only the part that the examples share is given, or the first one's.
fn advice(items: &[&Item], shown: &[&Item]) -> SafeText {
    let Some(first) = shown.first().map(|item| item.main.help.as_str()) else { return SafeText::default() };
    let all_share = |part: fn(&str) -> &str| shown.iter().all(|item| part(&item.main.help) == part(first));
    let (label, help) = if all_share(|help| help) {
        ("help:", first)
    } else if all_share(first_clause) {
        ("help:", first_clause(first))
    } else {
        ("help for the first:", first)
    };
    let fixes = |is_safe| {
        let fixes = items.iter().flat_map(|item| item.findings()).filter_map(|finding| finding.fix.as_ref());
        fixes.filter(|fix| fix.is_safe == is_safe).count()
    };
    let fix = match (fixes(true), fixes(false)) {
        (0, 0) => SafeText::default(),
        (count, 0) => safe!(" (`--fix` can fix {})", number(count)),
        (0, count) => safe!(" (`--fix --unsafe-fixes` can fix {})", number(count)),
        (count, more) => safe!(" (`--fix` can fix {}, and {} more with `--unsafe-fixes`)", number(count), number(more)),
    };
    safe!("  {} {}{}\n", paint(BOLD, label), help, fix)
}

pub struct Item<'a> {
    /// It has the item's highest severity.
    pub main: &'a Diagnostic,
    pub others: Vec<&'a Diagnostic>,
}

impl<'a> Item<'a> {
    pub fn new(main: &'a Diagnostic) -> Self {
        Self { main, others: Vec::new() }
    }

    pub fn findings(&self) -> impl Iterator<Item = &'a Diagnostic> {
        iter::once(self.main).chain(self.others.iter().copied())
    }

    pub fn is_long_body(&self) -> bool {
        long_body_rank(self.main).is_some()
    }
}

fn long_body_rank(diagnostic: &Diagnostic) -> Option<usize> {
    SIZE_RULES.iter().position(|rule| *rule == diagnostic.rule.name)
}

/// `diagnostics` must be sorted by file. The items keep their order.
pub fn merge<'a>(diagnostics: &[&'a Diagnostic]) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    for in_file in diagnostics.chunk_by(|a, b| a.file == b.file) {
        let mut long_body: Vec<_> = in_file.iter().copied().filter(|it| long_body_rank(it).is_some()).collect();
        long_body.sort_by_key(|it| (Reverse(it.severity), long_body_rank(it)));
        for diagnostic in in_file {
            if long_body_rank(diagnostic).is_none() {
                items.push(Item::new(diagnostic));
            } else if !long_body.is_empty() {
                let main = long_body.remove(0);
                items.push(Item { main, others: std::mem::take(&mut long_body) });
            }
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_message_keeps_a_quoted_semicolon() {
        assert_eq!(short_message("`a; b` runs; Codex will not run it").as_str(), "`a; b` runs");
    }
}
