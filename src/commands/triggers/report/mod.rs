//! What `triggers` found.

mod text;

pub use text::text;

use serde::Serialize;

use super::{CaseOutcome, CaseResult, ErrorKind, Offer, Spent, Suite, TestedSkill, Via};
use crate::output::json::versioned;
use crate::output::safe_json::SafeJson;
use crate::text::words::counted;

pub const SEARCH_NOTE: &str =
    "This is only a hint: a word search misses many requests that a model gets right. Use another `--via` to test.";

pub struct TriggerReport<'a> {
    pub via: Via,
    pub model: Option<&'a str>,
    pub runs: usize,
    /// Then there are no results, and `spent` is an estimate.
    pub is_dry_run: bool,
    pub suites: &'a [Suite],
    pub results: &'a [CaseResult<'a>],
    pub spent: Spent,
    /// Of the skills that the user asked about.
    pub skills_without_cases: usize,
}

/// The causes of the errors, each once.
pub fn errors(results: &[CaseResult]) -> Vec<String> {
    const MAX_SHOWN: usize = 5;
    let mut messages: Vec<String> = Vec::new();
    for error in results.iter().flat_map(CaseResult::errors).filter(|error| error.kind != ErrorKind::NotSent) {
        if !messages.contains(&error.message) {
            messages.push(error.message.clone());
        }
    }
    if messages.len() > MAX_SHOWN {
        let more = messages.split_off(MAX_SHOWN).len();
        messages.push(format!("{}; `--format json` lists all of them", counted(more, "more error")));
    }
    messages
}

#[derive(Serialize)]
struct Document<'a> {
    via: Via,
    model: Option<&'a str>,
    runs: usize,
    dry_run: bool,
    usage: Spent,
    skills: Vec<JsonSkill<'a>>,
    results: Vec<JsonResult<'a>>,
}

#[derive(Serialize)]
struct JsonSkill<'a> {
    name: &'a str,
    path: &'a str,
    status: &'static str,
    reason: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonResult<'a> {
    skill: Option<&'a str>,
    path: Option<&'a str>,
    set: Option<&'a str>,
    query: &'a str,
    should_trigger: Option<bool>,
    picked: Vec<Option<&'a str>>,
    outcome: CaseOutcome,
    /// One for each run. It tells a null in `picked` that is an error from one that is a "no".
    #[serde(skip_serializing_if = "Option::is_none")]
    errors: Option<Vec<Option<&'a str>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ranking: Option<&'a [String]>,
}

pub fn json(report: &TriggerReport) -> SafeJson {
    versioned(&Document {
        via: report.via,
        model: report.model,
        runs: report.runs,
        dry_run: report.is_dry_run,
        usage: report.spent,
        skills: report.suites.iter().flat_map(|suite| &suite.skills).map(skill).collect(),
        results: report.results.iter().map(result).collect(),
    })
}

fn skill(skill: &TestedSkill) -> JsonSkill<'_> {
    const OVER_BUDGET: Option<&str> = Some("the listing is over its budget");
    let (status, reason) = match &skill.offer {
        Offer::Whole => ("listed", None),
        Offer::Shortened(_) => ("shortened", OVER_BUDGET),
        Offer::NameOnly => ("name-only", OVER_BUDGET),
        Offer::NameOnlyBySetting => ("name-only", Some("the host's settings leave out the description")),
        Offer::NotOffered(reason) => ("not-listed", Some(reason.as_str())),
    };
    JsonSkill { name: &skill.name, path: &skill.path, status, reason }
}

fn result<'a>(result: &'a CaseResult) -> JsonResult<'a> {
    let outcome = result.outcome();
    let errors = result.picks.iter().map(|pick| pick.as_ref().err().map(|error| error.message.as_str()));
    JsonResult {
        skill: result.skill().map(|skill| skill.name.as_str()),
        path: result.skill().map(|skill| skill.path.as_str()),
        set: result.suite.set.as_deref(),
        query: &result.case.query,
        should_trigger: result.should_trigger(),
        picked: result.picks.iter().map(|pick| pick.as_ref().ok().and_then(Option::as_deref)).collect(),
        outcome,
        errors: (outcome == CaseOutcome::Error).then(|| errors.collect()),
        ranking: result.ranking.as_deref(),
    }
}
