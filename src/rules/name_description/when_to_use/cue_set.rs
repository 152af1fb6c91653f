//! The cues of one language: reading its file, and scanning a text with them.

use super::pattern::{Pattern, Vocabulary, Word};
use super::text::Text;
use crate::text::lines;

const BUCKETS: usize = 512;

/// The section of the cue file that a pattern is in. At each position in a text, the roles are tried in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CueRole {
    /// Looks like a cue or a negation but is neither: "easy to use".
    Exception,
    /// Cancels a cue earlier in its clause, in languages that negate last: "には使わない".
    TrailingNegation,
    /// Disables cues in the rest of the sentence: "do not use".
    Negation,
    /// Ends a negation within the sentence: "but".
    NegationEnd,
    Cue,
}

impl CueRole {
    fn from_heading(heading: &str) -> Option<Self> {
        match heading {
            "[exceptions]" => Some(Self::Exception),
            "[negations]" => Some(Self::Negation),
            "[trailing-negations]" => Some(Self::TrailingNegation),
            "[negation-ends]" => Some(Self::NegationEnd),
            "[cues]" => Some(Self::Cue),
            _ => None,
        }
    }
}

/// One of the words that a pattern may start with.
struct FirstWord {
    word: Word,
    pattern: usize,
    /// The next entry in the same bucket.
    next: Option<u16>,
}

pub struct CueSet {
    vocabulary: Vocabulary,
    patterns: Vec<(CueRole, Pattern)>,
    first_words: Vec<FirstWord>,
    /// The head of a linked list for each [`bucket`], so that a token is tried only against the few patterns that could
    /// start with it. The lists need one allocation. A vector for each bucket would need hundreds on every run.
    chains: Vec<Option<u16>>,
}

impl CueSet {
    /// Also returns the malformed lines, which are left out.
    pub fn parse(source: &'static str) -> (Self, Vec<&'static str>) {
        let mut vocabulary = Vocabulary::with_capacity(source.len() / 6);
        let mut patterns = Vec::with_capacity(source.len() / 48);
        let mut malformed = Vec::new();
        let mut role = CueRole::Cue;
        for line in
            lines::with_offsets(source).map(|(_, line)| line).filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            if let Some(section) = CueRole::from_heading(line) {
                role = section;
            } else if line.starts_with('@')
                && let Some((name, words)) = line.split_once('=')
            {
                vocabulary.define(name.trim_end(), words);
            } else if let Some(pattern) = Pattern::parse(line, &mut vocabulary) {
                patterns.push((role, pattern));
            } else {
                malformed.push(line);
            }
        }
        (Self::index(vocabulary, patterns), malformed)
    }

    fn index(vocabulary: Vocabulary, mut patterns: Vec<(CueRole, Pattern)>) -> Self {
        patterns.sort_by_key(|(role, _)| *role);
        let count = patterns.iter().map(|(_, pattern)| pattern.first_words(&vocabulary).len()).sum();
        let mut first_words = Vec::with_capacity(count);
        let mut chains = vec![None; BUCKETS];
        // Backwards, because each entry goes to the front of its chain.
        for (index, (_, pattern)) in patterns.iter().enumerate().rev() {
            for &word in pattern.first_words(&vocabulary) {
                let next = std::mem::replace(&mut chains[bucket(word.spelling)], u16::try_from(first_words.len()).ok());
                first_words.push(FirstWord { word, pattern: index, next });
            }
        }
        Self { vocabulary, patterns, first_words, chains }
    }

    /// Whether some cue is outside every negation.
    pub fn states_trigger(&self, text: &Text) -> bool {
        let mut is_negated = false;
        let mut cue_end = None;
        let mut skip_until = 0;
        for (at, token) in text.tokens() {
            if matches!(token, "." | "," | ":") {
                if cue_end.is_some_and(|end| token == "." || end <= at) {
                    return true;
                }
                is_negated &= token != ".";
            }
            if at < skip_until {
                continue;
            }
            match self.match_at(text.as_str(), at, token, is_negated) {
                Some((CueRole::Exception, end)) => skip_until = end,
                Some((CueRole::Negation, end)) => {
                    is_negated = true;
                    skip_until = end;
                }
                Some((CueRole::TrailingNegation, end)) => {
                    cue_end = None;
                    skip_until = end;
                }
                Some((CueRole::NegationEnd, _)) => is_negated = false,
                Some((CueRole::Cue, end)) => cue_end = cue_end.or(Some(end)),
                None => {}
            }
        }
        cue_end.is_some()
    }

    /// The role and the end of the first pattern that matches from this token.
    fn match_at(&self, text: &str, at: usize, token: &str, is_negated: bool) -> Option<(CueRole, usize)> {
        let (before, rest) = text.split_at_checked(at)?;
        let inactive_role = if is_negated { CueRole::Cue } else { CueRole::NegationEnd };
        let first_word_at = |index: Option<u16>| self.first_words.get(usize::from(index?));
        let mut chain = std::iter::successors(first_word_at(self.chains[bucket(token)]), |first_word| {
            first_word_at(first_word.next)
        });
        chain.find_map(|first_word| {
            let after = first_word.word.strip_from(rest)?;
            let (role, pattern) = self.patterns.get(first_word.pattern).filter(|(role, _)| *role != inactive_role)?;
            let remaining = pattern.match_around(before, after, &self.vocabulary)?;
            Some((*role, text.len() - remaining.len()))
        })
    }
}

/// Hashes the first three bytes of the first token, which is all that a stem or a CJK cue is sure to share with it.
fn bucket(word: &str) -> usize {
    let mut hash = 0;
    for (index, byte) in word.bytes().take(3).enumerate() {
        let is_punctuation = byte.is_ascii_punctuation();
        if index == 0 || !is_punctuation {
            hash = hash * 31 + usize::from(byte);
        }
        if is_punctuation {
            break;
        }
    }
    hash % BUCKETS
}
