//! The cues of one language: reading its file, and scanning a text with them.

use super::pattern::{Pattern, Vocabulary, Word};
use super::text::Text;
use crate::text::lines;

const BUCKETS: usize = 512;

/// The section of the file that a pattern stands in. At one place in a text, they are tried in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// Looks like a cue or a refusal but is neither: "easy to use".
    Decoy,
    /// Cancels a cue earlier in its clause, in languages that negate last: "には使わない".
    Retraction,
    /// Mutes the rest of the sentence: "do not use".
    Refusal,
    /// Ends a refusal within the sentence: "but".
    Resumption,
    Cue,
}

impl Role {
    fn of_heading(heading: &str) -> Option<Self> {
        match heading {
            "[decoys]" => Some(Self::Decoy),
            "[refusals]" => Some(Self::Refusal),
            "[retractions]" => Some(Self::Retraction),
            "[resumptions]" => Some(Self::Resumption),
            "[cues]" => Some(Self::Cue),
            _ => None,
        }
    }
}

/// One of the words that a pattern may start with.
struct Opening {
    word: Word,
    pattern: usize,
    /// The next opening in the same bucket.
    next: Option<u16>,
}

pub struct CueSet {
    vocabulary: Vocabulary,
    patterns: Vec<(Role, Pattern)>,
    openings: Vec<Opening>,
    /// The first opening of each [`bucket`], so that a token meets only the few patterns that could start with it.
    /// Chains cost one allocation where a vector for each bucket costs hundreds, on the path of every run.
    chains: Vec<Option<u16>>,
}

impl CueSet {
    /// Also returns the malformed lines, which are left out.
    pub fn parse(source: &'static str) -> (Self, Vec<&'static str>) {
        let mut vocabulary = Vocabulary::with_capacity(source.len() / 6);
        let mut patterns = Vec::with_capacity(source.len() / 48);
        let mut malformed = Vec::new();
        let mut role = Role::Cue;
        for line in
            lines::with_offsets(source).map(|(_, line)| line).filter(|line| !line.is_empty() && !line.starts_with('#'))
        {
            if let Some(section) = Role::of_heading(line) {
                role = section;
            } else if let Some((name, words)) = line.starts_with('@').then(|| line.split_once('=')).flatten() {
                vocabulary.define(name.trim_end(), words);
            } else if let Some(pattern) = Pattern::parse(line, &mut vocabulary) {
                patterns.push((role, pattern));
            } else {
                malformed.push(line);
            }
        }
        (Self::index(vocabulary, patterns), malformed)
    }

    fn index(vocabulary: Vocabulary, mut patterns: Vec<(Role, Pattern)>) -> Self {
        patterns.sort_by_key(|(role, _)| *role);
        let count = patterns.iter().map(|(_, pattern)| pattern.first_words(&vocabulary).len()).sum();
        let mut openings = Vec::with_capacity(count);
        let mut chains = vec![None; BUCKETS];
        // Backwards, because each opening goes to the front of its chain.
        for (place, (_, pattern)) in patterns.iter().enumerate().rev() {
            for &word in pattern.first_words(&vocabulary) {
                let next = std::mem::replace(&mut chains[bucket(word.spelling)], u16::try_from(openings.len()).ok());
                openings.push(Opening { word, pattern: place, next });
            }
        }
        Self { vocabulary, patterns, openings, chains }
    }

    /// Whether some cue stands outside every refusal.
    pub fn states_trigger(&self, text: &Text) -> bool {
        let mut is_muted = false;
        let mut cue_end = None;
        let mut skip_until = 0;
        for (at, token) in text.tokens() {
            if matches!(token, "." | "," | ":") {
                if cue_end.is_some_and(|end| token == "." || end <= at) {
                    return true;
                }
                is_muted &= token != ".";
            }
            if at < skip_until {
                continue;
            }
            match self.match_at(text.as_str(), at, token, is_muted) {
                Some((Role::Decoy, end)) => skip_until = end,
                Some((Role::Refusal, end)) => (is_muted, skip_until) = (true, end),
                Some((Role::Retraction, end)) => (cue_end, skip_until) = (None, end),
                Some((Role::Resumption, _)) => is_muted = false,
                Some((Role::Cue, end)) => cue_end = cue_end.or(Some(end)),
                None => {}
            }
        }
        cue_end.is_some()
    }

    /// The role and the end of the first pattern that matches from this token.
    fn match_at(&self, text: &str, at: usize, token: &str, is_muted: bool) -> Option<(Role, usize)> {
        let (before, rest) = text.split_at_checked(at)?;
        let idle = if is_muted { Role::Cue } else { Role::Resumption };
        let opening_at = |place: Option<u16>| self.openings.get(usize::from(place?));
        let mut chain =
            std::iter::successors(opening_at(self.chains[bucket(token)]), |opening| opening_at(opening.next));
        chain.find_map(|opening| {
            let after = opening.word.strip_from(rest)?;
            let (role, pattern) = self.patterns.get(opening.pattern).filter(|(role, _)| *role != idle)?;
            let left = pattern.match_around(before, after, &self.vocabulary)?;
            Some((*role, text.len() - left.len()))
        })
    }
}

/// Hashes the first three bytes of the first token, which is all that a stem or a CJK cue is sure to share with it.
fn bucket(word: &str) -> usize {
    let mut hash = 0;
    for (place, byte) in word.bytes().take(3).enumerate() {
        let is_mark = byte.is_ascii_punctuation();
        if place == 0 || !is_mark {
            hash = hash * 31 + usize::from(byte);
        }
        if is_mark {
            break;
        }
    }
    hash % BUCKETS
}
