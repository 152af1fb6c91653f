//! Classifies characters for Claude's tokenizers.

use std::sync::atomic::{AtomicU8, Ordering};

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, is_nfc_quick};

/// Text is counted in runs of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharacterKind {
    /// Part of a word, whose edges are always marked.
    Letter,
    /// Punctuation and symbols, whose edges are marked where they touch a space.
    Symbol,
    Whitespace,
    /// Never marked: ASCII digits, Han, Hangul and emoji.
    Plain,
}

pub const THAI_NIKHAHIT: char = '\u{E4D}';

const KINDS: [CharacterKind; 4] =
    [CharacterKind::Letter, CharacterKind::Symbol, CharacterKind::Whitespace, CharacterKind::Plain];
const KIND_BITS: u8 = 0b11;
const STABLE: u8 = 1 << 2;
const ORDINARY: u8 = 1 << 3;
const KNOWN: u8 = 1 << 4;

pub const ASCII_KINDS: [CharacterKind; 128] = {
    let mut kinds = [CharacterKind::Symbol; 128];
    let mut byte = 0u8;
    while byte < 128 {
        kinds[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => CharacterKind::Letter,
            b'0'..=b'9' => CharacterKind::Plain,
            b' ' | b'\t' | b'\n' => CharacterKind::Whitespace,
            _ => CharacterKind::Symbol,
        };
        byte += 1;
    }
    kinds
};

#[inline]
pub fn kind(c: char) -> CharacterKind {
    ASCII_KINDS.get(c as usize).copied().unwrap_or_else(|| KINDS[usize::from(properties(c) & KIND_BITS)])
}

/// Whether NFC leaves `c` alone and never joins it to what comes before.
pub fn is_stable(c: char) -> bool {
    properties(c) & STABLE != 0
}

/// Whether normalisation surely leaves `c` alone.
#[inline]
pub fn is_ordinary(c: char) -> bool {
    properties(c) & ORDINARY != 0
}

/// Unicode's tables are slow to search, and a text uses few characters, so the results are cached.
#[inline]
fn properties(c: char) -> u8 {
    static CACHE: [AtomicU8; 0x10000] = [const { AtomicU8::new(0) }; 0x10000];
    let Some(answer) = CACHE.get(c as usize) else { return look_up(c) };
    let mut found = answer.load(Ordering::Relaxed);
    if found == 0 {
        found = look_up(c);
        answer.store(found, Ordering::Relaxed);
    }
    found
}

#[cold]
fn look_up(c: char) -> u8 {
    let stable = canonical_combining_class(c) == 0 && is_nfc_quick(std::iter::once(c)) == IsNormalized::Yes;
    let ordinary = stable && is_kept(c, true);
    KNOWN | if stable { STABLE } else { 0 } | if ordinary { ORDINARY } else { 0 } | look_up_kind(c) as u8
}

fn look_up_kind(c: char) -> CharacterKind {
    match u32::from(c) {
        code @ 0..0x80 => ASCII_KINDS[code as usize],
        0x3000 => CharacterKind::Whitespace,
        // The tone marks among the ideographic punctuation, which is otherwise plain.
        0x302A..=0x302F => CharacterKind::Symbol,
        0x3001..=0x303F | 0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xAC00..=0xD7A3 | 0xF900..=0xFAFF | 0x10000.. => {
            CharacterKind::Plain
        }
        // Roman numerals and circled letters are alphabetic too, as are most vowel marks.
        _ if c.is_alphabetic() => CharacterKind::Letter,
        _ => CharacterKind::Symbol,
    }
}

/// Whether `c` stays as it is once the text is composed.
pub fn is_kept(c: char, folds_quotes: bool) -> bool {
    c != THAI_NIKHAHIT && fold(c, folds_quotes) == Some(c)
}

/// What is left of `c`, if anything.
pub fn fold(c: char, folds_quotes: bool) -> Option<char> {
    match c {
        '\t' | '\n' | '\u{3000}' => Some(c),
        '\u{E000}'..='\u{F8FF}' => None,
        '‘' | '’' if folds_quotes => Some('\''),
        '“' | '”' if folds_quotes => Some('"'),
        '\0' => Some(' '),
        _ if c.is_control() => None,
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}
