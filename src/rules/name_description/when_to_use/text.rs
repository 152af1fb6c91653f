//! Reduces a description to the plain form that cues are written in.
//!
//! That form is lower case with single spaces. `.` ends a sentence, `,` or `:` a clause, and `{` and `}` enclose a
//! quotation. Of other punctuation, only `?`, `/` and the apostrophe are kept.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// A quotation mark that is not closed within this many characters does not start a quotation.
const MAX_QUOTATION: usize = 120;
/// The full stop after one of these does not end a sentence.
const ABBREVIATIONS: [&str; 14] =
    [" e g", " i e", " vs", " z", " z b", " abs", " nr", " bzw", " ggf", " inkl", " vgl", " ex", " ej", " т"];

/// A description in plain form.
pub struct Text {
    plain: String,
}

impl Text {
    pub fn new(description: &str) -> Self {
        let source = composed(description);
        let mut text = Self { plain: String::with_capacity(source.len() + 2) };
        let mut closing_quote = None;
        let mut previous = ' ';
        for (at, current) in source.char_indices() {
            let rest = || &source[at + current.len_utf8()..];
            if current.is_ascii_alphanumeric() {
                text.plain.push(current.to_ascii_lowercase());
            } else if current == ' ' {
                text.push_space();
            } else if is_unspaced(current) {
                text.plain.push(current);
            } else if current.is_alphanumeric() {
                text.plain.extend(current.to_lowercase());
            } else if closing_quote == Some(at) {
                text.push_symbol('}');
                closing_quote = None;
            } else if closing_quote.is_none()
                && let Some(length) = quotation(previous, current, rest())
            {
                text.plain.push('{');
                closing_quote = Some(at + current.len_utf8() + length);
            } else {
                text.push_punctuation(previous, current, rest(), closing_quote.is_some());
            }
            previous = current;
        }
        text.push_symbol('.');
        text
    }

    pub fn with_umlauts_spelled_out(&self) -> Self {
        Self { plain: spell_out_umlauts(&self.plain) }
    }

    pub fn as_str(&self) -> &str {
        &self.plain
    }

    /// Each word, punctuation mark and CJK character, with its offset.
    pub fn tokens(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut rest = self.as_str();
        std::iter::from_fn(move || {
            rest = skip_space(rest);
            let at = self.plain.len() - rest.len();
            let (token, after) = split_token(rest)?;
            rest = after;
            Some((at, token))
        })
    }

    fn push_punctuation(&mut self, previous: char, current: char, rest: &str, quoted: bool) {
        let next = rest.chars().next().unwrap_or(' ');
        match current {
            '?' | '？' if quoted => self.push_symbol('?'),
            '?' | '？' => {
                self.push_symbol('?');
                self.push_symbol('.');
            }
            '\'' | '’' if is_word_char(previous) => self.plain.push('\''),
            '/' => self.plain.push('/'),
            _ if quoted => self.push_space(),
            '.' if is_word_char(next) && !starts_capitalised_word(rest) => self.push_space(),
            '.' if ABBREVIATIONS.iter().any(|short| self.plain.ends_with(short)) => self.push_space(),
            '.' | '!' | ';' | '。' | '！' | '；' | '|' | '•' => self.push_symbol('.'),
            '\n' if starts_new_item(rest) => self.push_symbol('.'),
            ':' | '：' => self.push_symbol(':'),
            '-' if previous.is_alphanumeric() && next != '-' => self.push_space(),
            ',' | '，' | '、' | '(' | ')' | '（' | '）' | '[' | ']' | '【' | '】' | '-' | '–' | '—' => {
                self.push_symbol(',')
            }
            _ => self.push_space(),
        }
    }

    fn push_space(&mut self) {
        if !self.plain.is_empty() && !self.plain.ends_with(' ') {
            self.plain.push(' ');
        }
    }

    /// Of several separators in a row only the strongest is kept, so that cues need not list the mixtures.
    fn push_symbol(&mut self, symbol: char) {
        if self.plain.ends_with(' ') {
            self.plain.pop();
        }
        let is_separator = matches!(symbol, '.' | ',' | ':');
        if is_separator && self.plain.ends_with(',') {
            self.plain.pop();
        }
        if !is_separator || !(self.plain.is_empty() || self.plain.ends_with(['.', ':'])) {
            self.plain.push(symbol);
        }
    }
}

/// Composes accents and Hangul, and narrows full-width letters. Few descriptions need it, and it is slow.
fn composed(text: &str) -> Cow<'_, str> {
    let needs_composing =
        |c| matches!(c, '\u{300}'..='\u{36f}' | '\u{1100}'..='\u{11ff}' | '\u{3099}' | '\u{309a}' | 'Ａ'..='ｚ');
    if !text.is_ascii() && text.chars().any(needs_composing) {
        Cow::Owned(text.nfkc().collect())
    } else {
        Cow::Borrowed(text)
    }
}

/// German is also written with ae, oe, ue and ss. Word lists use only that spelling.
pub fn spell_out_umlauts(text: &str) -> String {
    text.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue").replace('ß', "ss")
}

/// The length of the quotation that `symbol` opens, if it opens one.
fn quotation(previous: char, symbol: char, rest: &str) -> Option<usize> {
    let closers: &[char] = match symbol {
        '"' | '“' | '”' | '„' => &['"', '”', '“'],
        '\'' | '‘' | '‚' if !is_word_char(previous) => &['\'', '’', '‘'],
        '«' => &['»'],
        '»' => &['«'],
        '「' => &['」'],
        '『' => &['』'],
        _ => return None,
    };
    let is_apostrophe =
        |at: usize, c: char| matches!(c, '\'' | '’') && rest[at + c.len_utf8()..].starts_with(is_word_char);
    let mut nearby = rest.char_indices().take(MAX_QUOTATION);
    nearby.find(|&(at, c)| closers.contains(&c) && !is_apostrophe(at, c)).map(|(at, _)| at)
}

/// Distinguishes "files.Use when" from "Node.js" and ".NET".
fn starts_capitalised_word(text: &str) -> bool {
    let mut chars = text.chars();
    chars.next().is_some_and(char::is_uppercase) && chars.next().is_some_and(char::is_lowercase)
}

/// Distinguishes a line that starts something new from one that was only wrapped.
fn starts_new_item(line: &str) -> bool {
    line.trim_start_matches(' ').starts_with(|c: char| c.is_uppercase() || matches!(c, '\n' | '\r' | '*' | '#'))
}

/// Kana, Han and Hangul: cues in these scripts match inside a run of letters.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}')
}

#[inline]
pub fn is_word_char(c: char) -> bool {
    !is_unspaced(c) && c.is_alphanumeric()
}

pub fn skip_space(text: &str) -> &str {
    text.strip_prefix(' ').unwrap_or(text)
}

/// Splits off the first word, punctuation mark or CJK character.
#[inline]
pub fn split_token(text: &str) -> Option<(&str, &str)> {
    let first = text.chars().next()?;
    let length =
        if is_word_char(first) { text.find(|c| !is_word_char(c)).unwrap_or(text.len()) } else { first.len_utf8() };
    text.split_at_checked(length)
}
