//! A file as the editor has it.

use std::path::Path;

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};

use super::positions::{Positions, Unit};
use crate::text::source::Source;

pub struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    /// Most editors keep a byte-order mark out of the buffer, and put it back when they save.
    shows_mark: bool,
}

impl Document {
    pub fn open(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Self {
        Self { uri, version, shows_mark: text.starts_with('\u{feff}'), text }
    }

    pub fn change(&mut self, change: Change, unit: Unit) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let positions = Positions::new(&self.text, unit);
                let (span, mark) = (positions.span(part.range), self.text.len() - positions.text.len());
                let at = |offset, position| if position == Default::default() { 0 } else { offset + mark };
                let start = at(span.start, part.range.start);
                self.text.replace_range(start..at(span.end, part.range.end).max(start), &part.text);
            }
        }
    }

    /// What saving it at `path` would write.
    pub fn bytes(&self, path: &Path) -> Vec<u8> {
        let saved = Source::read(path).ok().filter(|_| !self.shows_mark);
        saved.and_then(|saved| saved.encode(&self.text)).unwrap_or_else(|| self.text.clone().into_bytes())
    }
}
