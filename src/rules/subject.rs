//! What identifies a finding in baselines and fingerprints, together with its rule and file.
//!
//! Users store subjects, so they contain no position, count or message text, and stay the same in every release.

use std::path::PathBuf;

use crate::text::{digest, words};

const MAX_CHARS: usize = 500;

#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// Absolute; `None` is the finding's own file.
    pub file: Option<PathBuf>,
    /// What distinguishes the finding from the rule's other findings in that file.
    pub text: String,
    /// The values that `text` was made from, if any. They are not masked, so they are never stored or shown.
    pub parts: Vec<String>,
}

impl Subject {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// One subject made of several names or values, on one line.
    pub fn from_parts<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> Self {
        let parts: Vec<String> = parts.into_iter().map(|part| part.as_ref().to_owned()).collect();
        Self { file: None, text: parts.join(" ").replace("\r\n", " ").replace('\n', " "), parts }
    }

    /// Identifies a secret without revealing it. Line endings and indentation do not change the result.
    pub fn from_secret(secret: &str) -> Self {
        Self { file: None, text: short_hash(&secret.replace(char::is_whitespace, "")), parts: vec![secret.to_owned()] }
    }

    /// Masks and escapes the text. A hash replaces the end of a long one, so that it still differs from all others.
    pub fn make_storable(&mut self) {
        let text = words::printable(&self.text);
        let start = words::head(&text, MAX_CHARS);
        self.text = if start.len() < text.len() { format!("{start} {}", short_hash(&text)) } else { text };
    }
}

fn short_hash(text: &str) -> String {
    format!("sha256:{}", &digest::sha256_of_parts(&[text])[..12])
}

/// The subject of a parser's error: what its message has in backticks. Parsers give these values in no other form.
pub fn from_parser_message(message: &str) -> String {
    message.split('`').skip(1).step_by(2).collect::<Vec<_>>().join(" ")
}
