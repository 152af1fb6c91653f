//! Claude Code refuses no skill for its content. If the YAML fails, it quotes some values and tries again. If that
//! fails too, it loads the skill with no fields.

use std::borrow::Cow;
use std::ops::Range;

use super::yaml::{self, Fields};
use crate::hosts::loaded::{LoadError, Loaded, SkillFile};
use crate::hosts::parsers::javascript;
use crate::text::source::Encoding;
use crate::text::{secrets, words};

/// In UTF-16 units, for a description that is taken from the body.
const MAX_FALLBACK_LEN: usize = 100;

#[expect(clippy::unnecessary_wraps, reason = "every loader has this type")]
pub fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = as_utf8(file);
    let block = find_block(&text);
    let body = block.as_ref().map_or(&*text, |block| &text[block.end + "---".len()..]);
    let mut loaded = match block.clone().map(|block| parse(&text, block)) {
        Some(Ok(fields)) => read_fields(&fields),
        Some(Err(error)) => Loaded { fields_lost: Some(error), ..Loaded::default() },
        None if file.frontmatter.block.is_some() || text.starts_with("---\r") => {
            Loaded { fields_lost: Some(LoadError::no_block()), ..Loaded::default() }
        }
        None => Loaded::default(),
    };
    loaded.frontmatter_end = block.map(|block| block.end);
    // A plugin's skill is listed only if its author has described it.
    let is_unlisted = file.plugin.is_some() && loaded.when_to_use.is_none() && !loaded.is_manual_only;
    if loaded.description.is_none() && !is_unlisted {
        loaded.description = Some(fallback_description(body));
        loaded.is_description_from_body = true;
    }
    Ok(loaded)
}

/// Claude Code reads every file as UTF-8. Of a UTF-16 file only the start matters, because no `---` is found in it.
fn as_utf8(file: SkillFile<'_>) -> Cow<'_, str> {
    if file.source.encoding != Encoding::Utf16 {
        return file.text().into();
    }
    let start = format!("\u{feff}{}", words::head(&secrets::redact(file.text()), 2 * MAX_FALLBACK_LEN));
    let bytes: Vec<u8> = start.encode_utf16().flat_map(u16::to_le_bytes).collect();
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// The YAML after a first line of `---`. It ends at the next `---`, even in the middle of a line.
fn find_block(text: &str) -> Option<Range<usize>> {
    let rest = text.strip_prefix("---")?;
    let whitespace = &rest[..rest.len() - rest.trim_start_matches(javascript::is_whitespace).len()];
    let start = "---".len() + whitespace.rfind('\n')? + 1;
    Some(start..start + text[start..].find("---")?)
}

fn parse(text: &str, block: Range<usize>) -> Result<Fields, LoadError> {
    let source = &text[block.clone()];
    let repaired = || {
        let lines = source.split_inclusive('\n');
        if lines.clone().any(prevents_repair) { source.to_owned() } else { lines.map(repair).collect() }
    };
    // The second error is reported, because the repair has dealt with the harmless ones. It keeps every line in place.
    Fields::parse(source).or_else(|_| Fields::parse(&repaired())).map_err(|error| {
        let lines_before = source.split_inclusive('\n').take(error.line);
        LoadError::from_parser(block.start + lines_before.map(str::len).sum::<usize>(), error.message)
    })
}

/// Turns tabs in the indentation into spaces, and quotes a top-level value that has YAML punctuation.
///
/// Valid lines are quoted too. So `key: >` stops being a block scalar, and a comment becomes part of the value.
fn repair(line: &str) -> String {
    let unindented = line.trim_start_matches('\t');
    if unindented.len() < line.len() {
        return "  ".repeat(line.len() - unindented.len()) + unindented;
    }
    match split_field(line.trim_end_matches(['\r', '\n'])) {
        Some((key, value)) if needs_quotes(value) => {
            format!("{key}: \"{}\"\n", value.replace('\\', "\\\\").replace('"', "\\\""))
        }
        _ => line.to_owned(),
    }
}

/// With CRLF line endings, nothing is repaired if a value that would be quoted may have been meant as YAML syntax.
fn prevents_repair(line: &str) -> bool {
    let field = line.strip_suffix("\r\n").and_then(split_field);
    let Some((_, value)) = field.filter(|(_, value)| needs_quotes(value)) else { return false };
    let first_word = value.split(' ').next().unwrap_or_default();
    let is_alias = first_word
        .strip_prefix('*')
        .is_some_and(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_')));
    let is_list = value.starts_with('[') && !value.ends_with(']');
    let is_map = value.starts_with('{') && (value.ends_with('}') || !value.contains('}'));
    value.starts_with(['!', '&', '>', '|', '#', '"', '\'']) || value.contains(" #") || is_alias || is_list || is_map
}

fn split_field(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let value = rest.trim_start_matches(javascript::is_whitespace);
    let is_word = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, '_' | '-'));
    (is_word && value.len() < rest.len() && !value.contains(['\r', '\u{2028}', '\u{2029}'])).then_some((key, value))
}

fn needs_quotes(value: &str) -> bool {
    const PUNCTUATION: [char; 13] = ['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`'];
    let is_between = |first, last| value.starts_with(first) && value.ends_with(last);
    let is_valid_alone = || (value.starts_with(['"', '\'']) || is_between('[', ']')) && yaml::is_valid_value(value);
    (value.contains(PUNCTUATION) || value.contains(": "))
        && !is_between('"', '"')
        && !is_between('\'', '\'')
        && !is_valid_alone()
}

fn read_fields(fields: &Fields) -> Loaded {
    let description = fields.scalar("description").map(|text| javascript::trim(&text).to_owned());
    let is_true = |text: String| ["true", "yes", "on", "1"].iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    // `**` matches every file, so it is no condition.
    let is_condition = |pattern: &str| !matches!(pattern.trim().trim_end_matches("/**"), "" | "**");
    Loaded {
        name: fields.any_value("name").filter(|name| !name.is_empty()),
        description: description.filter(|text| !text.is_empty()),
        when_to_use: fields.any_value("when_to_use").filter(|text| !text.is_empty()),
        is_manual_only: fields.scalar("disable-model-invocation").is_some_and(is_true),
        has_paths: fields.strings("paths").flat_map(|patterns| patterns.split(',')).any(is_condition),
        ..Loaded::default()
    }
}

fn fallback_description(body: &str) -> String {
    match first_line(body) {
        "" => "Skill".to_owned(),
        line if line.encode_utf16().nth(MAX_FALLBACK_LEN).is_none() => line.to_owned(),
        // Secrets are masked first, because truncation could leave a secret too short to be recognised.
        line => utf16_head(&secrets::redact(line), MAX_FALLBACK_LEN - "...".len()) + "...",
    }
}

/// The line that Claude Code uses as the description of a skill that has none, without the `#` of a heading.
pub fn first_line(body: &str) -> &str {
    let mut lines = body.split('\n').map(javascript::trim);
    let line = lines.find(|line| !line.is_empty()).unwrap_or_default();
    let title = line.trim_start_matches('#');
    if title.starts_with(javascript::is_whitespace) && !title.contains('\r') { title.trim_start() } else { line }
}

/// Cuts as JavaScript does: half of a surrogate pair becomes U+FFFD.
pub(super) fn utf16_head(text: &str, units: usize) -> String {
    String::from_utf16_lossy(&text.encode_utf16().take(units).collect::<Vec<_>>())
}
