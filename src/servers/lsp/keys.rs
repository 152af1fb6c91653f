//! Hover and completion for the frontmatter.

use std::ops::Range;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, Contents, Documentation, Hover, MarkupContent,
    MarkupKind, TextEdit,
};

use super::positions::Positions;
use crate::commands::explain::key::FrontmatterKey;
use crate::frontmatter::Frontmatter;
use crate::hosts::keys::{self, KEYS, Key, Shape};
use crate::text::lines;

pub fn hover(positions: &Positions, offset: usize, has_markdown: bool) -> Option<Hover> {
    let frontmatter = Frontmatter::parse(positions.text);
    let entry =
        frontmatter.entries.iter().find(|entry| (entry.key.span.start..=entry.key.span.end).contains(&offset))?;
    let contents = Contents::MarkupContent(describe(keys::find(entry.name())?, has_markdown));
    Some(Hover { contents, range: Some(positions.range(&entry.key.span)) })
}

/// At the start of a line, offers the keys that are missing. After a key, offers its values if it has a fixed set.
pub fn complete(positions: &Positions, offset: usize, has_markdown: bool) -> Vec<CompletionItem> {
    let (text, frontmatter) = (positions.text, Frontmatter::parse(positions.text));
    let line = lines::line_at(text, offset);
    // The line being typed is not YAML yet, so a block that is still open may seem to end before it.
    let is_inside = frontmatter.block.as_ref().is_some_and(|block| match &block.closing {
        Some(closing) => (block.yaml.start..closing.start).contains(&line.start),
        None => (block.yaml.start..=block.yaml.end).contains(&line.start),
    });
    if !is_inside {
        return Vec::new();
    }
    let item = |label: &str, kind, span: Range<usize>, new_text| CompletionItem {
        label: label.into(),
        kind: Some(kind),
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit { range: positions.range(&span), new_text })),
        ..Default::default()
    };
    let is_word = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
    let (before, after) = (&text[line.start..offset], &text[offset..line.end.max(offset)]);
    let (prefix, rest) = (before.trim_end_matches(is_word), after.trim_start_matches(is_word));
    let word = line.start + prefix.len()..offset + after.len() - rest.len();
    if prefix.is_empty() {
        let colon = if rest.starts_with(':') { "" } else { ": " };
        let is_absent = |key: &&Key| frontmatter.entry(key.name).is_none_or(|entry| entry.key.span.start == line.start);
        let key_item = |key: &Key| CompletionItem {
            detail: Some(FrontmatterKey::new(key.name).readers()),
            documentation: Some(Documentation::MarkupContent(describe(key, has_markdown))),
            ..item(key.name, CompletionItemKind::Property, word.clone(), format!("{}{colon}", key.name))
        };
        return KEYS.iter().filter(is_absent).map(key_item).collect();
    }
    let values = match prefix.trim_end().strip_suffix(':').and_then(keys::find).map(|key| key.shape) {
        Some(Shape::Boolean) => &["true", "false"],
        Some(Shape::OneOf(values)) => values,
        _ => &[],
    };
    let space = if prefix.ends_with(':') { " " } else { "" };
    values.iter().map(|value| item(value, CompletionItemKind::Value, word.clone(), format!("{space}{value}"))).collect()
}

fn describe(key: &Key, has_markdown: bool) -> MarkupContent {
    let key = FrontmatterKey::new(key.name);
    let (kind, bold) = if has_markdown { (MarkupKind::Markdown, "**") } else { (MarkupKind::PlainText, "") };
    let mut value = format!("{bold}{}{bold}\n\n{}\n\n{}.", key.name, key.summary, key.readers());
    if let Some(loss) = key.if_ignored {
        value += &format!(" On other hosts, {loss}.");
    }
    MarkupContent { kind, value }
}
