//! The result of `triggers`, for people: a line for each skill, and below it each case that did not pass.

use std::ptr;

use super::{SEARCH_NOTE, TriggerReport};
use crate::commands::triggers::{CaseOutcome, CaseResult, ErrorKind, Offer, Suite, TestedSkill, Via};
use crate::output::style::{BOLD, DIM, RED, YELLOW, paint};
use crate::output::width::Width;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, number, quote};

pub fn text(report: &TriggerReport, width: Width) -> SafeText {
    if report.is_dry_run {
        return width.wrap(&dry_run(report));
    }
    let mut text = SafeText::default();
    for suite in report.suites {
        if report.suites.len() > 1 {
            text += safe!("{}\n", paint(DIM, suite.set.as_deref().unwrap_or("other skills")));
        }
        let results: Vec<&CaseResult> = report.results.iter().filter(|result| ptr::eq(result.suite, suite)).collect();
        text += suite_lines(suite, &results, report.via) + safe!("\n");
    }
    width.wrap(&(text + summary(report)))
}

fn suite_lines(suite: &Suite, results: &[&CaseResult], via: Via) -> SafeText {
    let mut text = SafeText::default();
    for same_skill in results.chunk_by(|a, b| a.case.label.map(|it| it.skill) == b.case.label.map(|it| it.skill)) {
        text += match same_skill[0].skill() {
            Some(skill) => skill_lines(skill, same_skill, via),
            None => {
                same_skill.iter().map(|result| request_lines(result)).collect::<SafeText>() + offer_notes(suite, via)
            }
        };
    }
    text
}

fn skill_lines(skill: &TestedSkill, results: &[&CaseResult], via: Via) -> SafeText {
    let count = |should_trigger, outcome| {
        results.iter().filter(|it| it.should_trigger() == Some(should_trigger) && it.outcome() == outcome).count()
    };
    let (misses, errors) =
        (count(true, CaseOutcome::Fail), count(true, CaseOutcome::Error) + count(false, CaseOutcome::Error));
    let mut counts = vec![
        counted(count(true, CaseOutcome::Pass), "hit"),
        format!("{} {}", number(misses), if misses == 1 { "miss" } else { "misses" }),
        counted(count(false, CaseOutcome::Fail), "false trigger"),
    ];
    if errors > 0 {
        counts.push(counted(errors, "error"));
    }
    let mut text = safe!("{}: {} in {}\n", paint(BOLD, &skill.name), counts.join(", "), counted(results.len(), "case"));
    if let Some(problem) = offer_problem(&skill.offer, via) {
        text += safe!("  {} this skill {}\n", paint(BOLD, "note:"), problem);
    }
    text + results.iter().filter_map(|result| case_lines(result)).collect()
}

/// `None` for a case that passed, or that was never asked about.
fn case_lines(result: &CaseResult) -> Option<SafeText> {
    let label = match (result.outcome(), result.should_trigger()) {
        (CaseOutcome::Pass, _) => return None,
        (CaseOutcome::Error, _)
            if result.errors().filter(|it| it.kind == ErrorKind::NotSent).count() == result.picks.len() =>
        {
            return None;
        }
        (CaseOutcome::Error, _) => paint(RED, "error:"),
        (CaseOutcome::Fail, Some(true)) => paint(YELLOW, "miss:"),
        (CaseOutcome::Fail, _) => paint(YELLOW, "false trigger:"),
    };
    Some(safe!("  {} {}\n    {}\n", label, quote(&result.case.query), picks(result)))
}

fn request_lines(result: &CaseResult) -> SafeText {
    safe!("{}\n  {}\n", paint(BOLD, quote(&result.case.query)), picks(result))
}

/// Who got the request.
fn picks(result: &CaseResult) -> String {
    const MAX_RANKED: usize = 5;
    if let Some(error) = result.errors().min_by_key(|error| error.kind == ErrorKind::NotSent) {
        return error.message.clone();
    }
    match &result.ranking {
        Some(ranking) if ranking.is_empty() => "no skill has these words".to_owned(),
        Some(ranking) => format!("best matches: {}", ranking[..ranking.len().min(MAX_RANKED)].join(", ")),
        None => {
            let votes =
                result.votes().into_iter().map(|(name, count)| format!("{} in {count}", name.unwrap_or("no skill")));
            format!("picked {} of {}", words::list(votes), counted(result.picks.len(), "run"))
        }
    }
}

