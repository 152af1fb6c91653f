//! Makes the calls: one to fill the server's cache, and then a few at a time.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::Result;
use foldhash::HashMap;
use serde::Serialize;

use super::backend::{Ask, Backend, ErrorKind, Pick};
use super::outcome::CaseResult;
use super::suite::Suite;
use crate::api::{PARALLEL_REQUESTS, Usage};
use crate::text::secrets;

/// One failure may be about one request. After this many in a row, the remaining calls would only fail too.
const MAX_FAILURES: usize = 3;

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
