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

/// A YAML number, as JavaScript prints it.
pub fn number(text: &str) -> String {
    let in_radix = |prefix, radix| Some(u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok()?.to_string());
    match text.to_ascii_lowercase().trim_start_matches('+') {
        ".inf" => "Infinity".to_owned(),
        "-.inf" => "-Infinity".to_owned(),
        ".nan" => "NaN".to_owned(),
        _ => in_radix("0x", 16)
            .or_else(|| in_radix("0o", 8))
            .or_else(|| text.parse::<f64>().ok().map(|number| number.to_string()))
            .unwrap_or_else(|| text.to_owned()),
    }
}
