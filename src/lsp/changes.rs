//! Applies the edits of a `didChange` notification to a buffer.

use gen_lsp_types::{Position, TextDocumentContentChangeEvent as Change};
use ropey::Rope;

use super::positions::Unit;

/// Each edit's positions refer to the text that the edits before it left. A rope makes each edit take logarithmic
/// time, in any order.
pub fn apply(text: &mut String, changes: Vec<Change>, unit: Unit) {
    // We ask editors to send the whole text, so the rope is only built for the first partial edit.
    let mut edited: Option<Rope> = None;
    for change in changes {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => {
                *text = whole.text;
                edited = None;
            }
            Change::TextDocumentContentChangePartial(edit) => {
                let rope = edited.get_or_insert_with(|| Rope::from_str(text));
                let start = char_index(rope, edit.range.start, unit);
                let end = char_index(rope, edit.range.end, unit).max(start);
                rope.remove(start..end);
                rope.insert(start, &edit.text);
            }
        }
    }
    if let Some(rope) = edited {
        *text = rope.into();
    }
}

/// A position past the end of its line or of the text means that end. One inside a character means its start.
fn char_index(rope: &Rope, position: Position, unit: Unit) -> usize {
    let line_number = position.line as usize;
    let Some(line) = rope.get_line(line_number) else { return rope.len_chars() };
    let column = position.character as usize;
    let column = match unit {
        Unit::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
        Unit::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        Unit::Utf32 => column,
    };
    let line_ending = line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\r' | '\n')).count();
    rope.line_to_char(line_number) + column.min(line.len_chars() - line_ending)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::lsp::positions::Positions;

    proptest! {
        /// The text is long enough for a rope of several chunks. U+2028 and form feed do not end a line in LSP.
        #[test]
        fn edits_in_any_order_agree_with_editing_a_string(
            original in "[ab한😀\u{2028}\u{c}\r\n]{0,1500}",
            edits in prop::collection::vec((0..350_u32, 0..12_u32, 0..3_u32, 0..12_u32, "[x😀\r\n]{0,4}"), 0..20),
            unit in 0..3_usize,
        ) {
            let unit = [Unit::Utf8, Unit::Utf16, Unit::Utf32][unit];
            let mut expected = original.clone();
            let mut changes = vec![json!({ "text": original })];
            for (line, character, lines, end_character, text) in edits {
                let (start, end) = (Position { line, character }, Position { line: line + lines, character: end_character });
                let positions = Positions::new(&expected, unit);
                let span = positions.offset(start)..positions.offset(end).max(positions.offset(start));
                expected.replace_range(span, &text);
                changes.push(json!({ "range": { "start": start, "end": end }, "text": text }));
            }
            let mut text = String::new();
            apply(&mut text, serde_json::from_value(changes.into()).unwrap(), unit);
            prop_assert_eq!(text, expected);
        }
    }
}
