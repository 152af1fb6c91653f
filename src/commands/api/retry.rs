//! When to try again and how long to wait: the official SDKs' policy, with a cap.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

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
