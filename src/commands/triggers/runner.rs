//! Answers the cases, or says what that would cost. One call fills the server's cache, and then a few run at a time.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::Result;
use foldhash::HashMap;
use serde::Serialize;

use super::api_model;
use super::backend::{Ask, Backend, ErrorKind, Pick, Via};
use super::outcome::CaseResult;
use super::suite::Suite;
use crate::commands::api::{PARALLEL_REQUESTS, Usage};
use crate::commands::search::SearchIndex;
use crate::hosts::ListingEntry;
use crate::text::secrets;
use crate::tokens::Tokenizer;

/// One failure may be about one request. After this many in a row, the remaining calls would only fail too.
const MAX_FAILURES: usize = 3;
const MAX_RANKED: usize = 10;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Spent {
    /// Retries are not counted.
    pub calls: usize,
    #[serde(flatten)]
    pub tokens: Usage,
}

pub fn count_calls(suites: &[Suite], runs: usize) -> usize {
    suites.iter().map(|suite| suite.questions().len() * runs).sum()
}

/// Asks each question `runs` times. `on_call` is for a progress bar.
pub fn run<'a>(
    suites: &'a [Suite],
    backend: &dyn Backend,
    runs: usize,
    on_call: &(dyn Fn() + Sync),
) -> Result<(Vec<CaseResult<'a>>, Spent)> {
    let runner = Runner { state: Mutex::default(), on_call };
    // Every set is prepared first, so that no paid answer is lost to an error in a later set.
    let prepared: Vec<Ask> = suites.iter().map(|suite| backend.prepare(&suite.listing)).collect::<Result<_>>()?;
    let mut results = Vec::new();
    for (suite, ask) in suites.iter().zip(&prepared) {
        let picks = runner.ask_all(ask, &suite.questions(), runs);
        for case in &suite.cases {
            let picks = picks.get(case.query.as_str()).cloned().unwrap_or_else(|| vec![Ok(None); runs]);
            results.push(CaseResult { suite, case, picks, ranking: None });
        }
    }
    Ok((results, lock(&runner.state).spent))
}

struct Runner<'a> {
    state: Mutex<State>,
    on_call: &'a (dyn Fn() + Sync),
}

#[derive(Default)]
struct State {
    spent: Spent,
    failures_in_a_row: usize,
    is_stopped: bool,
}

impl Runner<'_> {
    fn ask_all<'q>(&self, ask: &Ask, questions: &[&'q str], runs: usize) -> HashMap<&'q str, Vec<Pick>> {
        // The questions take turns, so that one which always fails does not look like an outage.
        let queue = Mutex::new((0..runs).flat_map(|_| questions));
        let picks: Mutex<HashMap<&str, Vec<Pick>>> = Mutex::default();
        // Returns whether the model replied, or `None` if no question is left.
        let ask_next = || {
            let question = *lock(&queue).next()?;
            let pick = self.ask_once(ask, question);
            let has_reply = has_reply(&pick);
            lock(&picks).entry(question).or_default().push(pick);
            Some(has_reply)
        };
        // The cached listing can be read only after the first reply. A wrong key also fails once, not in every thread.
        while ask_next() == Some(false) {}
        thread::scope(|scope| {
            for _ in 0..PARALLEL_REQUESTS {
                scope.spawn(|| while ask_next().is_some() {});
            }
        });
        picks.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn ask_once(&self, ask: &Ask, question: &str) -> Pick {
        if lock(&self.state).is_stopped {
            return Err(ErrorKind::NotSent.error("not sent, because the calls before it failed"));
        }
        let call = ask(&secrets::redact(question));
        (self.on_call)();
        let mut state = lock(&self.state);
        state.spent.calls += 1;
        state.spent.tokens += call.usage;
        state.failures_in_a_row = if has_reply(&call.pick) { 0 } else { state.failures_in_a_row + 1 };
        let is_fatal = call.pick.as_ref().is_err_and(|error| error.kind == ErrorKind::Fatal);
        state.is_stopped |= is_fatal || state.failures_in_a_row >= MAX_FAILURES;
        call.pick
    }
}

fn has_reply(pick: &Pick) -> bool {
    pick.as_ref().err().is_none_or(|error| error.kind == ErrorKind::BadReply)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a run would cost, for `--dry-run`.
///
/// Counts only skillcheck's own text. A server adds some tokens for the tool, and Claude Code adds its whole prompt.
pub fn estimate(suites: &[Suite], via: Via, runs: usize) -> Spent {
    let tokenizer = match via {
        Via::Anthropic | Via::ClaudeCode => Tokenizer::Claude47,
        Via::Openai => Tokenizer::O200k,
        Via::Search => return Spent::default(),
    };
    let tool = tokenizer.count(&serde_json::to_string(&api_model::tool()).unwrap_or_default());
    let mut input_tokens = 0;
    for suite in suites {
        let shared = tool + tokenizer.count(&api_model::system(&suite.listing));
        input_tokens += suite.questions().iter().map(|query| (shared + tokenizer.count(query)) * runs).sum::<usize>();
    }
    Spent { calls: count_calls(suites, runs), tokens: Usage { input_tokens, ..Usage::default() } }
}

/// Answers the cases with a word search instead of a model.
///
/// The search reads whole descriptions, whatever the budget. It is a hint about wording, and a name alone has too
/// few words to search.
pub fn rank(suite: &Suite) -> Vec<CaseResult<'_>> {
    let entries: Vec<&ListingEntry> = suite.listing.offered().collect();
    let index = SearchIndex::new(entries.iter().map(|entry| (entry.name.as_str(), entry.plain_description())));
    let results = suite.cases.iter().map(|case| {
        let best = index.rank(&case.query).into_iter().take(MAX_RANKED);
        let ranking: Vec<String> = best.map(|(position, _)| entries[position].id().to_owned()).collect();
        CaseResult { suite, case, picks: vec![Ok(ranking.first().cloned())], ranking: Some(ranking) }
    });
    results.collect()
}
