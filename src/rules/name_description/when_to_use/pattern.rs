//! One line of a cue file: its notation, and matching it at one position in a text.

use std::ops::Range;

use super::text::{is_word_char, skip_space, split_token};

/// One alternative of a step: `word`, `stem*` or `*ending`.
#[derive(Clone, Copy)]
pub struct Word {
    pub spelling: &'static str,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    Whole,
    /// Punctuation or CJK text, which anything may follow.
    Fragment,
    Stem,
    Ending,
}

impl Word {
    fn parse(source: &'static str) -> Self {
        let (spelling, shape) = match (source.strip_prefix('*'), source.strip_suffix('*')) {
            (Some(ending), _) => (ending, Shape::Ending),
            (_, Some(stem)) => (stem, Shape::Stem),
            _ if source.ends_with(is_word_char) => (source, Shape::Whole),
            _ => (source, Shape::Fragment),
        };
        Self { spelling, shape }
    }

    /// What is left of `text` after this word, if it starts with it.
    pub fn strip_from(self, text: &str) -> Option<&str> {
        let text = if self.spelling.starts_with('_') { text } else { skip_space(text) };
        match self.shape {
            Shape::Whole => self.strip_spelling(text).filter(|rest| !rest.starts_with(is_word_char)),
            Shape::Fragment => self.strip_spelling(text),
            Shape::Stem => self.strip_spelling(text).map(|rest| rest.trim_start_matches(is_word_char)),
            Shape::Ending => split_token(text).filter(|(word, _)| word.ends_with(self.spelling)).map(|(_, rest)| rest),
        }
    }

    fn strip_spelling(self, text: &str) -> Option<&str> {
        let (head, rest) = text.split_at_checked(self.spelling.len())?;
        let is_same = |(wanted, found)| wanted == found || (wanted == b'_' && found == b' ');
        self.spelling.bytes().zip(head.bytes()).all(is_same).then_some(rest)
    }
}

/// The words of one cue file. Steps refer to them by range, so a named list is stored once.
pub struct Vocabulary {
    words: Vec<Word>,
    lists: Vec<(&'static str, Range<usize>)>,
}

impl Vocabulary {
    pub fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), lists: Vec::new() }
    }

    /// Defines `@name`, or extends the list that the line before defined.
    pub fn define(&mut self, name: &'static str, words: &'static str) {
        let added = self.add(words.split_ascii_whitespace());
        match self.lists.last_mut() {
            Some((last, range)) if *last == name => range.end = added.end,
            _ => self.lists.push((name, added)),
        }
    }

    fn choices(&mut self, source: &'static str) -> Option<Range<usize>> {
        if source.starts_with('@') { self.list(source) } else { Some(self.add(source.split(['|']))) }
    }

    fn list(&self, name: &str) -> Option<Range<usize>> {
        self.lists.iter().find(|(known, _)| *known == name).map(|(_, range)| range.clone())
    }

    fn add(&mut self, words: impl Iterator<Item = &'static str>) -> Range<usize> {
        let start = self.words.len();
        self.words.extend(words.map(Word::parse));
        start..self.words.len()
    }

    fn get(&self, range: &Range<usize>) -> &[Word] {
        self.words.get(range.clone()).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
enum Anchor {
    Anywhere,
    Sentence,
    Clause,
}

enum Step {
    OneOf(Range<usize>),
    Optional(Range<usize>),
    NoneOf(Range<usize>),
    /// Up to this many tokens of the same sentence.
    Gap(usize),
}

pub struct Pattern {
    anchor: Anchor,
    first: Range<usize>,
    steps: Vec<Step>,
}

impl Pattern {
    /// Gives `None` for a malformed line.
    pub fn parse(line: &'static str, vocabulary: &mut Vocabulary) -> Option<Self> {
        let (anchor, line) = match line.split_once(' ') {
            Some(("^", rest)) => (Anchor::Sentence, rest),
            Some(("^,", rest)) => (Anchor::Clause, rest),
            _ => (Anchor::Anywhere, line),
        };
        let mut parts = line.split_ascii_whitespace();
        // Patterns are looked up by the letters they start with.
        let first = vocabulary.choices(parts.next().filter(|part| !part.starts_with(['(', '!', '~', '*']))?)?;
        let steps = parts.map(|part| parse_step(part, vocabulary)).collect::<Option<_>>()?;
        Some(Self { anchor, first, steps })
    }

    pub fn first_words<'v>(&self, vocabulary: &'v Vocabulary) -> &'v [Word] {
        vocabulary.get(&self.first)
    }

    /// Matches all but the first word, given the text on either side of it, and returns the text after the match.
    pub fn match_around<'t>(&self, before: &str, after: &'t str, vocabulary: &Vocabulary) -> Option<&'t str> {
        let previous = || before.trim_end_matches(' ').chars().next_back().unwrap_or('.');
        let is_anchored = match self.anchor {
            Anchor::Anywhere => true,
            Anchor::Sentence => matches!(previous(), '.' | ':'),
            Anchor::Clause => matches!(previous(), '.' | ':' | ','),
        };
        if is_anchored { match_steps(&self.steps, after, vocabulary) } else { None }
    }
}

fn parse_step(part: &'static str, vocabulary: &mut Vocabulary) -> Option<Step> {
    Some(if let Some(count) = part.strip_prefix('~') {
        Step::Gap(count.parse().ok()?)
    } else if let Some(choices) = part.strip_prefix('!') {
        Step::NoneOf(vocabulary.choices(choices)?)
    } else if let Some(choices) = part.strip_prefix('(') {
        Step::Optional(vocabulary.choices(choices.strip_suffix(')')?)?)
    } else {
        Step::OneOf(vocabulary.choices(part)?)
    })
}

fn match_steps<'t>(steps: &[Step], text: &'t str, vocabulary: &Vocabulary) -> Option<&'t str> {
    let Some((step, later)) = steps.split_first() else { return Some(text) };
    let finish = |rest| match_steps(later, rest, vocabulary);
    let after = |choices| vocabulary.get(choices).iter().filter_map(|word| word.strip_from(text));
    match step {
        Step::OneOf(choices) => after(choices).find_map(finish),
        Step::Optional(choices) => after(choices).find_map(finish).or_else(|| finish(text)),
        Step::NoneOf(choices) => {
            if after(choices).next().is_none() {
                finish(text)
            } else {
                None
            }
        }
        Step::Gap(max_tokens) => {
            std::iter::successors(Some(text), |rest| skip_within_sentence(rest)).take(max_tokens + 1).find_map(finish)
        }
    }
}

fn skip_within_sentence(text: &str) -> Option<&str> {
    split_token(skip_space(text)).filter(|(token, _)| *token != ".").map(|(_, rest)| rest)
}
