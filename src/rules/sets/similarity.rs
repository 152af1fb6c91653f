//! Finds descriptions that say nearly the same, in time linear in their number.

use std::borrow::Cow;

use foldhash::HashMap;

/// The share of all their words that two descriptions must have in common.
const MIN_PERCENT: usize = 70;
/// With this many bands of min-hashes, two descriptions that are that similar share a band 999 times in 1,000.
const BANDS: u64 = 11;
/// How many earlier descriptions with the same band each is compared with.
const MAX_CANDIDATES: usize = 4;
const MAX_OPENING_WORDS: usize = 40;

#[derive(Clone)]
pub struct Signature {
    /// The sorted hashes of its words. A word is flagged as distinctive if it alone can tell two skills apart.
    words: Vec<(u32, bool)>,
    bands: [u64; BANDS as usize],
    /// The words of the skill's name.
    in_name: Vec<u32>,
    /// The words of the first sentence, which says what the skill is about.
    opening: Vec<u32>,
}

impl Signature {
    pub fn new(name: &str, texts: &[&str]) -> Self {
        let in_name: Vec<u32> = name.split(|c: char| !c.is_alphanumeric()).take(20).map(hash).collect();
        let mut words = Vec::with_capacity(texts.iter().map(|text| text.len() / 4).sum());
        let mut opening = Vec::new();
        for sentence in texts.iter().flat_map(|text| text.split(". ")) {
            for (position, word) in
                sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).enumerate()
            {
                // The opening words name the subject.
                let is_opening = words.len() < 3;
                // Scripts that leave no spaces are compared two characters at a time.
                if !word.is_ascii() && word.contains(|c| c >= '\u{2e80}') {
                    let pairs = word.char_indices().zip(word.char_indices().skip(1));
                    let pairs = pairs.map(|((start, _), (at, second))| &word[start..at + second.len_utf8()]);
                    words.extend(
                        pairs.enumerate().map(|(at, pair)| (hash(pair), (is_opening && at < 3) || pair.is_ascii())),
                    );
                } else if !is_stop_word(word) {
                    // Names and numbers are distinctive: one template filled with "Slack" and with "Jira" gives two
                    // different skills.
                    let is_term = word.contains(|c: char| c.is_numeric() || (position > 0 && c.is_uppercase()));
                    let hashed = hash(word);
                    words.push((hashed, is_term || in_name.contains(&hashed)));
                    if is_term && is_opening {
                        words.push((!hashed, true));
                    }
                }
            }
            if opening.is_empty() {
                opening.extend(words.iter().take(MAX_OPENING_WORDS).map(|(word, _)| *word));
            }
        }
        words.sort_unstable_by_key(|(word, _)| *word);
        // A word that occurs twice is probably the topic, so it is distinctive.
        words.dedup_by(|again, first| {
            first.1 |= again.0 == first.0;
            again.0 == first.0
        });
        words.shrink_to_fit();
        let min_hash =
            |seed: u64| words.iter().map(|(word, _)| mix(u64::from(*word) | seed << 32)).min().unwrap_or_default();
        let bands = std::array::from_fn(|band| min_hash(2 * band as u64) ^ min_hash(2 * band as u64 + 1));
        Self { words, bands, in_name, opening }
    }

    fn is_similar(&self, other: &Self) -> bool {
        let is_in =
            |signature: &Self, word: u32| signature.words.binary_search_by_key(&word, |(word, _)| *word).is_ok();
        let has_distinctive_word = |one: &Self, other: &Self| {
            one.words.iter().any(|(word, is_distinctive)| *is_distinctive && !is_in(other, *word))
        };
        // The other description may have the word too, but only to say what it is not for.
        let has_own_subject = |one: &Self, other: &Self| {
            one.in_name.iter().any(|word| one.opening.contains(word) && !other.opening.contains(word))
        };
        let shared = self.words.iter().filter(|(word, _)| is_in(other, *word)).count();
        let all = self.words.len() + other.words.len() - shared;
        shared > 0
            && shared * 100 >= all * MIN_PERCENT
            && !has_distinctive_word(self, other)
            && !has_distinctive_word(other, self)
            && !(has_own_subject(self, other) && has_own_subject(other, self))
    }
}

