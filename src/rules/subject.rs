//! What identifies a finding in baselines and fingerprints, together with its rule and file.
//!
//! Users store subjects, so they contain no position, count or message text, and stay the same in every release.

use std::path::PathBuf;

use crate::text::{secrets, words};

const MAX_PART_CHARS: usize = 120;

#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// Absolute; `None` is the finding's own file.
    pub file: Option<PathBuf>,
    /// What distinguishes the finding from the rule's other findings in that file.
    pub text: String,
    /// Whether `text` stops at an unpaired backtick. Release 0.1.0 stored part of the message after that point.
    pub is_cut: bool,
}

impl Subject {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// One subject made of several names or values, in the form of baseline version 1: each part is shortened, put on
    /// one line and stripped of its code spans, and spaces join them.
    pub fn from_parts<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> Self {
        let mut pieces: Vec<String> = Vec::new();
        for part in parts {
            let part = shorten(part.as_ref());
            pieces.extend(part.split('`').step_by(2).map(str::to_owned));
            if part.matches('`').count() % 2 == 1 {
                return Self { is_cut: true, ..Self::new(pieces.join(" ")) };
            }
        }
        Self::new(pieces.join(" "))
    }
}

/// The parts for a list of names. Baseline version 1 has only the first 9 names of a list of more than 10.
pub fn list_parts(names: &[String]) -> &[String] {
    if names.len() > 10 { &names[..9] } else { names }
}

/// The subject of a parser's error: what its message has in backticks. Parsers give these values in no other form.
pub fn from_parser_message(message: &str) -> String {
    message.split('`').skip(1).step_by(2).collect::<Vec<_>>().join(" ")
}

/// Separate from `words::quote`, which is free to change.
fn shorten(part: &str) -> String {
    let masked = secrets::redact(words::head(part, MAX_PART_CHARS * 4));
    let kept = words::head(&masked, MAX_PART_CHARS);
    let ellipsis = if kept.len() < masked.len() { "…" } else { "" };
    kept.replace("\r\n", " ").replace('\n', " ") + ellipsis
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_joined_as_baseline_version_1_has_them() {
        let text = |parts: &[&str]| Subject::from_parts(parts).text;
        assert_eq!(text(&["!", "date\nwhoami"]), "! date whoami");
        assert_eq!(text(&["description", "#1 with `make` now"]), "description #1 with   now");
        assert_eq!(text(&[&"a".repeat(121)]), "a".repeat(120) + "…");
        let cut = Subject::from_parts(["re`port", "later"]);
        assert_eq!((cut.text.as_str(), cut.is_cut), ("re", true));
    }

    #[test]
    fn a_long_list_is_identified_by_its_first_nine_names() {
        let names = vec![String::new(); 11];
        assert_eq!([list_parts(&names[..10]).len(), list_parts(&names).len()], [10, 9]);
    }

    #[test]
    fn a_parser_error_is_identified_by_its_code_spans() {
        assert_eq!(from_parser_message("expected `,` or `}`"), ", }");
        assert_eq!(from_parser_message("trailing comma"), "");
    }
}
