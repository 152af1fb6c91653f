//! What a simulated loader returns.

use std::ops::Range;

use crate::text::lines;

/// The fields that a loader read from a file.
pub struct Loaded {
    pub name: Option<String>,
    pub description: Option<String>,
    pub has_body: bool,
}

/// Why a loader failed.
#[derive(Clone, Debug)]
pub struct LoadError {
    pub offset: usize,
    pub message: String,
    /// The key or YAML syntax that the error is about. `None` if `message` comes from a parser.
    pub subject: Option<&'static str>,
}

impl LoadError {
    pub fn new(offset: usize, message: &str) -> Self {
        Self::about("", offset, message)
    }

    pub fn about(subject: &'static str, offset: usize, message: &str) -> Self {
        Self { offset, message: message.to_owned(), subject: Some(subject) }
    }

    pub fn from_parser(offset: usize, message: String) -> Self {
        Self { offset, message, subject: None }
    }

    pub fn no_block() -> Self {
        Self::about("---", 0, "the `---` lines are not found")
    }

    pub fn no_text(text: &str, key: &'static str) -> Self {
        Self::in_field(text, key, "is not read as text")
    }

    pub fn in_field(text: &str, key: &'static str, what: &str) -> Self {
        let line = lines::with_offsets(text).find(|(_, line)| line.starts_with(key));
        Self::about(key, line.map_or(0, |(at, _)| at), &format!("`{key}` {what}"))
    }
}

/// The YAML between a first line of exactly `---` and the next line that starts with `---`.
pub fn strict_block(text: &str) -> Option<Range<usize>> {
    let rest = text.strip_prefix("---\n").or_else(|| text.strip_prefix("---\r\n"))?;
    let block = &rest[..rest.find("\n---")?];
    let start = text.len() - rest.len();
    Some(start..start + block.strip_suffix('\r').unwrap_or(block).len())
}
