//! The supported languages, and telling which of them a text is written in.

use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;

use super::cue_set::CueSet;
use super::text::{Text, is_word_char};

pub struct Language {
    /// Names its lines in `markers.txt`.
    pub code: &'static str,
    pub source: &'static str,
    cues: OnceLock<CueSet>,
}

impl Language {
    const fn new(code: &'static str, source: &'static str) -> Self {
        Self { code, source, cues: OnceLock::new() }
    }

    pub fn states_trigger(&self, text: &Text) -> bool {
        let cues = self.cues.get_or_init(|| CueSet::parse(self.source).0);
        if self.code == "de" {
            cues.states_trigger(&text.with_umlauts_spelled_out())
        } else {
            cues.states_trigger(text)
        }
    }
}

pub static LANGUAGES: [Language; 9] = [
    Language::new("en", include_str!("cues/en.txt")),
    Language::new("ko", include_str!("cues/ko.txt")),
    Language::new("ja", include_str!("cues/ja.txt")),
    Language::new("zh", include_str!("cues/zh.txt")),
    Language::new("ru", include_str!("cues/ru.txt")),
    Language::new("es", include_str!("cues/es.txt")),
    Language::new("pt", include_str!("cues/pt.txt")),
    Language::new("fr", include_str!("cues/fr.txt")),
    Language::new("de", include_str!("cues/de.txt")),
];
pub static ENGLISH: &Language = &LANGUAGES[0];

/// One bit for each of [`LANGUAGES`], in order.
type LanguageSet = u16;
const EN: LanguageSet = 1;
const KO: LanguageSet = 1 << 1;
const JA: LanguageSet = 1 << 2;
const ZH: LanguageSet = 1 << 3;
const RU: LanguageSet = 1 << 4;
const UNSUPPORTED: LanguageSet = 1 << 15;

/// The accented letters of Spanish, Portuguese, French and German.
const KNOWN_ACCENTS: &str = "áàâãäçéèêëíîïñóôõöúùûüÿßœºªµ";

/// Common words and word endings that identify a language.
struct Markers {
    words: HashMap<&'static str, LanguageSet>,
    endings: Vec<(&'static str, LanguageSet)>,
}

static MARKERS: LazyLock<Markers> = LazyLock::new(|| {
    let mut markers =
        Markers { words: HashMap::with_capacity_and_hasher(800, Default::default()), endings: Vec::new() };
    let lines = include_str!("markers.txt").lines().filter(|line| !line.starts_with('#'));
    for (code, words) in lines.filter_map(|line| line.split_once(':')) {
        let set = LANGUAGES.iter().position(|language| language.code == code).map_or(UNSUPPORTED, |index| 1 << index);
        for word in words.split_ascii_whitespace() {
            match word.strip_prefix('*') {
                Some(ending) => markers.endings.push((ending, set)),
                None => *markers.words.entry(word).or_default() |= set,
            }
        }
    }
    markers
});

/// A count of the tokens that identify their language.
#[derive(Default)]
pub struct LanguageCounts {
    seen: LanguageSet,
    supported: usize,
    unsupported: usize,
    /// Tokens in supported scripts besides Latin and Cyrillic.
    cjk: usize,
    /// Words that identify no language.
    unmarked: usize,
    /// Those of the unmarked words that have a non-ASCII letter, or an ending that is rare in English.
    unmarked_foreign: usize,
    /// Cyrillic words, which count as Russian unless a marker says otherwise.
    cyrillic: usize,
}

impl LanguageCounts {
    pub fn new(text: &Text) -> Self {
        let mut counts = Self::default();
        for (_, token) in text.tokens() {
            match token.chars().next() {
                Some('\u{ac00}'..='\u{d7a3}') => counts.count_cjk(KO),
                Some('\u{3041}'..='\u{30fa}') => counts.count_cjk(JA),
                Some('\u{3400}'..='\u{9fff}') => counts.count_cjk(ZH),
                Some('\u{30fb}'..='\u{30ff}') => {}
                Some(first) if is_word_char(first) && first.is_alphabetic() => counts.count_word(token),
                _ => {}
            }
        }
        counts
    }

    fn count_cjk(&mut self, language: LanguageSet) {
        self.seen |= language;
        self.cjk += 1;
    }

