//! Lines of a text, by byte offset.

use std::borrow::Cow;
use std::ops::Range;

/// Each line with its offset, without its `\n` or `\r\n`.
pub fn with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        if start >= text.len() {
            return None;
        }
        let span = start..next_start(text, start);
        start = span.end;
        let line = text[span.clone()].strip_suffix('\n').unwrap_or(&text[span.clone()]);
        Some((span.start, line.strip_suffix('\r').unwrap_or(line)))
    })
}

pub fn count(text: &str) -> usize {
    let unfinished = !text.is_empty() && !text.ends_with('\n');
    memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(unfinished)
}

/// The line that holds `offset`, without its line ending.
pub fn line_at(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    let end = before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len());
    start..end - usize::from(end > before.len() && text[..end].ends_with('\r'))
}

/// The part of `span` that is on its first line.
pub fn first_line_of(text: &str, span: &Range<usize>) -> Range<usize> {
    span.start..span.end.min(line_at(text, span.start).end).max(span.start)
}

/// The text on the line before and after `span`, cut to about a sentence so that a huge line is not slow.
pub fn context<'a>(text: &'a str, span: &Range<usize>) -> (&'a str, &'a str) {
    const MAX_BYTES: usize = 200;
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(MAX_BYTES))..span.start];
    let after = &text[span.end..text.floor_char_boundary(span.end + MAX_BYTES)];
    (&before[memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |at| at + 1)..], after.lines().next().unwrap_or(after))
}

/// Where the line after the one that holds `offset` starts.
pub fn next_start(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at + 1)
}

/// The line ending that `text` uses.
pub fn ending(text: &str) -> &'static str {
    match text.find('\n') {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Like [`indent`], but a tab ends it, as in YAML.
pub fn leading_spaces(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// `text` with a line feed in place of each carriage return that has none after it. Offsets do not change.
pub fn without_lone_cr(text: &str) -> Cow<'_, str> {
    if memchr::memchr_iter(b'\r', text.as_bytes()).all(|at| text[at + 1..].starts_with('\n')) {
        return text.into();
    }
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n").into()
}

/// A position in a file. Both numbers start at 1, and the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub fn at(text: &str, offset: usize) -> Self {
        Self { line: 1, column: 1 }.after(&text[..text.floor_char_boundary(offset)])
    }

    /// Where `text` ends if it starts here.
    pub fn after(self, text: &str) -> Self {
        match text.rfind('\n') {
            Some(at) => Self { line: self.line + count(&text[..=at]), column: text[at + 1..].chars().count() + 1 },
            None => Self { column: self.column + text.chars().count(), ..self },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        assert_eq!(Position::at("a\r\n한글 x", 10), Position { line: 2, column: 4 });
    }

    #[test]
    fn a_last_line_counts_with_or_without_its_line_ending() {
        assert_eq!([count(""), count("a"), count("a\n"), count("a\nb")], [0, 1, 1, 2]);
        assert_eq!(line_at("a\r\nbc\r\nd", 4), 3..5);
    }
}
