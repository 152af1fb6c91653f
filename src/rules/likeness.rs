//! Finds descriptions that say nearly the same, in time linear in their number.

use std::borrow::Cow;

use foldhash::HashMap;

/// The share of all their words that two descriptions must have in common.
const LEAST_PERCENT: usize = 70;
/// Two descriptions that alike share at least one band of min-hashes 999 times in 1,000.
const BANDS: u64 = 11;
/// How many earlier descriptions with the same band each is compared with.
const RIVALS: usize = 4;
const FILLER: [&str; 22] = [
    "a", "an", "the", "and", "or", "of", "to", "for", "in", "on", "with", "this", "that", "it", "is", "use", "used",
    "when", "whenever", "user", "skill", "any",
];

/// The words of each row count as its first.
const SYNONYMS: [&[&str]; 3] = [
    &["ask", "asked", "want", "need", "mention", "say"],
    &["create", "generate", "write", "produce", "make"],
    &["file", "document"],
];

pub struct Wording {
    /// Sorted hashes of its words, each with whether it could tell two skills apart by itself.
    words: Vec<(u32, bool)>,
    bands: [u64; BANDS as usize],
}

impl Wording {
    pub fn of(name: &str, texts: &[&str]) -> Self {
        let in_name: Vec<u32> = name.split(|c: char| !c.is_alphanumeric()).take(20).map(hash).collect();
        let mut words = Vec::new();
        for sentence in texts.iter().flat_map(|text| text.split(". ")) {
            for (place, word) in
                sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).enumerate()
            {
                // The opening words name the subject.
                let is_opening = words.len() < 3;
                // Scripts that leave no spaces are compared two characters at a time.
                if !word.is_ascii() && word.contains(|c| c >= '\u{2e80}') {
                    let characters: Vec<char> = word.chars().collect();
                    let is_telling =
                        |at: usize, pair: &[char]| (is_opening && at < 3) || pair.iter().all(char::is_ascii);
                    words.extend(
                        characters
                            .windows(2)
                            .enumerate()
                            .map(|(at, pair)| (hash(&String::from_iter(pair)), is_telling(at, pair))),
                    );
                } else if !FILLER.iter().any(|filler| filler.eq_ignore_ascii_case(word)) {
                    // A template filled with "Slack" here and "Jira" there leaves no doubt.
                    let is_term =
                        word.contains(|c: char| c.is_numeric()) || (place > 0 && word.contains(char::is_uppercase));
                    let hashed = hash(word);
                    words.push((hashed, is_term || in_name.contains(&hashed)));
                    words.extend((is_term && is_opening).then_some((!hashed, true)));
                }
            }
        }
        words.sort_unstable_by_key(|(word, is_telling)| (*word, !is_telling));
        // What a description says twice is its subject.
        words.dedup_by(|again, first| {
            first.1 |= again.0 == first.0;
            again.0 == first.0
        });
        words.shrink_to_fit();
        let least =
            |seed: u64| words.iter().map(|(word, _)| mix(u64::from(*word) | seed << 32)).min().unwrap_or_default();
        Self { bands: std::array::from_fn(|band| least(2 * band as u64) ^ least(2 * band as u64 + 1)), words }
    }

    fn is_like(&self, other: &Self) -> bool {
        let is_in = |wording: &Self, word: u32| wording.words.binary_search_by_key(&word, |(word, _)| *word).is_ok();
        let tells_apart =
            |one: &Self, other: &Self| one.words.iter().any(|(word, is_telling)| *is_telling && !is_in(other, *word));
        let shared = self.words.iter().filter(|(word, _)| is_in(other, *word)).count();
        let all = self.words.len() + other.words.len() - shared;
        shared > 0 && shared * 100 >= all * LEAST_PERCENT && !tells_apart(self, other) && !tells_apart(other, self)
    }
}

/// Each description that is like an earlier one, with that one, by their places.
pub fn pairs<'a>(wordings: impl Iterator<Item = Option<&'a Wording>>) -> Vec<(usize, usize)> {
    let mut buckets: HashMap<u64, Vec<(usize, &Wording)>> = HashMap::default();
    let mut pairs = Vec::new();
    for (index, wording) in wordings.enumerate().filter_map(|(index, wording)| Some((index, wording?))) {
        let rivals = wording
            .bands
            .iter()
            .filter_map(|band| buckets.get(band))
            .flat_map(|bucket| bucket.iter().rev().take(RIVALS));
        match rivals.filter(|(_, rival)| wording.is_like(rival)).map(|(other, _)| *other).min() {
            Some(other) => pairs.push((index, other)),
            None => wording.bands.iter().for_each(|band| buckets.entry(*band).or_default().push((index, wording))),
        }
    }
    pairs
}

/// FNV-1a over the word in lower case, less a plural's `s`. The same on every machine, so that findings are.
fn hash(word: &str) -> u32 {
    let lower = if word.is_ascii() { Cow::Borrowed(word) } else { Cow::Owned(word.to_lowercase()) };
    let stem = lower.strip_suffix('s').unwrap_or(&lower);
    let row = SYNONYMS.iter().find(|row| row.iter().any(|synonym| synonym.eq_ignore_ascii_case(stem)));
    let bytes = row.map_or(stem, |row| row[0]).bytes().map(|byte| byte.to_ascii_lowercase());
    bytes.fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn mix(value: u64) -> u64 {
    let spread = value.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ (spread >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alike(skills: [(&str, &str); 2]) -> bool {
        let wordings = skills.map(|(name, description)| Wording::of(name, &[description]));
        pairs(wordings.iter().map(Some)) == [(1, 0)]
    }

    #[test]
    fn a_reworded_description_is_alike_and_a_filled_template_is_not() {
        let template = |app| {
            format!(
                "Sends messages, reads threads and searches old conversations in {app}. Use when the user asks to post, reply, find or summarise team chat."
            )
        };
        assert!(alike([("chat", &template("Slack")), ("team-chat", &template("Slack").replace("asks", "wants"))]));
        assert!(!alike([("chat", &template("Slack")), ("team-chat", &template("Discord"))]));
        assert!(alike([
            ("a", "週報を作成します。週報を頼まれたときに使う。"),
            ("b", "週報を作成します。週報を頼まれたときに使用。")
        ]));
    }
}
