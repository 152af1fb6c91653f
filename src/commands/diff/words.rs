//! Compares two texts word by word.

use similar::{Algorithm, DiffTag};

use crate::text::{secrets, words};

/// Longer texts are shown whole, because the time to compare them grows with the square of their length.
const MAX_WORDS: usize = 4_000;
/// An unchanged part that is shorter, between two changes, is easier to read as a part of them.
const MIN_SAME_BYTES: usize = 8;

#[derive(Debug, PartialEq, Eq)]
pub enum WordChange {
    Same(String),
    Changed { old: String, new: String },
}

pub fn compare(old: &str, new: &str) -> Vec<WordChange> {
    // Masked first, because a part of a secret would not be recognised.
    let [old, new] = [old, new].map(|text| words::one_line(&secrets::redact(text)));
    let (old_words, new_words) = (split(&old), split(&new));
    if old_words.len() + new_words.len() > MAX_WORDS {
        return vec![WordChange::Changed { old, new }];
    }
    let operations = similar::capture_diff_slices(Algorithm::Patience, &old_words, &new_words);
    let mut parts = Vec::new();
    for (index, operation) in operations.iter().enumerate() {
        let (old, new) = (old_words[operation.old_range()].concat(), new_words[operation.new_range()].concat());
        let is_between_changes = index > 0 && index + 1 < operations.len();
        if operation.tag() == DiffTag::Equal && !(is_between_changes && old.len() < MIN_SAME_BYTES) {
            parts.push(WordChange::Same(old));
        } else if let Some(WordChange::Changed { old: earlier_old, new: earlier_new }) = parts.last_mut() {
            *earlier_old += &old;
            *earlier_new += &new;
        } else {
            parts.push(WordChange::Changed { old, new });
        }
    }
    parts
}

/// Words, and each character between them. In scripts that have no spaces, each character is a word.
fn split(text: &str) -> Vec<&str> {
    let has_no_spaces = |c: char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..);
    let is_in_word = |c: char| (c.is_alphanumeric() || matches!(c, '-' | '_' | '\'')) && !has_no_spaces(c);
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
        words.push(&rest[..end]);
        rest = &rest[end..];
    }
    words
}
