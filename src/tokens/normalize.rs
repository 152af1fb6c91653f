//! Prepares text for Claude's tokenizers: the clean-up that it gets, and the runs that no piece of the vocabulary spans.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::characters::{CharacterKind, THAI_NIKHAHIT, fold, is_kept, is_ordinary, is_stable, kind};
use super::scan;

/// Composes `text`, drops control characters and folds unusual spaces. Most text needs none of it.
pub fn normalize(text: &str, folds_quotes: bool) -> Cow<'_, str> {
    let needs_work = |c: char| !(is_ordinary(c) || (is_stable(c) && is_kept(c, folds_quotes)));
    let mut cleaned = String::new();
    let mut rest = text;
    let mut has_nikhahit = false;
    while let Some(found) = find(rest, needs_work) {
        // The character before may be the base of an accent.
        let start = rest.floor_char_boundary(found.saturating_sub(1));
        let end = rest[found..].find(|c| !needs_work(c)).map_or(rest.len(), |len| found + len);
        let stretch = &rest[start..end];
        cleaned.reserve(rest.len());
        cleaned.push_str(&rest[..start]);
        if stretch.chars().all(is_stable) {
            cleaned.extend(stretch.chars().filter_map(|c| fold(c, folds_quotes)));
        } else {
            cleaned.extend(stretch.nfc().filter_map(|c| fold(c, folds_quotes)));
        }
        has_nikhahit |= stretch.contains(THAI_NIKHAHIT);
        rest = &rest[end..];
    }
    if rest.len() == text.len() {
        return Cow::Borrowed(text);
    }
    cleaned.push_str(rest);
    // The one composition beyond NFC: the Thai vowel AM, typed as its two halves.
    Cow::Owned(if has_nikhahit { cleaned.replace("\u{E4D}\u{E32}", "\u{E33}") } else { cleaned })
}

/// Like `str::find`, but skips printable ASCII a block at a time.
fn find(text: &str, wanted: impl Fn(char) -> bool) -> Option<usize> {
    let mut done = 0;
    while let Some(at) = scan::find(text, done, |byte| !(byte.is_in(b' '..=b'~') | byte.is_in(b'\t'..=b'\n'))) {
        done = at;
        // Text in another script goes on for a while, with single spaces.
        for c in text[at..].chars().take_while(|c| !c.is_ascii_graphic()) {
            if wanted(c) {
                return Some(done);
            }
            done += c.len_utf8();
        }
    }
    None
}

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
