//! Estimates Claude's counts: the fewest pieces of a measured vocabulary that spell the text.
//!
//! The pieces spell word edges and capitals with markers, so `The end` is `⟨title⟩⟨open⟩the⟨close⟩`
//! and `⟨open⟩end⟨close⟩`, and the space between the two markers is free.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::thread::LocalKey;

use super::characters::{ASCII_KINDS, CharacterKind};
use super::memo::Memo;
use super::normalize::{Run, normalize, run_at};
use super::scan;
use super::trie::Trie;
use super::window::Window;

// Normalisation removes these bytes from text, which frees them to be the markers.
const OPEN: u8 = 1;
const CLOSE: u8 = 2;
const TITLE: u8 = 3;
const ALL_CAPS: u8 = 4;

const MIN_ALL_CAPS_LEN: usize = 4;
/// Normalisation turns a character of n bytes into at most three, and two if n is 2. Each has up to
/// three markers and three bytes (four if n is 4).
const MAX_TOKENS_PER_NON_ASCII_BYTE: u8 = 6;

thread_local! {
    static MEMO_4_7: RefCell<Memo> = RefCell::default();
    static MEMO_3: RefCell<Memo> = RefCell::default();
}

pub struct Generation {
    vocabulary: Trie,
    folds_quotes: bool,
    has_all_caps_marker: bool,
    memo: &'static LocalKey<RefCell<Memo>>,
    byte_upper_bounds: OnceLock<[u8; 256]>,
}

pub static CLAUDE_4_7: Generation = Generation {
    vocabulary: Trie::new(include_bytes!("vocabulary/claude-4.7.bin")),
    folds_quotes: false,
    has_all_caps_marker: false,
    memo: &MEMO_4_7,
    byte_upper_bounds: OnceLock::new(),
};

pub static CLAUDE_3: Generation = Generation {
    vocabulary: Trie::new(include_bytes!("vocabulary/claude-3.bin")),
    folds_quotes: true,
    has_all_caps_marker: true,
    memo: &MEMO_3,
    byte_upper_bounds: OnceLock::new(),
};

impl Generation {
    pub fn count(&self, text: &str) -> usize {
        if text.is_empty() {
            return 0;
        }
        let normalized = normalize(text, self.folds_quotes);
        let mut content = normalized.trim_end_matches('\n');
        let closing = self.count_trailing_newlines(normalized.len() - content.len());
        // A message begins with an opening marker, which represents one leading space.
        if text.starts_with(' ') && !content.starts_with("  ") {
            content = content.strip_prefix(' ').unwrap_or(content);
        }
        let absorbs_opening = content.starts_with(' ') || (!content.is_empty() && run_at(content, 0).opens);
        usize::from(!absorbs_opening) + self.memo.with_borrow_mut(|memo| self.count_runs(content, memo)) + closing
    }

    /// True only if the count is at most `limit`. It is cheaper than counting, but often false for a text that fits.
    pub fn surely_fits(&self, text: &str, limit: usize) -> bool {
        // No upper bound is under one, and the two ends of the text can add a token each.
        const ENDS: usize = 2;
        if text.len() > limit.saturating_mul(2) {
            return false;
        }
        let upper_bounds = self.byte_upper_bounds.get_or_init(|| self.upper_bounds());
        let upper_bound =
            |text: &str| text.bytes().map(|byte| usize::from(upper_bounds[usize::from(byte)])).sum::<usize>();
        let whole = upper_bound(text);
        let excess = (whole + ENDS).saturating_sub(limit);
        if excess == 0 || text.is_empty() {
            return excess == 0;
        }
        // An exact count of the start replaces its upper bound by about half a token a byte, which may be enough.
        let enough = (excess as u64 * text.len() as u64 / (whole - text.len() / 2) as u64) as usize;
        let is_between_runs = |pair: &[u8]| pair[0].is_ascii_graphic() && pair[1] == b'\n';
        let cut =
            text.as_bytes().get(enough..text.len() * 4 / 5).and_then(|part| part.windows(2).position(is_between_runs));
        cut.map(|at| text.split_at(enough + at + 1))
            .is_some_and(|(start, rest)| self.count(start) + upper_bound(rest) + ENDS <= limit)
    }

