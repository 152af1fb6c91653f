//! When to send a request: retries as in the official SDKs, and a pace that is learned from the server's refusals.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use ureq::http::HeaderMap;

const MAX_ATTEMPTS: u32 = 3;
/// If the server asks for a longer wait, the request fails at once, because the server would refuse an earlier retry.
pub const MAX_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    Never,
    WithBackoff,
    After(Duration),
    /// The failure is temporary, but the request has had all its attempts.
    Exhausted,
}

impl Retry {
    pub fn from_reply(status: u16, headers: &HeaderMap) -> Self {
        let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        let by_status = matches!(status, 408 | 409 | 429 | 500..);
        if !header("x-should-retry").and_then(|value| value.parse().ok()).unwrap_or(by_status) {
            return Self::Never;
        }
        let in_units =
            |name, per_second: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok();
        let by_date = || httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(SystemTime::now()).ok();
        let asked = in_units("retry-after-ms", 1e3).or_else(|| in_units("retry-after", 1.0)).or_else(by_date);
        asked.filter(|wait| !wait.is_zero()).map_or(Self::WithBackoff, Self::After)
    }

    /// How long to wait after this many failed attempts, or `None` to give up.
    pub fn wait(self, failures: u32) -> Option<Duration> {
        if failures >= MAX_ATTEMPTS { None } else { self.delay(failures) }
    }

    /// As [`Self::wait`], for a caller with its own limit on attempts.
    pub fn delay(self, failures: u32) -> Option<Duration> {
        match self {
            Self::Never | Self::Exhausted => None,
            Self::After(wait) => (wait <= MAX_WAIT).then_some(wait),
            Self::WithBackoff => {
                let jitter = 1.0 - (RandomState::new().hash_one(failures) % 250) as f64 / 1e3;
                Some(Duration::from_millis(250 << failures).mul_f64(jitter))
            }
        }
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    fn retry(status: u16, headers: &[(&str, &str)]) -> Retry {
        Retry::from_reply(status, &headers.iter().map(|(k, v)| (k.parse().unwrap(), v.parse().unwrap())).collect())
    }

    #[test]
    fn statuses_and_headers_are_read_as_the_sdk_reads_them() {
        assert_eq!([400, 401, 404, 413, 422].map(|status| retry(status, &[])), [Retry::Never; 5]);
        assert_eq!([408, 409, 429, 500, 529].map(|status| retry(status, &[])), [Retry::WithBackoff; 5]);
        assert_eq!(retry(500, &[("x-should-retry", "false")]), Retry::Never);
        assert_eq!(retry(400, &[("x-should-retry", "true")]), Retry::WithBackoff);
        for useless in ["0", "-1", "NaN", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"] {
            assert_eq!(retry(429, &[("retry-after", useless)]), Retry::WithBackoff, "{useless}");
        }
        assert_eq!(retry(429, &[("retry-after", "2.5")]), Retry::After(Duration::from_millis(2500)));
        let both = [("retry-after", "2"), ("retry-after-ms", "125")];
        assert_eq!(retry(429, &both), Retry::After(Duration::from_millis(125)));
    }

    #[test]
    fn waits_double_and_end() {
        let wait = |failures| Retry::WithBackoff.wait(failures).map(|wait| wait.as_millis());
        assert!(matches!([wait(1), wait(2), wait(3)], [Some(375..=500), Some(750..=1000), None]));
        assert_eq!(retry(429, &[("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT")]).wait(1), None);
    }
}