/// For a `--request`: the skills that had no fair chance.
fn offer_notes(suite: &Suite, via: Via) -> SafeText {
    const MAX_NOTES: usize = 5;
    let problems = suite.skills.iter().filter_map(|skill| Some((skill, offer_problem(&skill.offer, via)?)));
    let mut notes: Vec<String> = problems.map(|(skill, problem)| format!("{} {problem}", skill.name)).collect();
    if notes.len() > MAX_NOTES {
        let more = notes.split_off(MAX_NOTES - 1).len();
        notes.push(format!("{} more skills are not offered in full; `--format json` lists them", number(more)));
    }
    notes.iter().map(|note| safe!("{} {}\n", paint(BOLD, "note:"), note)).collect()
}

fn offer_problem(offer: &Offer, via: Via) -> Option<String> {
    let lost = match offer {
        Offer::Whole => return None,
        Offer::NotOffered(reason) => return Some(format!("is not offered to the model: {reason}")),
        Offer::NameOnlyBySetting => return Some("is listed by name alone; `skillcheck doctor` says why".to_owned()),
        Offer::NameOnly => "is listed by name alone".to_owned(),
        Offer::Shortened(kept) => format!("is listed with only {} of its description", counted(*kept, "character")),
    };
    let caveat = if via == Via::Search { "; the search reads the whole description" } else { "" };
    Some(format!("{lost}, because the listing is over its budget{caveat}"))
}

fn summary(report: &TriggerReport) -> SafeText {
    let scored: Vec<CaseOutcome> =
        report.results.iter().filter(|it| it.skill().is_some()).map(CaseResult::outcome).collect();
    let count = |outcome| scored.iter().filter(|scored| **scored == outcome).count();
    let mut text = SafeText::default();
    if !scored.is_empty() {
        text += safe!("{} of {} passed", number(count(CaseOutcome::Pass)), counted(scored.len(), "case"));
        if count(CaseOutcome::Error) > 0 {
            text += safe!("; {} could not be tested", number(count(CaseOutcome::Error)));
        }
        text += safe!(".{}\n", untested(report));
    }
    if report.via == Via::Search {
        return text + safe!("{}\n", SEARCH_NOTE);
    }
    let tokens = &report.spent.tokens;
    let (input, cached) = (counted(tokens.whole_input(), "input token"), number(tokens.cache_read_input_tokens));
    let output = counted(tokens.output_tokens, "output token");
    text + safe!("{} used {} ({} from the cache) and {}.\n", calls(report), input, cached, output)
}

fn untested(report: &TriggerReport) -> String {
    match report.skills_without_cases {
        0 => String::new(),
        1 => " 1 skill has no cases.".to_owned(),
        count => format!(" {} skills have no cases.", number(count)),
    }
}

fn calls(report: &TriggerReport) -> String {
    let asked = match (report.via, report.model) {
        (Via::ClaudeCode, Some(model)) => &format!("Claude Code with {model}"),
        (_, Some(model)) => model,
        (_, None) => "Claude Code",
    };
    format!("{} to {asked}", counted(report.spent.calls, "call"))
}

fn dry_run(report: &TriggerReport) -> SafeText {
    let cases = counted(report.suites.iter().map(|suite| suite.cases.len()).sum(), "case");
    if report.via == Via::Search {
        return safe!("Dry run: {}. A search needs no calls and no tokens.\n", cases);
    }
    let tokens = counted(report.spent.tokens.whole_input(), "input token");
    let more = if report.via == Via::ClaudeCode { ", besides Claude Code's own prompt" } else { "" };
    safe!("Dry run, nothing was sent: {} would take {} and about {}{}.\n", cases, calls(report), tokens, more)
}
