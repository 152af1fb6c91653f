//! Finds triggers that name no situation, such as "Use when needed".
//!
//! They are recognised by what they lack: up to the end of the sentence, every word is one that could be said of any
//! skill. `empty.txt` lists those words.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::text::{is_unspaced, spell_out_umlauts};

/// No listed Korean, Japanese or Chinese word is longer.
const MAX_CJK_WORD_CHARS: usize = 5;

/// What a word, or a run of words, contributes.
#[derive(Clone, Copy, Default)]
struct Roles {
    /// Starts a clause even with no punctuation before it: "when".
    is_conjunction: bool,
    /// Makes the text look like a trigger: "use", "when".
    is_cue: bool,
    /// Stands where the situation should be: "needed".
    is_vague: bool,
}

impl Roles {
    fn add(&mut self, other: Self) {
        self.is_cue |= other.is_cue;
        self.is_vague |= other.is_vague;
    }
}

static WORDS: LazyLock<HashMap<&str, Roles>> = LazyLock::new(|| {
    let mut all = HashMap::with_capacity_and_hasher(800, Default::default());
    let lines = include_str!("empty.txt").lines().filter(|line| !line.starts_with('#'));
    for (kind, words) in lines.filter_map(|line| line.split_once(':')) {
        let is_conjunction = kind == "conjunction";
        let roles = Roles { is_conjunction, is_cue: is_conjunction || kind == "cue", is_vague: kind == "vague" };
        all.extend(words.split_ascii_whitespace().map(|word| (word, roles)));
    }
    all
});

/// The empty triggers of a description, in order.
pub fn find(description: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    let ends = description.match_indices(['.', '!', ';', '。', '！', '；']).chain([(description.len(), "")]);
    for (end, punctuation) in ends {
        let next = end + punctuation.len();
        // Not the dots of "Node.js", or of an ellipsis that leads to the situation.
        let is_other_dot = punctuation == "."
            && (description[..end].ends_with('.')
                || description[next..].starts_with(|c: char| c.is_alphanumeric() || c == '.'));
        if !is_other_dot {
            found.extend(empty_ending(&description[start..end]).map(|range| start + range.start..start + range.end));
            start = next;
        }
    }
    found
}

/// The longest run of clauses at the end of a sentence that is an empty trigger.
///
/// Only the end counts, because "Use when needed, such as after a storm" goes on to name a situation.
fn empty_ending(sentence: &str) -> Option<Range<usize>> {
    let mut rest = sentence.trim_end_matches(|c| is_padding(c) || is_clause_break(c));
    let end = rest.len();
    let mut seen = Roles::default();
    let mut found = None;
    loop {
        let before = rest.trim_end_matches(is_letter);
        let Some(roles) = roles_of(&rest[before.len()..]) else { return found };
        seen.add(roles);
        rest = before.trim_end_matches(|c| is_padding(c) || is_clause_break(c));
        let starts_clause = roles.is_conjunction || rest.is_empty() || before[rest.len()..].contains(is_clause_break);
        if starts_clause && seen.is_cue && seen.is_vague {
            found = Some(before.len()..end);
        }
    }
}

/// Includes combining accents, so that decomposed words stay whole.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}')
}

/// Quotation marks are not padding: a quoted word is something that a user might say.
fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\'' | '’' | '*' | '-' | ')' | '）')
}

fn is_clause_break(c: char) -> bool {
    matches!(c, ',' | '，' | ':' | '：' | '(' | '（' | '–' | '—')
}

/// Gives `None` for a word that is not listed, and so may name a situation.
fn roles_of(word: &str) -> Option<Roles> {
    if word.is_ascii() {
        return WORDS.get(word.to_ascii_lowercase().as_str()).copied();
    }
    let word = spell_out_umlauts(&word.nfc().collect::<String>().to_lowercase());
    if !word.contains(is_unspaced) {
        return WORDS.get(word.as_str()).copied();
    }
    let mut all = Roles::default();
    let mut rest = word.as_str();
    while !rest.is_empty() {
        let lengths = rest.char_indices().take(MAX_CJK_WORD_CHARS).map(|(at, c)| at + c.len_utf8());
        let (length, roles) = lengths.filter_map(|length| Some((length, WORDS.get(&rest[..length])?))).last()?;
        all.add(*roles);
        rest = &rest[length..];
    }
    Some(all)
}
