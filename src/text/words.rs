//! Helpers that build the parts of a message: numbers, lists, quotes and escapes.

use std::borrow::Cow;
use std::fmt::Write;

use super::secrets;

/// `12,345`.
pub fn number(value: usize) -> String {
    let digits = value.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 skill`, `2 skills`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// Formats a size in decimal units, which is how hosts state their upload limits.
pub fn size(bytes: u64) -> String {
    match bytes {
        0..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

/// `a, b and c`; a long list ends in `and 4 more`.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    const MAX: usize = 10;
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > MAX {
        let more = items.split_off(MAX - 1).len();
        items.push(format!("{} more", number(more)));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The first `max_chars` characters of `text`.
pub fn head(text: &str, max_chars: usize) -> &str {
    if text.len() <= max_chars {
        return text;
    }
    text.char_indices().nth(max_chars).map_or(text, |(at, _)| &text[..at])
}

/// Quotes a user's text for a message: in backticks, on one line, shortened, and with secrets masked.
pub fn quote(text: &str) -> String {
    const MAX: usize = 120;
    // Secrets are masked first, because the cut could leave one too short to be recognised.
    let text = secrets::redact(head(text, MAX * 4));
    let shown = head(&text, MAX);
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    let shown: Cow<str> =
        if shown.contains('\n') { shown.replace("\r\n", " ").replace('\n', " ").into() } else { shown.into() };
    ["`", &shown, ellipsis, "`"].concat()
}

/// Replaces each run of whitespace with one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Characters that have no shape, and can hide or reorder text.
pub fn is_invisible(character: char) -> bool {
    shapes_text(character)
        || matches!(
            character,
            '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}'
        )
}

/// The invisible characters that emoji and some languages need: joiners, direction marks and variation selectors.
fn shapes_text(character: char) -> bool {
    matches!(character, '\u{200c}'..='\u{200f}') || is_variation_selector(character)
}

pub fn is_variation_selector(character: char) -> bool {
    matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// Characters that a terminal acts on, or that reorder or hide the text around them.
pub fn is_unprintable(character: char) -> bool {
    let ends_line = matches!(character, '\u{2028}' | '\u{2029}');
    character.is_control() || ends_line || (is_invisible(character) && !shapes_text(character))
}

/// Masks secrets and escapes control characters. Code that prints uses `SafeText` instead.
pub fn printable(text: &str) -> String {
    escape(&secrets::redact(text), |_| false).into_owned()
}

/// Escapes unprintable characters, except those for which `keep` is true.
pub fn escape(text: &str, keep: fn(char) -> bool) -> Cow<'_, str> {
    let needs_escape = |character: char| is_unprintable(character) && !keep(character);
    let is_plain = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(needs_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if needs_escape(character) {
            let _ = write!(escaped, "{}", character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

/// The known word that `typed` most likely misspells, ignoring case and separators.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    fn normalize(word: &str) -> impl Iterator<Item = char> {
        word.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).map(|c| c.to_ascii_lowercase())
    }
    let typed: String = normalize(head(typed, 100)).collect();
    let length = typed.chars().count();
    let max_distance = match typed.len() {
        0..4 => 0,
        4..10 => 1,
        _ => 2,
    };
    let candidates = known.into_iter().filter(|word| word.len() + max_distance >= length);
    let distances = candidates.map(|word| (strsim::osa_distance(&typed, &normalize(word).collect::<String>()), word));
    distances.filter(|(distance, _)| *distance <= max_distance).min().map(|(_, word)| word)
}

/// Numbered names differ by their digits: `step-3` is not a misspelling of `step-2`.
pub fn have_same_digits(a: &str, b: &str) -> bool {
    a.bytes().filter(u8::is_ascii_digit).eq(b.bytes().filter(u8::is_ascii_digit))
}

/// `U+001B`. Baseline subjects contain this form.
pub fn code_point(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}

/// The message of a serde_json or serde_yaml error, without the line and column at its end.
pub fn without_position(error: &impl std::error::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
}

/// From the first `<` of `text` to the next `>`.
pub fn in_angle_brackets(text: &str) -> Option<&str> {
    let start = text.find('<')?;
    text[start..].find('>').map(|end| &text[start..=start + end])
}

/// Whether `text` has a word that starts with `start`. Chinese, Japanese and Korean words need no space before them.
pub fn starts_a_word(start: &str, text: &str) -> bool {
    let is_spaced = |c: char| c.is_alphanumeric() && c < '\u{3000}';
    text.match_indices(start).any(|(at, _)| !start.starts_with(is_spaced) || !text[..at].ends_with(is_spaced))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_lists_read_as_english() {
        assert_eq!(counted(1_234_567, "token"), "1,234,567 tokens");
        assert_eq!(list(["a", "b", "c"]), "a, b and c");
        assert_eq!(list(["a"; 12]), "a, a, a, a, a, a, a, a, a and 3 more");
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(printable("a\u{1b}[2J\n\u{202e}"), "a\\u{1b}[2J\\n\\u{202e}");
    }

    #[test]
    fn near_words_ignore_case_and_separators() {
        assert_eq!(nearest("allowedTools", ["allowed-tools", "name"]), Some("allowed-tools"));
        assert_eq!(nearest("tags", ["paths", "name"]), None);
    }
}
