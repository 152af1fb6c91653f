//! Applies the edits of a `didChange` notification to a buffer.

use gen_lsp_types::TextDocumentContentChangeEvent as Change;

use super::positions::{Positions, Unit};

/// The server asks editors to send the whole text, so partial edits need not be fast.
pub fn apply(text: &mut String, changes: Vec<Change>, unit: Unit) {
    for change in changes {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => *text = whole.text,
            Change::TextDocumentContentChangePartial(edit) => {
                let positions = Positions::for_one_edit(text, unit);
                let (start, end) = (positions.offset(edit.range.start), positions.offset(edit.range.end));
                text.replace_range(start..end.max(start), &edit.text);
            }
        }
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
