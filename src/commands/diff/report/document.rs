//! A report for people, before it is laid out for a terminal or for Markdown.

use crate::text::safe::SafeText;
use crate::text::{secrets, words};

pub struct ReportSection {
    pub title: Vec<Span>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub label: &'static str,
    pub spans: Vec<Span>,
}

pub struct Span {
    pub role: Tone,
    pub text: SafeText,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// skillcheck's own words.
    Plain,
    Alert,
    /// All others hold text from a skill, or from the user.
    Name,
    Quoted,
    Location,
    Inserted,
    Deleted,
}

impl Span {
    /// It is cut in the middle if it is long, because a command's end says as much as its start.
    pub fn new(role: Tone, text: &str) -> Self {
        const MAX_CHARS: usize = 1_100;
        let masked = secrets::redact(text);
        let length = masked.chars().count();
        if length <= MAX_CHARS {
            return Self { role, text: SafeText::line(&masked) };
        }
        let end = &masked[words::head(&masked, length - MAX_CHARS / 2).len()..];
        Self { role, text: SafeText::line(&format!("{} […] {end}", words::head(&masked, MAX_CHARS / 2))) }
    }
}

pub fn plain(text: impl AsRef<str>) -> Span {
    Span::new(Tone::Plain, text.as_ref())
}

pub fn alert(text: impl AsRef<str>) -> Span {
    Span::new(Tone::Alert, text.as_ref())
}

pub fn quoted(text: impl AsRef<str>) -> Span {
    Span::new(Tone::Quoted, text.as_ref())
}

pub fn location(path: &str, line: Option<usize>) -> Span {
    Span::new(Tone::Location, &line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}")))
}

pub fn row(label: &'static str, spans: impl IntoIterator<Item = Span>) -> Row {
    Row { label, spans: spans.into_iter().collect() }
}

/// The first `max` of `items` with commas between them, and the number of the others.
pub fn list(items: impl ExactSizeIterator<Item = Vec<Span>>, max: usize) -> Vec<Span> {
    let more = items.len().saturating_sub(max);
    let mut spans = Vec::new();
    for item in items.take(max) {
        if !spans.is_empty() {
            spans.push(plain(", "));
        }
        spans.extend(item);
    }
    if more > 0 {
        spans.push(plain(format!(" and {} more", words::number(more))));
    }
    spans
}

/// The first `max` of `rows`, and one that counts the others.
pub fn limited(mut rows: Vec<Row>, max: usize) -> Vec<Row> {
    if rows.len() > max + 1 {
        let (label, more) = (rows[max].label, rows.len() - max);
        rows.truncate(max);
        rows.push(row(label, [plain(format!("{} more; --format json has all", words::number(more)))]));
    }
    rows
}
