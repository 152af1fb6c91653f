//! Cuts text into the terms that search compares.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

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
