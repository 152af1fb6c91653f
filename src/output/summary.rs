//! The last lines of a run for people: the counts, and what to do first.

use std::cmp::Reverse;
use std::path::PathBuf;

use super::statistics;
use super::style::{GREEN, paint};
use super::width::Width;
use crate::engine::{Report, StaleEntry};
use crate::hosts::{Severity, Target, Targets};
use crate::package::discover::Unshipped;

use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, number};
use crate::{limits, paths};

/// With this many findings, the first ones have scrolled away, so the summary says where to start.
const MANY_FINDINGS: usize = 20;
const MAX_STALE_SHOWN: usize = 10;

/// The summary that is printed after the findings.
pub fn render(report: &Report) -> SafeText {
    compose(report, omitted(report, Severity::Warning))
}

/// The summary after groups, which count every finding.
pub fn after_groups(report: &Report) -> SafeText {
    compose(report, None)
}

/// The counts by rule, then the summary. The counts include the findings that are over the display limit.
pub fn with_statistics(report: &Report, width: Width) -> SafeText {
    statistics::table(&report.diagnostics, width) + compose(report, None)
}

fn compose(report: &Report, omitted: Option<SafeText>) -> SafeText {
    let baseline = report.baseline.as_ref();
    let is_many = report.diagnostics.len() >= MANY_FINDINGS;
    let mut lines = Vec::new();
    lines.extend(baseline.and_then(|baseline| stale(&baseline.stale)));
    lines.push(counts(report));
    lines.extend(strict(report));
    lines.extend(unshipped(&report.unshipped));
    lines.extend(omitted);
    lines.extend(first_step(report).filter(|_| is_many));
    let accept = (is_many && baseline.is_none()).then(|| safe!("To fail only on new findings, run `skillcheck init`."));
    let advice = SafeText::join(fixes(report).into_iter().chain(accept), " ");
    lines.extend(Some(advice).filter(|advice| !advice.is_empty()));
    lines.into_iter().map(|line| safe!("{}\n", line)).collect()
}

/// The one line that says what was checked and found, with no line ending.
pub fn counts(report: &Report) -> SafeText {
    let skills = counted(report.skills.len(), "skill");
    let in_baseline = report.baseline.as_ref().map_or(0, |baseline| baseline.known);
    if report.baseline.as_ref().is_some_and(|baseline| baseline.wrote_unnamed) && in_baseline > 0 {
        let findings = counted(in_baseline, "finding");
        return safe!("Checked {}: {}, which `lint` reports until it is told to use the baseline.", skills, findings);
    }
    let new = if in_baseline > 0 { "new " } else { "" };
    let hidden = [(in_baseline, "in the baseline"), (report.suppressed, "suppressed by comments")];
    let hidden: Vec<String> =
        hidden.iter().filter(|(count, _)| *count > 0).map(|(count, how)| format!("{} {how}", number(*count))).collect();
    let known = if hidden.is_empty() { String::new() } else { format!(" ({})", hidden.join(", ")) };
    if report.diagnostics.is_empty() && report.hidden_warnings == 0 {
        return paint(GREEN, safe!("Checked {}: no {}findings{}.", skills, new, known)) + targets(report);
    }
    let errors = counted(report.count(Severity::Error), &format!("{new}error"));
    let warnings = match report.hidden_warnings {
        0 => counted(report.count(Severity::Warning), &format!("{new}warning")),
        hidden => counted(hidden, &format!("{new}warning")) + " not shown",
    };
    safe!("Checked {}: {}, {}{}.", skills, errors, warnings, known) + targets(report)
}

/// Counts the skills that were left out because nothing ships them.
pub fn unshipped(skills: &[(PathBuf, Unshipped)]) -> Option<SafeText> {
    let (first, _) = skills.first()?;
    let counts = Unshipped::ALL.map(|kind| (skills.iter().filter(|(_, it)| *it == kind).count(), kind.noun()));
    let counts = counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun));
    Some(safe!("Skipped {}. To include one, name its folder, such as {}.", words::list(counts), paths::display(first)))
}

