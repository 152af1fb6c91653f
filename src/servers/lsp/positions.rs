//! Converts between the engine's byte offsets and the editor's positions, and applies the editor's changes.

use std::ops::Range;

use gen_lsp_types as types;
use gen_lsp_types::{Position, TextDocumentContentChangeEvent as Change};

/// The characters from one checkpoint to the next.
const STEP: usize = 256;

/// What a column counts.
#[derive(Clone, Copy, Default)]
pub enum Unit {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Unit {
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|unit| unit.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn width(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }
}

/// The positions in one buffer. The engine's offsets do not count a byte-order mark, but the editor's positions do.
pub struct Positions<'a> {
    pub text: &'a str,
    pub unit: Unit,
    /// Offsets and their positions at regular intervals, so that a lookup is fast even in a very long line.
    checkpoints: Vec<(usize, Position)>,
}

impl<'a> Positions<'a> {
    pub fn new(buffer: &'a str, unit: Unit) -> Self {
        let text = buffer.trim_start_matches('\u{feff}');
        let character = buffer[..buffer.len() - text.len()].chars().map(|bom| unit.width(bom)).sum();
        let mut positions = Self { text, unit, checkpoints: Vec::new() };
        positions.checkpoints = positions.walk((0, Position { line: 0, character })).step_by(STEP).collect();
        positions
    }

    /// Yields each character boundary from `start` to the end of the text. `\r\n` is one step.
    fn walk(&self, start: (usize, Position)) -> impl Iterator<Item = (usize, Position)> {
        std::iter::successors(Some(start), |&(offset, Position { line, character })| {
            let rest = &self.text[offset..];
            let next_line = Position { line: line + 1, character: 0 };
            Some(match rest.chars().next()? {
                '\r' if rest.starts_with("\r\n") => (offset + 2, next_line),
                '\r' | '\n' => (offset + 1, next_line),
                other => (offset + other.len_utf8(), Position { line, character: character + self.unit.width(other) }),
            })
        })
    }

    /// The last boundary for which `is_not_past` is true, or else the first boundary.
    fn find(&self, is_not_past: impl Fn(&(usize, Position)) -> bool) -> (usize, Position) {
        let start = self.checkpoints[self.checkpoints.partition_point(&is_not_past).saturating_sub(1)];
        self.walk(start).take_while(is_not_past).last().unwrap_or(start)
    }

    pub fn offset(&self, wanted: Position) -> usize {
        self.find(|(_, at)| (at.line, at.character) <= (wanted.line, wanted.character)).0
    }

    pub fn position(&self, offset: usize) -> Position {
        self.find(|(at, _)| *at <= offset).1
    }

    pub fn range(&self, span: &Range<usize>) -> types::Range {
        types::Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// Whether this offset has a position. An offset inside `\r\n` has none.
    pub fn has_position(&self, offset: usize) -> bool {
        self.find(|(at, _)| *at <= offset).0 == offset
    }
}

/// Editors send many edits in the order of the text, or in the reverse. So each search goes on from the edit before.
pub fn apply(text: &mut String, changes: Vec<Change>, unit: Unit) {
    // Offsets and their positions, in order. They count a byte-order mark. An edit leaves those before it right.
    let mut checkpoints = vec![(0, Position::default())];
    for change in changes {
        let (span, new) = match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => (0..text.len(), whole.text),
            Change::TextDocumentContentChangePartial(edit) => {
                let mut positions = Positions { text, unit, checkpoints };
                let last = positions.checkpoints.last().copied().unwrap_or_default();
                let new =
                    positions.walk(last).take_while(|(_, at)| at.line <= edit.range.end.line).step_by(STEP).skip(1);
                positions.checkpoints.extend(new.collect::<Vec<_>>());
                let (start, end) = (positions.offset(edit.range.start), positions.offset(edit.range.end));
                checkpoints = positions.checkpoints;
                (start..end.max(start), edit.text)
            }
        };
        checkpoints.truncate(checkpoints.partition_point(|(at, _)| *at < span.start).max(1));
        text.replace_range(span, &new);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// U+2028 and form feed do not end a line in LSP, and a byte-order mark takes a column.
        #[test]
        fn an_edit_replaces_the_text_between_its_positions(
            parts in prop::array::uniform3("([a한😀\u{2028}\u{c}\u{feff}]|\r\n|\n|\ra){0,9}"),
            unit in 0..3_usize,
        ) {
            let end_of = |text: &str| {
                let text = text.replace("\r\n", "\n").replace('\r', "\n");
                let last = text.rsplit('\n').next().unwrap();
                let character = [last.len(), last.encode_utf16().count(), last.chars().count()][unit];
                json!({ "line": text.matches('\n').count(), "character": character })
            };
            let range = json!({ "start": end_of(&parts[0]), "end": end_of(&parts[..2].concat()) });
            let changes = json!([{ "text": parts.concat() }, { "range": range, "text": "x" }]);
            let mut text = String::new();
            apply(&mut text, serde_json::from_value(changes).unwrap(), [Unit::Utf8, Unit::Utf16, Unit::Utf32][unit]);
            prop_assert_eq!(text, format!("{}x{}", parts[0], parts[2]));
        }
    }
}
