//! Keeps a skill's text from acting as a command in a CI log.
//!
//! The GitHub Actions runner obeys `::name::` at the start of a line, after any blanks, and `##[name]` anywhere.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

// The runner compares by culture, which passes over marks and format characters; so these do too.
static LINE_START: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?m)^([[\s\p{Cf}\p{M}]--\n]*):([^\x00-\x7f]*:.*:)").ok());
static BRACKET: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(#[^\x00-\x7f]*#[^\x00-\x7f]*)\[").ok());

/// `text` with a backslash in each place where the runner would see a command.
pub fn inert(text: &str) -> Cow<'_, str> {
    let text = replace(text.into(), b'#', &BRACKET, r"${1}\[");
    replace(text, b':', &LINE_START, r"${1}\:${2}")
}

/// The same values, written so that the runner sees no command. No line of JSON starts with a colon.
pub fn inert_json(json: String) -> String {
    replace(json.into(), b'#', &BRACKET, r"${1}\u005b").into_owned()
}

/// Most output has no `mark` twice in a row, and is spared the building of `pattern`.
fn replace<'a>(text: Cow<'a, str>, mark: u8, pattern: &LazyLock<Option<Regex>>, with: &str) -> Cow<'a, str> {
    let is_doubled = |at: usize| text.as_bytes()[at + 1..].iter().find(|byte| byte.is_ascii()) == Some(&mark);
    match memchr::memchr_iter(mark, text.as_bytes()).any(is_doubled).then(|| pattern.as_ref()).flatten() {
        Some(pattern) => pattern.replace_all(&text, with).into_owned().into(),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_broken_and_other_text_is_left() {
        assert_eq!(inert("a\n \u{a0}::error::b ###[group]"), "a\n \u{a0}\\::error::b ###\\[group]");
        assert_eq!(inert("#\u{ad}#[group]"), "#\u{ad}#\\[group]");
        let harmless = "std::io::stdin\n::before\n## [1.0]\n#[test]\n제목::a::b";
        assert_eq!(inert(harmless), harmless);
    }
}
