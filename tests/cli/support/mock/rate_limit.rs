//! A token bucket. It starts to refill at its first refusal, so that even a slow machine reaches the limit.

use std::time::Instant;

use super::http::Reply;

pub struct RateLimit {
    burst: f64,
    per_second: f64,
    says_when: bool,
    tokens: f64,
    refilled: Option<Instant>,
    pub refusals: usize,
}

impl RateLimit {
    pub fn new(burst: f64, per_second: f64, says_when: bool) -> Self {
        Self { burst, per_second, says_when, tokens: burst, refilled: None, refusals: 0 }
    }

    pub fn refusal(&mut self) -> Option<Reply> {
        let now = Instant::now();
        if let Some(refilled) = &mut self.refilled {
            self.tokens = self.burst.min(self.tokens + (now - *refilled).as_secs_f64() * self.per_second);
            *refilled = now;
        }
        if self.tokens >= 1.0 {
            self.tokens -= 1.0;
            return None;
        }
        self.refilled = Some(now);
        self.refusals += 1;
        let reply = Reply::error(429, "rate_limit_error", "Too many requests");
        Some(if self.says_when { reply.header("retry-after", &(1.0 / self.per_second).to_string()) } else { reply })
    }
}
