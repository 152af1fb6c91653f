//! Cuts normalised text into runs. No piece of the vocabulary spans two, so each is priced alone.

use super::characters::{ASCII_KINDS, Kind, kind};

const CONTRACTIONS: [&str; 7] = ["'s", "'t", "'d", "'m", "'ll", "'re", "'ve"];

#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub start: usize,
    pub end: usize,
    pub kind: Kind,
    /// Whether a mark goes before the run.
    pub opens: bool,
    /// Whether a mark goes after it.
    pub closes: bool,
}

/// The run that begins at `start`, which is a character boundary before the end of `text`.
#[inline(always)]
pub fn run_at(text: &str, start: usize) -> Run {
    let (kind, end) = same_kind_from(text, start);
    let is_word = kind == Kind::Letter;
    let run = Run { start, end, kind, opens: is_word, closes: is_word };
    if kind != Kind::Sign {
        return run;
    }
    let bytes = text.as_bytes();
    if end == start + 1 && bytes[start] == b'\'' && end < text.len() {
        // An apostrophe before a word is never marked, and joins the word if they form a contraction.
        if let (Kind::Letter, word_end) = same_kind_from(text, end) {
            let joins = CONTRACTIONS.contains(&&text[start..word_end]);
            return if joins { Run { end: word_end, closes: true, ..run } } else { run };
        }
    }
    let opens = start == 0 || bytes[start - 1] == b' ';
    let closes = bytes.get(end) == Some(&b' ') && bytes.get(end + 1) != Some(&b' ');
    Run { opens, closes, ..run }
}

/// Most runs are words of under eight ASCII letters. Gives one that begins at `start`, with its bytes as a number.
#[inline(always)]
pub fn short_word_at(text: &str, start: usize) -> Option<(Run, u64)> {
    let block = u64::from_le_bytes(*text.as_bytes()[start..].first_chunk()?);
    let bits = non_letters(block).trailing_zeros() & !7;
    // A byte outside ASCII may be one more letter.
    let is_whole = (8..64).contains(&bits) && (block >> bits) & 0x80 == 0;
    let word = || Run { start, end: start + bits as usize / 8, kind: Kind::Letter, opens: true, closes: true };
    is_whole.then(|| (word(), block & ((1 << bits) - 1)))
}

/// The top bit of each byte that is no ASCII letter. A loop would mispredict the end of nearly every word.
#[inline(always)]
fn non_letters(block: u64) -> u64 {
    const EACH: u64 = u64::MAX / 0xFF;
    let lower = (block | (EACH * 0x20)) & (EACH * 0x7F);
    // Each sum carries into the top bit of the bytes that are at or past its bound.
    let from_a = lower + EACH * u64::from(0x80 - b'a');
    let past_z = lower + EACH * u64::from(0x7F - b'z');
    (!from_a | past_z | block) & (EACH * 0x80)
}

/// The kind of the character at `start`, and where characters of that kind stop.
#[inline(always)]
fn same_kind_from(text: &str, start: usize) -> (Kind, usize) {
    let (first, len) = kind_at(text, start);
    let mut end = start + len;
    if first == Kind::Letter {
        let block = text.as_bytes()[end..].first_chunk().map_or(0, |block| u64::from_le_bytes(*block));
        end += non_letters(block).trailing_zeros() as usize / 8;
    }
    while end < text.len() {
        let (next, len) = kind_at(text, end);
        if next != first {
            break;
        }
        end += len;
    }
    (first, end)
}

/// The kind and length of the character at `at`.
#[inline(always)]
fn kind_at(text: &str, at: usize) -> (Kind, usize) {
    match ASCII_KINDS.get(usize::from(text.as_bytes()[at])) {
        Some(&kind) => (kind, 1),
        None => text[at..].chars().next().map_or((Kind::Plain, 1), |c| (kind(c), c.len_utf8())),
    }
}