/// A skill that passes for one host may fail on another, so the summary says what it was checked for.
fn targets(report: &Report) -> SafeText {
    match report.skills.iter().fold(Targets::default(), |all, skill| all.union(skill.targets)) {
        none if none.is_empty() => SafeText::default(),
        Targets::ALL => safe!(" Targets: all."),
        targets => safe!(" Targets: {}.", targets.iter().map(Target::id).collect::<Vec<_>>().join(", ")),
    }
}

/// Says why a run with no errors fails.
pub fn strict(report: &Report) -> Option<SafeText> {
    if report.failing_warnings == 0 || report.count(Severity::Error) > 0 {
        return None;
    }
    let advice = if report.hidden_warnings > 0 { " Run without `--quiet` to see the warnings." } else { "" };
    Some(safe!("The run is strict, so it fails on {}.{}", counted(report.failing_warnings, "warning"), advice))
}

fn omitted(report: &Report, min_severity: Severity) -> Option<SafeText> {
    let all = report.diagnostics.iter().filter(|it| it.severity >= min_severity).count();
    let omitted =
        all - super::within_limit(&report.diagnostics).iter().filter(|it| it.severity >= min_severity).count();
    let limit = limits::FINDINGS_PER_RULE_AND_FILE;
    if omitted == 0 {
        return None;
    }
    Some(safe!("{} not shown: the limit is {} findings for each rule in each file.", number(omitted), limit))
}

fn fixes(report: &Report) -> Option<SafeText> {
    let all = || report.diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref());
    let [safe_count, unsafe_count] = [true, false].map(|is_safe| all().filter(|fix| fix.is_safe == is_safe).count());
    Some(match (safe_count, unsafe_count) {
        (0, 0) => return None,
        (_, 0) => safe!("`--fix` can fix {}.", counted(safe_count, "finding")),
        (0, _) => {
            safe!(
                "`--fix --unsafe-fixes` can fix {}; `--diff --unsafe-fixes` shows the changes.",
                counted(unsafe_count, "finding")
            )
        }
        _ => safe!(
            "`--fix` can fix {}, and {} more with `--unsafe-fixes`.",
            counted(safe_count, "finding"),
            number(unsafe_count)
        ),
    })
}

fn first_step(report: &Report) -> Option<SafeText> {
    let rows = statistics::count_by_rule(&report.diagnostics);
    let has_errors = report.count(Severity::Error) > 0;
    let mut rules: Vec<(&str, usize)> =
        rows.iter().map(|row| (row.rule, if has_errors { row.errors } else { row.count })).collect();
    rules.retain(|(_, count)| *count > 0);
    rules.sort_by_key(|(rule, count)| (crate::rules::rank(rule), Reverse(*count)));
    let (first, _) = rules.first()?;
    let named = words::list(rules.iter().take(3).map(|(rule, count)| format!("{rule} ({})", number(*count))));
    Some(safe!("Start with {}. `--select {}` shows one rule.", named, first))
}

fn stale(entries: &[StaleEntry]) -> Option<SafeText> {
    let mut text = match entries.len() {
        0 => return None,
        1 => safe!("1 baseline entry no longer matches a finding; `--write-baseline` removes it:"),
        count => {
            safe!("{} baseline entries no longer match a finding; `--write-baseline` removes them:", number(count))
        }
    };
    for StaleEntry { path, rule, subject } in entries.iter().take(MAX_STALE_SHOWN) {
        text += safe!("\n  {}", format!("{path}: {rule} {subject}").trim_end());
    }
    if entries.len() > MAX_STALE_SHOWN {
        text += safe!("\n  and {} more", number(entries.len() - MAX_STALE_SHOWN));
    }
    Some(text)
}