/// The index of each description that is similar to an earlier one, with the index of that one.
pub fn pairs<'a>(signatures: impl Iterator<Item = Option<&'a Signature>>) -> Vec<(usize, usize)> {
    let mut buckets: HashMap<u64, Vec<(usize, &Signature)>> = HashMap::default();
    let mut pairs = Vec::new();
    for (index, signature) in signatures.enumerate().filter_map(|(index, signature)| Some((index, signature?))) {
        let candidates = signature
            .bands
            .iter()
            .filter_map(|band| buckets.get(band))
            .flat_map(|bucket| bucket.iter().rev().take(MAX_CANDIDATES));
        match candidates.filter(|(_, candidate)| signature.is_similar(candidate)).map(|(other, _)| *other).min() {
            Some(other) => pairs.push((index, other)),
            None => signature.bands.iter().for_each(|band| buckets.entry(*band).or_default().push((index, signature))),
        }
    }
    pairs
}

/// Lower-cases a word without allocating. A word of more than eight bytes gives the empty slice.
fn lowercase_short_word<'a>(word: &str, buffer: &'a mut [u8; 8]) -> &'a [u8] {
    let Some(lower) = buffer.get_mut(..word.len()) else { return &[] };
    lower.iter_mut().zip(word.bytes()).for_each(|(slot, byte)| *slot = byte.to_ascii_lowercase());
    lower
}

#[rustfmt::skip]
fn is_stop_word(word: &str) -> bool {
    matches!(
        lowercase_short_word(word, &mut [0; 8]),
        b"a" | b"an" | b"the" | b"and" | b"or" | b"of" | b"to" | b"for" | b"in" | b"on" | b"with" | b"this" | b"that"
            | b"it" | b"is" | b"use" | b"used" | b"when" | b"whenever" | b"user" | b"skill" | b"any"
    )
}

/// FNV-1a of the word in lower case, without a plural `s`. It is the same on every machine, so the findings are too.
fn hash(word: &str) -> u32 {
    let is_caseless = || word.chars().all(|c| matches!(c, '\u{2e80}'..='\u{9fff}' | '가'..='힣'));
    let lower = if word.is_ascii() || is_caseless() { Cow::Borrowed(word) } else { Cow::Owned(word.to_lowercase()) };
    let stem = lower.strip_suffix('s').unwrap_or(&lower);
    let synonym = match lowercase_short_word(stem, &mut [0; 8]) {
        b"asked" | b"want" | b"need" | b"mention" | b"say" => "ask",
        b"generate" | b"write" | b"produce" | b"make" => "create",
        b"document" => "file",
        _ => stem,
    };
    let bytes = synonym.bytes().map(|byte| byte.to_ascii_lowercase());
    bytes.fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn mix(value: u64) -> u64 {
    let spread = value.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ (spread >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_similar(skills: [(&str, &str); 2]) -> bool {
        let signatures = skills.map(|(name, description)| Signature::new(name, &[description]));
        pairs(signatures.iter().map(Some)) == [(1, 0)]
    }

    #[test]
    fn a_reworded_description_is_similar_and_a_filled_template_is_not() {
        let template = |app| {
            format!(
                "Sends messages, reads threads and searches old conversations in {app}. Use when the user asks to post, reply, find or summarise team chat."
            )
        };
        assert!(are_similar([
            ("chat", &template("Slack")),
            ("team-chat", &template("Slack").replace("asks", "wants"))
        ]));
        assert!(!are_similar([("chat", &template("Slack")), ("team-chat", &template("Discord"))]));
        assert!(are_similar([
            ("a", "週報を作成します。週報を頼まれたときに使う。"),
            ("b", "週報を作成します。週報を頼まれたときに使用。")
        ]));
    }
}
