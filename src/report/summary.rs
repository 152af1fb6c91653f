//! The last lines of a run for people: the counts, and what to do first.

use std::cmp::Reverse;

use super::statistics;
use super::style::{GREEN, paint};
use crate::engine::{Report, Stale};
use crate::limits;
use crate::rules::EXPOSED_SECRET;
use crate::target::Severity;
use crate::text::words::{self, counted, number, printable};

/// From this many findings on, the first have scrolled away and the reader needs a way in.
const MANY: usize = 20;
const STALE_SHOWN: usize = 10;

/// To follow the findings.
pub fn render(report: &Report) -> String {
    compose(report, omitted(report))
}

/// The counts by rule, which leave no finding out, and the summary.
pub fn with_statistics(report: &Report) -> String {
    statistics::table(&report.diagnostics) + &compose(report, None)
}

fn compose(report: &Report, omitted: Option<String>) -> String {
    let baseline = report.baseline.as_ref();
    let is_many = report.diagnostics.len() >= MANY;
    let lines = [
        baseline.and_then(|baseline| stale(&baseline.stale)),
        Some(counts(report)),
        omitted,
        fixes(report, is_many),
        is_many.then(|| first_step(report)).flatten(),
        (is_many && baseline.is_none())
            .then(|| "To accept these for now and fail only on new ones, run with `--write-baseline`.".to_owned()),
    ];
    lines.into_iter().flatten().map(|line| line + "\n").collect()
}

fn counts(report: &Report) -> String {
    let skills = counted(report.skills.len(), "skill");
    let (new, known) = match report.baseline.as_ref().map_or(0, |baseline| baseline.known) {
        0 => ("", String::new()),
        known => ("new ", format!(" ({} in the baseline)", number(known))),
    };
    if report.diagnostics.is_empty() {
        return paint(GREEN, format_args!("Checked {skills}: no {new}findings{known}."));
    }
    let [errors, warnings] = [Severity::Error, Severity::Warning]
        .map(|severity| counted(report.count(severity), &format!("{new}{}", severity.name())));
    format!("Checked {skills}: {errors}, {warnings}{known}.")
}

fn omitted(report: &Report) -> Option<String> {
    let omitted = report.diagnostics.len() - super::shown(&report.diagnostics).len();
    let limit = limits::FINDINGS_PER_RULE_AND_FILE;
    (omitted > 0).then(|| format!("{} not shown: the limit is {limit} for a rule in one file.", number(omitted)))
}

fn fixes(report: &Report, is_many: bool) -> Option<String> {
    let all = || report.diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref());
    let [safe, risky] = [true, false].map(|is_safe| all().filter(|fix| fix.is_safe == is_safe).count());
    Some(match (safe, risky) {
        (0, 0) => return is_many.then(|| "`--fix` fixes none of these.".to_owned()),
        (_, 0) => format!("`--fix` fixes {}.", number(safe)),
        (0, _) => format!("`--fix --unsafe-fixes` fixes {}; `--diff` in place of `--fix` shows how.", number(risky)),
        _ => format!("`--fix` fixes {}, and with `--unsafe-fixes` {} more.", number(safe), number(risky)),
    })
}

fn first_step(report: &Report) -> Option<String> {
    let rows = statistics::rows(&report.diagnostics);
    let has_errors = report.count(Severity::Error) > 0;
    let mut rules: Vec<(&str, usize)> =
        rows.iter().map(|row| (row.rule, if has_errors { row.errors } else { row.count })).collect();
    rules.retain(|(_, count)| *count > 0);
    // A leaked secret does harm for as long as it waits.
    rules.sort_by_key(|(rule, count)| (*rule != EXPOSED_SECRET.name, Reverse(*count)));
    let (first, _) = rules.first()?;
    let named = words::list(rules.iter().take(3).map(|(rule, count)| format!("{rule} ({})", number(*count))));
    Some(format!(
        "Start with these {}: {named}.\n`--select {first}` shows one rule's findings, and `--statistics` counts them by rule.",
        if has_errors { "errors" } else { "warnings" }
    ))
}

fn stale(entries: &[Stale]) -> Option<String> {
    let heading = match entries.len() {
        0 => return None,
        1 => "1 baseline entry is stale, as its fault is gone; `--write-baseline` removes it:".to_owned(),
        count => format!(
            "{} baseline entries are stale, as their faults are gone; `--write-baseline` removes them:",
            number(count)
        ),
    };
    let shown = entries.iter().take(STALE_SHOWN).map(|Stale { path, rule, subject }| {
        format!("\n  {}", printable(format!("{path}: {rule} {subject}").trim_end()))
    });
    let more = (entries.len() > STALE_SHOWN).then(|| format!("\n  and {} more", number(entries.len() - STALE_SHOWN)));
    Some(heading + &shown.chain(more).collect::<String>())
}
