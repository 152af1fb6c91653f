//! Counts in OpenAI's vocabularies, and splits the inputs that tiktoken cannot handle.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering;

use tiktoken_rs::CoreBPE;

use crate::parallel;

/// tiktoken's regex overflows its stack and panics on a long enough run, and merging one is slow.
/// Runs this long are rare in real text, and a cut moves the count by about one token.
const MAX_RUN_BYTES: usize = 2048;

pub static O200K: Vocabulary = Vocabulary::new(tiktoken_rs::o200k_base_singleton);
pub static CL100K: Vocabulary = Vocabulary::new(tiktoken_rs::cl100k_base_singleton);

/// It is slow to load, so the first thread that needs it loads it, and the others take on other skills meanwhile.
pub struct Vocabulary {
    load: fn() -> &'static CoreBPE,
    is_started: AtomicBool,
    loaded: OnceLock<&'static CoreBPE>,
}

impl Vocabulary {
    const fn new(load: fn() -> &'static CoreBPE) -> Self {
        Self { load, is_started: AtomicBool::new(false), loaded: OnceLock::new() }
    }

    pub fn get(&self) -> &CoreBPE {
        if self.is_started.swap(true, Ordering::Relaxed) {
            parallel::work_until(|| self.loaded.get().is_some());
        }
        self.loaded.get_or_init(self.load)
    }
}

pub fn count(vocabulary: &CoreBPE, text: &str) -> usize {
    let mut total = 0;
    let mut rest = text;
    while !rest.is_empty() {
        let (part, after) = rest.split_at(safe_prefix_len(rest));
        total += vocabulary.encode_ordinary(part).len();
        rest = after;
    }
    total
}

/// The length up to the point where a run of whitespace, or of anything else, grows too long.
fn safe_prefix_len(text: &str) -> usize {
    let mut run_start = 0;
    let mut run_is_whitespace = false;
    // o200k joins any mix of slashes and line breaks to the punctuation before it.
    let mut slashes_and_breaks = 0;
    for (at, c) in text.char_indices() {
        if c.is_whitespace() != run_is_whitespace {
            run_is_whitespace = !run_is_whitespace;
            run_start = at;
        }
        if at - run_start >= MAX_RUN_BYTES || slashes_and_breaks >= MAX_RUN_BYTES {
            return at;
        }
        slashes_and_breaks = if matches!(c, '/' | '\r' | '\n') { slashes_and_breaks + 1 } else { 0 };
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_runs_are_cut() {
        for unit in ["a", " ", " \n", "/\n", "漢", "\u{3000}"] {
            let cut = safe_prefix_len(&unit.repeat(10_000));
            assert!((MAX_RUN_BYTES..MAX_RUN_BYTES + 4).contains(&cut), "{unit:?}");
        }
    }

    #[test]
    fn prose_is_left_whole() {
        let text = "Short words, in lines.\n".repeat(1_000);
        assert_eq!(safe_prefix_len(&text), text.len());
    }
}
