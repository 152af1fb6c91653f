//! Gemini CLI parses with js-yaml, and scans the lines when that gives it no name and description as text.

use super::library::Library;
use super::{LoadError, Loaded, bare_block};

pub fn load(text: &str) -> Result<Loaded, LoadError> {
    let block = bare_block(text).ok_or_else(LoadError::no_block)?;
    let after = text[block.end..].trim_start_matches(['\r', '\n']).get("---".len()..).unwrap_or_default();
    let has_body = after.starts_with('\n') || after.starts_with("\r\n");
    let parsed = Library::JsYaml4.load(text, block.clone()).and_then(|entries| {
        let string = |key| Library::JsYaml4.string(&entries, key).ok_or_else(|| LoadError::no_text(text, key));
        Ok((string("name")?.to_owned(), string("description")?.to_owned()))
    });
    let (name, description) = parsed.or_else(|fault| scan(&text[block]).ok_or(fault))?;
    Ok(Loaded { name: Some(name), description: Some(description), has_body })
}

/// The name and description that the scanner finds: the last of each, at any indent, quotes and all.
pub fn scan(yaml: &str) -> Option<(String, String)> {
    let (mut name, mut description) = (None, None);
    let mut lines = yaml.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(value) = value_of(line, "name:") {
            name = Some(value.to_owned());
        } else if let Some(value) = value_of(line, "description:") {
            let goes_on = |next: &&str| {
                next.starts_with([' ', '\t']) && next.trim_start_matches([' ', '\t']).starts_with(|c| !is_blank(c))
            };
            let more = std::iter::from_fn(|| lines.next_if(goes_on)).map(|line| line.trim_matches(is_blank));
            description = Some(std::iter::once(value).chain(more).collect::<Vec<_>>().join(" "));
        }
    }
    name.zip(description)
}

/// To JavaScript's patterns, a line also ends at the characters that are refused here.
fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let value = line.trim_start_matches(is_blank).strip_prefix(key)?.trim_start_matches(is_blank);
    (!value.contains(['\r', '\u{2028}', '\u{2029}'])).then(|| value.trim_end_matches(is_blank))
}

/// JavaScript's idea of whitespace.
fn is_blank(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}
