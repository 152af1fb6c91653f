//! Recognises frontmatter that every host reads the same way, so that the loaders need not be run on it.

use super::loaded::SkillFile;
use super::{keys, limits};
use crate::frontmatter::yaml::{MapEntry, Node, Style, Type};
use crate::text::lines;

/// Whether `typed` is a list in brackets of plain words and simply quoted texts.
fn is_word_list(typed: &str) -> bool {
    let is_word = |item: &str| {
        item.trim().starts_with(|c: char| c.is_ascii_alphabetic())
            && item.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -_./".contains(&byte))
    };
    let is_quoted = |item: &str| {
        let inner = item.trim().strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        inner.is_some_and(|inner| !inner.contains(['\'', '\n']))
    };
    let items = typed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    items.is_some_and(|items| items.split(',').all(|item| is_word(item) || is_quoted(item)))
}

/// Whether every host accepts the type and length of the field's value.
fn has_usual_value(text: &str, entry: &MapEntry) -> bool {
    let value = &entry.value;
    let is_text = |node: &Node| node.kind() == Type::Text && !text[node.span.clone()].starts_with(['0', '+', '-']);
    let fits = |text: &str| text.len() <= limits::DESCRIPTION || text.encode_utf16().count() <= limits::DESCRIPTION;
    match entry.name() {
        "name" => is_text(value) && value.text().is_some_and(|name| name.trim() == name),
        "description" => is_text(value) && value.text().is_some_and(fits),
        "disable-model-invocation" | "user-invocable" => matches!(&text[value.span.clone()], "true" | "false"),
        "argument-hint" => is_text(value),
        "allowed-tools" => is_text(value) || (value.kind() == Type::List && value.items().iter().all(is_text)),
        _ => true,
    }
}

/// Whether the frontmatter is so simple that every parser reads it the same way. That is true of nearly all skills.
pub fn is_simple_frontmatter(file: SkillFile) -> bool {
    let (text, frontmatter) = (file.text(), file.frontmatter);
    let is_plain_text =
        |node: &Node| node.text().is_some_and(|text| text.len() > 3 && text.starts_with(char::is_alphabetic));
    let is_simple = |node: &Node| {
        !node.is_decorated
            && (node.style != Style::Flow || is_word_list(&text[node.span.clone()]))
            && node.text() != Some("<<")
    };
    let is_complex = |node: &Node| node.any(&mut |node| !is_simple(node));
    let has_unusual_line = |yaml: &str| {
        ["---", "\t", "\r", "\u{feff}", "\\u", "\\N", "\\L", "\\P"].iter().any(|unusual| yaml.contains(unusual))
            || lines::with_offsets(yaml)
                .any(|(_, line)| line.starts_with(['.', '%']) || line.trim_start().starts_with(['{', '?']))
    };
    // skills-ref accepts no brackets in the keys that it reads.
    let is_read_by_spec = |entry: &MapEntry| keys::is_in_spec(entry.name());
    let has_brackets = |entry: &MapEntry| entry.value.any(&mut |node| node.style == Style::Flow);
    !frontmatter.entries.iter().any(|entry| is_read_by_spec(entry) && has_brackets(entry))
        && ["name", "description"].iter().all(|key| frontmatter.get(key).is_some_and(is_plain_text))
        && !frontmatter.entries.iter().any(|entry| is_complex(&entry.key) || is_complex(&entry.value))
        && frontmatter.entries.iter().all(|entry| has_usual_value(text, entry))
        && frontmatter.get("metadata").is_none_or(|metadata| !metadata.entries().is_empty())
        && frontmatter.block.as_ref().is_some_and(|block| !has_unusual_line(&text[block.yaml.clone()]))
}
