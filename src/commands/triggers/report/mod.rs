//! What `triggers` found.

mod json;
mod text;

pub use json::json;
pub use text::text;

use super::{CaseResult, ErrorKind, Spent, Suite, Via};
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
