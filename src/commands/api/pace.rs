//! Spaces requests out to fit a rate limit, which is learned from the server's refusals.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::retry::Retry;

/// With no success in between.
const MAX_REFUSALS: u32 = 6;
/// Under a lower limit, the waits that the server asks for set the pace.
const MAX_INTERVAL: Duration = Duration::from_secs(2);
/// Each success shortens the interval, so that an estimate that is too slow does not last.
const SPEED_UP: f64 = 0.97;

/// Shared by all threads. It delays nothing until the first refusal.
#[derive(Default)]
pub struct Pacer(Mutex<State>);

#[derive(Default)]
struct State {
    next_turn: Option<Instant>,
    interval: Duration,
    last_refusal: Option<Instant>,
    /// Since the last refusal.
    successes: u32,
    /// Since the last success.
    refusals: u32,
}

pub enum Next {
    Wait(Duration),
    /// Another request that was sent at the same time has set the wait.
    AlreadyWaiting,
    GiveUp,
}

impl Pacer {
    /// Sleeps until a request may start, and returns that time.
    pub fn wait_for_turn(&self) -> Instant {
        loop {
            let (mut state, now) = (self.state(), Instant::now());
            let Some(turn) = state.next_turn.filter(|turn| *turn > now) else {
                state.next_turn = Some(now + state.interval);
                return now;
            };
            drop(state);
            std::thread::sleep(turn - now);
        }
    }

    pub fn record_success(&self) {
        let mut state = self.state();
        state.successes = state.successes.saturating_add(1);
        state.refusals = 0;
        state.interval = state.interval.mul_f64(SPEED_UP);
    }

    pub fn record_refusal(&self, started: Instant, retry: Retry) -> Next {
        let (mut state, now) = (self.state(), Instant::now());
        let Some(wait) = retry.delay(state.refusals + 1) else { return Next::GiveUp };
        if state.last_refusal.is_some_and(|last| started < last) {
            return Next::AlreadyWaiting;
        }
        if state.refusals + 1 >= MAX_REFUSALS {
            return Next::GiveUp;
        }
        let interval = match state.last_refusal {
            // The allowance was empty at both refusals, so the successes between them show how fast it refills.
            Some(last) if state.successes > 0 => (now - last) / state.successes,
            Some(_) => state.interval.max(wait / 4),
            // One refusal may be chance, and shows no rate.
            None => Duration::ZERO,
        };
        *state = State {
            next_turn: Some(now + wait),
            interval: interval.min(MAX_INTERVAL),
            last_refusal: Some(now),
            successes: 0,
            refusals: state.refusals + 1,
        };
        Next::Wait(wait)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
