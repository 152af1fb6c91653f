//! Helpers for text: decoding, lines, edits, secrets and the parts of messages.

pub mod digest;
pub mod edit;
pub mod lfs;
pub mod lines;
pub mod network;
pub mod safe;
pub mod secrets;
pub mod source;
pub mod words;

use regex::Regex;

/// Compiles a pattern that holds no user input.
#[expect(clippy::expect_used, reason = "each pattern is constant and tested")]
pub fn constant_regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
