//! Regular expressions that are part of skillcheck's source.

use regex::Regex;

/// Compiles a pattern that holds no user input.
#[expect(clippy::expect_used, reason = "each pattern is constant and tested")]
pub fn constant_regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