    /// The most that each byte can cost with any markers beside it. Spelling a text byte by byte is one
    /// way to cover it, so the sum of these is never under the fewest pieces.
    fn upper_bounds(&self) -> [u8; 256] {
        let token_count = |marked: &[u8]| self.vocabulary.fewest_pieces(marked) as u8;
        let mut upper_bounds = [MAX_TOKENS_PER_NON_ASCII_BYTE; 256];
        // Go downward, because a capital's bound needs that of its lower-case letter.
        for byte in (0..128_u8).rev() {
            let is_marked = matches!(ASCII_KINDS[usize::from(byte)], CharacterKind::Letter | CharacterKind::Symbol)
                && !byte.is_ascii_control();
            let at_an_edge =
                || token_count(&[OPEN, byte]).max(token_count(&[byte, CLOSE])).max(token_count(&[OPEN, byte, CLOSE]));
            let as_title =
                if byte.is_ascii_uppercase() { upper_bounds[usize::from(byte.to_ascii_lowercase())] + 1 } else { 0 };
            upper_bounds[usize::from(byte)] = if is_marked { at_an_edge().max(as_title) } else { 1 };
        }
        upper_bounds
    }

    /// The API adds two newlines after a message, and one token of the joined run belongs to the message's overhead.
    fn count_trailing_newlines(&self, breaks: usize) -> usize {
        self.vocabulary.fewest_pieces(&vec![b'\n'; breaks + 2]).saturating_sub(1)
    }

    fn count_runs(&self, text: &str, memo: &mut Memo) -> usize {
        let (mut marked, mut total, mut at) = (Vec::new(), 0, 0);
        while at < text.len() {
            let Some(window) = Window::at(text, at) else {
                let run = run_at(text, at);
                total += self.count_run(text, run, &mut marked);
                at = run.end + usize::from(is_before_free_space(text, run));
                continue;
            };
            let mut compute = |offset: usize| self.count_run(text, window.run(at, offset), &mut marked);
            // One byte with no markers is one piece.
            let single = window.starts & window.ends & !window.opens & !window.closes;
            total += single.count_ones() as usize;
            let short = window.short(window.starts & !single);
            for offset in scan::bits(short) {
                total +=
                    memo.count_short(window.bytes_at(offset), window.length_and_markers(offset), || compute(offset));
            }
            for offset in scan::bits(window.starts & !single & !short) {
                total +=
                    memo.count_long(window.bytes_at(offset), window.length_and_markers(offset), || compute(offset));
            }
            at += window.len;
        }
        total
    }

    #[inline(never)]
    fn count_run(&self, text: &str, run: Run, marked: &mut Vec<u8>) -> usize {
        let body = &text[run.start..run.end];
        if !run.opens && !run.closes {
            return self.vocabulary.fewest_pieces(body.as_bytes());
        }
        let case_marker = if run.is_word { self.case_marker(body) } else { None };
        marked.clear();
        marked.extend(case_marker);
        if run.opens {
            marked.push(OPEN);
        }
        if case_marker.is_some() {
            for c in body.chars().map(lowercase) {
                marked.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
            }
        } else {
            marked.extend_from_slice(body.as_bytes());
        }
        if run.closes {
            marked.push(CLOSE);
        }
        self.vocabulary.fewest_pieces(marked)
    }

    /// The marker that replaces the capitals of `word`. Mixed case has none and is spelled as it is.
    fn case_marker(&self, word: &str) -> Option<u8> {
        let is_capital = |c: char| c.is_uppercase() && lowercase(c) != c;
        let mut letters = word.chars();
        if !letters.next().is_some_and(is_capital) || (!word.is_ascii() && word.contains('ẞ')) {
            None
        } else if !letters.clone().any(is_capital) {
            Some(TITLE)
        } else {
            let is_all_caps = letters.all(is_capital) && word.chars().count() >= MIN_ALL_CAPS_LEN;
            (self.has_all_caps_marker && is_all_caps).then_some(ALL_CAPS)
        }
    }
}

/// A lone space between a closing and an opening marker costs nothing.
fn is_before_free_space(text: &str, run: Run) -> bool {
    run.closes && matches!(text.as_bytes()[run.end..], [b' ', _, ..]) && run_at(text, run.end + 1).opens
}

fn lowercase(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        // Claude treats these capitals as having no case.
        'İ' | 'ϴ' => c,
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// Asserts that windows and the memo give what the runs of `text` cost one by one.
#[cfg(any(test, fuzzing))]
pub fn assert_windows_agree(text: &str) {
    for generation in [&CLAUDE_4_7, &CLAUDE_3] {
        let text = normalize(text, generation.folds_quotes);
        let (mut total, mut at) = (0, 0);
        while at < text.len() {
            let run = run_at(&text, at);
            total += generation.count_run(&text, run, &mut Vec::new());
            at = run.end + usize::from(is_before_free_space(&text, run));
        }
        assert_eq!(generation.memo.with_borrow_mut(|memo| generation.count_runs(&text, memo)), total, "{text:?}");
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(64),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn windows_cost_what_their_runs_cost_one_by_one(
            text in "(( |  |\n|'|'s|'ll|[.*-]|[a-eT]{1,9}|[0-9]|é|—|漢|🚀|\u{3000})|a{60,70}| [a-e] ){60,200}",
        ) {
            assert_windows_agree(&text);
        }
    }
}
