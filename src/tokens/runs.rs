//! Cuts normalised text into runs. No piece of the vocabulary spans two, so each is counted alone.

use super::characters::{CharacterKind, kind};

const CONTRACTIONS: [&str; 7] = ["'s", "'t", "'d", "'m", "'ll", "'re", "'ve"];

#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub start: usize,
    pub end: usize,
    pub is_word: bool,
    /// Whether a marker goes before the run.
    pub opens: bool,
    /// Whether a marker goes after it.
    pub closes: bool,
}

/// The run that begins at `start`, which is a character boundary before the end of `text`.
pub fn run_at(text: &str, start: usize) -> Run {
    let (kind, end) = same_kind_from(text, start);
    let is_word = kind == CharacterKind::Letter;
    let run = Run { start, end, is_word, opens: is_word, closes: is_word };
    if kind != CharacterKind::Symbol {
        return run;
    }
    let bytes = text.as_bytes();
    if end == start + 1 && bytes[start] == b'\'' && end < text.len() {
        // An apostrophe before a word is never marked, and joins the word if they form a contraction.
        if let (CharacterKind::Letter, word_end) = same_kind_from(text, end) {
            let joins = CONTRACTIONS.contains(&&text[start..word_end]);
            return if joins { Run { end: word_end, closes: true, ..run } } else { run };
        }
    }
    let opens = start == 0 || bytes[start - 1] == b' ';
    let closes = bytes.get(end) == Some(&b' ') && bytes.get(end + 1) != Some(&b' ');
    Run { opens, closes, ..run }
}

/// The kind of the character at `start`, and where characters of that kind stop.
fn same_kind_from(text: &str, start: usize) -> (CharacterKind, usize) {
    let mut characters = text[start..].char_indices();
    let first = characters.next().map_or(CharacterKind::Plain, |(_, c)| kind(c));
    (first, characters.find(|(_, c)| kind(*c) != first).map_or(text.len(), |(len, _)| start + len))
}
