//! Ranks skills for a request by the words that they share, with BM25. No model is used.

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

/// BM25's usual constants: how fast repeats stop counting, and how much a long text is held back.
const K1: f64 = 1.2;
const B: f64 = 0.75;
/// A name is the shortest statement of what a skill is about, so its words count this many times.
const NAME_WEIGHT: usize = 2;

pub struct SearchIndex {
    /// For each term, the skills that have it, and how often.
    postings: HashMap<String, Vec<(usize, f64)>>,
    /// The number of terms of each skill.
    lengths: Vec<f64>,
}

impl SearchIndex {
    /// Takes the name and description of each skill.
    pub fn new<'a>(skills: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut index = Self { postings: HashMap::default(), lengths: Vec::new() };
        for (skill, (name, description)) in skills.into_iter().enumerate() {
            let in_name = std::iter::repeat_n(split(name), NAME_WEIGHT).flatten();
            let terms: Vec<String> = in_name.chain(split(description)).collect();
            index.lengths.push(terms.len() as f64);
            for term in terms {
                let postings = index.postings.entry(term).or_default();
                match postings.last_mut() {
                    Some((last, count)) if *last == skill => *count += 1.0,
                    _ => postings.push((skill, 1.0)),
                }
            }
        }
        index
    }

    /// The index and score of each skill that shares a term with the request, best first.
    pub fn rank(&self, request: &str) -> Vec<(usize, f64)> {
        let skills = self.lengths.len() as f64;
        let mean_length = self.lengths.iter().sum::<f64>() / skills;
        let mut scores = vec![0.0; self.lengths.len()];
        for postings in split(request).iter().filter_map(|term| self.postings.get(term)) {
            let with_term = postings.len() as f64;
            let rarity = ((skills - with_term + 0.5) / (with_term + 0.5)).ln_1p();
            for (skill, count) in postings {
                let damping = K1 * (1.0 - B + B * self.lengths[*skill] / mean_length);
                scores[*skill] += rarity * count * (K1 + 1.0) / (count + damping);
            }
        }
        let mut ranking: Vec<(usize, f64)> = scores.into_iter().enumerate().filter(|(_, score)| *score > 0.0).collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranking
    }
}

/// English words that carry grammar and no topic.
const STOP_WORDS: &str = "a about after all also am an and any are as at be because been before being both but by can \
    could d did do does doing each for from had has have having he her here him his how i if in into is it its just ll m \
    me more most my no nor not now of on once only or other our out over own please re s same she should so some such t \
    than that the their them then there these they this those through to too under until up us ve very was we were what \
    when where which while who whom why will with would you your";

pub fn split(text: &str) -> Vec<String> {
    // This also gives full-width Latin letters their usual form.
    let text = text.nfkc().collect::<String>().to_lowercase();
    let mut terms = Vec::new();
    for word in text.split(|c: char| !c.is_alphanumeric()) {
        let characters: Vec<char> = word.chars().collect();
        for run in characters.chunk_by(|a, b| is_cjk(*a) == is_cjk(*b)) {
            // These scripts put no space between words, or between a word and its particles.
            if run.len() > 1 && is_cjk(run[0]) {
                terms.extend(run.windows(2).map(String::from_iter));
            } else {
                terms.extend(stem(&String::from_iter(run)));
            }
        }
    }
    terms
}

/// `None` for a stop word.
fn stem(word: &str) -> Option<String> {
    if STOP_WORDS.split(' ').any(|stop_word| stop_word == word) {
        return None;
    }
    let is_cyrillic = word.starts_with(|c| matches!(c, 'а'..='я' | 'ё'));
    let algorithm = if is_cyrillic { Algorithm::Russian } else { Algorithm::English };
    Some(Stemmer::create(algorithm).stem(word).into_owned())
}

fn is_cjk(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{323af}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_skill_that_shares_rare_words_is_first_in_any_script() {
        let index = SearchIndex::new([
            ("forms", "Fills in PDF forms. Use when the user has a file."),
            ("translate", "Translates documents. Use when the user has a file."),
            ("weekly", "週報を作成します。"),
            ("spelling", "한국어 맞춤법 검사"),
            ("reports", "Создаёт отчёты по продажам"),
        ]);
        let first = |request| index.rank(request).first().map(|(skill, _)| *skill);
        let requests = [
            "filling a form", "translating my file", "今週の週報をお願い", "맞춤법을 봐줘", "нужен отчёт",
            "what is it?",
        ];
        assert_eq!(requests.map(first), [Some(0), Some(1), Some(2), Some(3), Some(4), None]);
        assert!(SearchIndex::new([]).rank("forms").is_empty());
    }
}
