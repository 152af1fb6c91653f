//! How JavaScript sees text, where that differs from Rust.

pub fn is_whitespace(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_whitespace)
}

/// The number of characters at the start of `text` that fit in `limit` UTF-16 units.
pub fn chars_within(text: &str, limit: usize) -> usize {
    let ends = text.chars().scan(0, |units, character| {
        *units += character.len_utf16();
        Some(*units)
    });
    ends.take_while(|units| *units <= limit).count()
}
