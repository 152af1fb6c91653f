//! Keeps a skill's text from acting as a command in a CI log, as a link in Markdown, or as syntax in a URI.
//!
//! The GitHub Actions runner obeys `::name::` at the start of a line, after any whitespace, and `##[name]` anywhere.

use std::borrow::Cow;
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;

use crate::text::constant_regex;

// The runner uses .NET's culture-sensitive comparison, which skips combining and format characters. So do these
// patterns.
static LINE_START: LazyLock<Regex> =
    LazyLock::new(|| constant_regex(r"(?m)^([[\s\p{Cf}\p{M}]--\n]*):([^\x00-\x7f]*:.*:)"));
static BRACKET: LazyLock<Regex> = LazyLock::new(|| constant_regex(r"(#[^\x00-\x7f]*#[^\x00-\x7f]*)\["));

/// Inserts a backslash wherever the runner would see a command.
pub fn escape_commands(text: &str) -> Cow<'_, str> {
    let text = replace(text.into(), b'#', &BRACKET, r"${1}\[");
    replace(text, b':', &LINE_START, r"${1}\:${2}")
}

/// Escapes JSON so that its values stay the same and the runner sees no command. No line of JSON starts with a colon.
pub fn escape_commands_in_json(json: String) -> String {
    replace(json.into(), b'#', &BRACKET, r"${1}\u005b").into_owned()
}

/// Most output never has `symbol` twice in a row, and then `pattern` is not compiled.
fn replace<'a>(text: Cow<'a, str>, symbol: u8, pattern: &LazyLock<Regex>, with: &str) -> Cow<'a, str> {
    let is_doubled = |at: usize| text.as_bytes()[at + 1..].iter().find(|byte| byte.is_ascii()) == Some(&symbol);
    if !memchr::memchr_iter(symbol, text.as_bytes()).any(is_doubled) {
        return text;
    }
    pattern.replace_all(&text, with).into_owned().into()
}

/// Percent-encodes all but the slashes and the characters that RFC 3986 calls unreserved.
pub fn encode_path(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(path, ESCAPED).to_string()
}

/// `text` with its square brackets escaped, so that neither SARIF nor Markdown sees a link or an image in it.
pub fn without_links(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut backslashes = 0;
    for character in text.chars() {
        if matches!(character, '[' | ']') {
            // Backslashes before a bracket are doubled, or one of them would cancel the one that we add.
            escaped.extend(std::iter::repeat_n('\\', backslashes + 1));
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_escaped_and_other_text_is_unchanged() {
        assert_eq!(escape_commands("a\n \u{a0}::error::b ###[group]"), "a\n \u{a0}\\::error::b ###\\[group]");
        assert_eq!(escape_commands("#\u{ad}#[group]"), "#\u{ad}#\\[group]");
        let harmless = "std::io::stdin\n::before\n## [1.0]\n#[test]\n제목::a::b";
        assert_eq!(escape_commands(harmless), harmless);
    }
}