    fn count_word(&mut self, word: &str) {
        let set = languages_of(word);
        self.seen |= set;
        if set == UNSUPPORTED {
            self.unsupported += 1;
        } else if set & UNSUPPORTED != 0 {
            // Shared with an unsupported language, so it proves nothing.
        } else if set != 0 {
            self.supported += 1;
        } else if word.starts_with(is_russian_letter) {
            self.seen |= RU;
            self.cyrillic += 1;
        } else if word.len() > 3 {
            self.unmarked += 1;
            self.unmarked_foreign += usize::from(!word.is_ascii() || word.ends_with(['a', 'i', 'o', 'u']));
        }
    }

    pub fn languages_besides_english(&self) -> impl Iterator<Item = &'static Language> {
        // Han characters among kana are Japanese. Alone they may be either language.
        let seen = match (self.seen & JA != 0, self.seen & ZH != 0) {
            (true, _) => self.seen & !ZH,
            (false, true) => self.seen | JA,
            (false, false) => self.seen,
        };
        let is_seen = move |index: usize| (seen & !EN) >> index & 1 != 0;
        LANGUAGES.iter().enumerate().filter(move |(index, _)| is_seen(*index)).map(|(_, language)| language)
    }

    /// If so, cues must not be tried: Italian would match Spanish cues, and Ukrainian would match Russian ones.
    pub fn is_mostly_unsupported(&self) -> bool {
        self.unsupported > self.supported + self.cjk
    }

    /// Whether enough is in another language that the trigger could be stated there.
    pub fn is_partly_unsupported(&self) -> bool {
        let known = self.supported + self.cjk + self.cyrillic;
        // A short title often has no marker at all, and counts as English unless its words look foreign.
        let is_unrecognised = known == 0 && (self.unmarked >= 14 || self.unmarked_foreign * 2 > self.unmarked.max(2));
        is_unrecognised || self.unsupported >= 3 || self.unsupported * 2 > known
    }
}

/// The code of the language that most of a long text is in; English if that is none of [`LANGUAGES`].
pub fn main_language(prose: &str) -> &'static str {
    let mut votes = [0_usize; LanguageSet::BITS as usize];
    for (_, token) in Text::new(prose).tokens() {
        // Only about one word in three is a marker, and a word is about two characters of an unspaced script.
        let (set, weight) = match token.chars().next() {
            Some('\u{ac00}'..='\u{d7a3}') => (KO, token.chars().count()),
            // Han characters vote for Chinese, so kana must outweigh them.
            Some('\u{3041}'..='\u{30fa}') => (JA, 4),
            Some('\u{3400}'..='\u{9fff}') => (ZH, 1),
            Some(first) => match languages_of(token) {
                0 if is_russian_letter(first) => (RU, 2),
                _ if !first.is_alphabetic() => continue,
                set => (set, 6),
            },
            None => continue,
        };
        votes.iter_mut().enumerate().filter(|(index, _)| set >> index & 1 != 0).for_each(|(_, count)| *count += weight);
    }
    let winner = (0..votes.len()).rev().max_by_key(|index| votes[*index]);
    winner.and_then(|index| LANGUAGES.get(index)).unwrap_or(ENGLISH).code
}

fn languages_of(word: &str) -> LanguageSet {
    let is_known = |c: char| c.is_ascii() || is_russian_letter(c) || KNOWN_ACCENTS.contains(c) || c.is_numeric();
    if !word.is_ascii() && !word.chars().all(is_known) {
        // A lone Greek letter is a symbol.
        let is_symbol =
            word.chars().filter(|c| !c.is_ascii()).count() == 1 && word.contains(|c| ('α'..='ω').contains(&c));
        return if is_symbol { 0 } else { UNSUPPORTED };
    }
    let last = word.as_bytes().last();
    let has_ending =
        |ending: &str| ending.as_bytes().last() == last && word.len() > ending.len() + 1 && word.ends_with(ending);
    let by_ending =
        || MARKERS.endings.iter().filter(|(ending, _)| has_ending(ending)).fold(0, |all, (_, set)| all | set);
    MARKERS.words.get(word).copied().unwrap_or_else(by_ending)
}

fn is_russian_letter(c: char) -> bool {
    matches!(c, 'а'..='я' | 'ё')
}
