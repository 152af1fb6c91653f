//! A SKILL.md's frontmatter: where it is, what its author meant, and where YAML disagrees.

mod delimiters;
mod layout;
mod recovery;
mod repair;
pub mod write;
pub mod yaml;

use std::ops::Range;

use crate::limits;
use crate::text::{lines, words};
use yaml::{MapEntry, Node, Style, Type, Value};

pub use delimiters::{Block, is_skill_field};
pub use layout::{is_prose_key, key_of};
pub use recovery::{SyntaxError, SyntaxErrorKind};

#[derive(Clone, Debug, Default)]
pub struct Frontmatter {
    pub block: Option<Block>,
    /// The top-level fields as their author meant them, even if there are syntax errors.
    pub entries: Vec<MapEntry>,
    /// Empty if the block is valid YAML.
    pub syntax_errors: Vec<SyntaxError>,
    /// Why the block was not read, if it is past one of skillcheck's limits.
    pub over_limit: Option<String>,
}

impl Frontmatter {
    pub fn parse(text: &str) -> Self {
        let Some(block) = delimiters::find(text) else { return Self::default() };
        let range = block.yaml.clone();
        let mut frontmatter = Self { block: Some(block), ..Self::default() };
        // Text above a misplaced block counts too, because each error's position is computed from the top of the file.
        if range.end > limits::FRONTMATTER_BYTES {
            let size = words::size(range.end as u64);
            let limit = limits::FRONTMATTER_BYTES >> 10;
            frontmatter.over_limit = Some(format!("it is {size}, over skillcheck's limit of {limit} KiB"));
            return frontmatter;
        }
        match yaml::parse(text, range.clone()) {
            Ok(None) => {}
            Ok(Some(Node { value: Value::Map(entries), .. }))
                if !recovery::loses_first_word(text, &range, &entries) =>
            {
                frontmatter.entries = entries;
            }
            Err(error) if error.is_over_limit => frontmatter.over_limit = Some(error.message),
            outcome => {
                frontmatter.entries = recovery::read_fields(text, range.clone(), 0, &mut frontmatter.syntax_errors);
                if let Err(error) = outcome
                    && frontmatter.syntax_errors.is_empty()
                {
                    frontmatter.syntax_errors.push(SyntaxError::new(
                        SyntaxErrorKind::Other(error.message),
                        lines::line_at(text, error.offset),
                        range,
                    ));
                }
            }
        }
        frontmatter
    }

    pub fn body_start(&self) -> usize {
        self.block.as_ref().map_or(0, |block| block.body_start)
    }

    /// Where the Markdown of any document starts.
    pub fn find_body_start(text: &str) -> usize {
        delimiters::find(text).map_or(0, |block| block.body_start)
    }

    /// `metadata.version`, which is the spec's place for it, or else `version`.
    pub fn declared_version(&self) -> Option<&str> {
        let nodes = [self.get("metadata").and_then(|metadata| metadata.get("version")), self.get("version")];
        let texts = nodes.into_iter().flatten().filter(|node| node.kind() != yaml::Type::Null).filter_map(Node::text);
        texts.map(str::trim).find(|text| !text.is_empty())
    }

    /// Whether there is a block, and a syntax error may hide some of its fields.
    pub fn may_hide_fields(&self) -> bool {
        self.block.is_some() && !self.is_complete()
    }

    /// Whether a field that is not among the entries is really absent, rather than hidden by a syntax error.
    pub fn is_complete(&self) -> bool {
        self.block.as_ref().is_some_and(|block| block.closing.is_some() && !block.opening_has_field)
            && self.over_limit.is_none()
            && self.syntax_errors.iter().all(|syntax_error| {
                syntax_error.repair.is_some()
                    || !matches!(
                        syntax_error.kind,
                        SyntaxErrorKind::Other(_) | SyntaxErrorKind::Tab | SyntaxErrorKind::NotAField
                    )
            })
    }

    pub fn entry(&self, key: &str) -> Option<&MapEntry> {
        MapEntry::find(&self.entries, key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// A scalar's trimmed text, unless that is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        let node = self.get(key).filter(|node| node.kind() != Type::Null)?;
        node.text().map(str::trim).filter(|text| !text.is_empty())
    }

    /// A boolean in any spelling that Claude Code accepts.
    pub fn flag(&self, key: &str) -> Option<bool> {
        let is_among = |words: [&str; 4]| {
            self.text(key).is_some_and(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
        };
        if is_among(["true", "yes", "on", "1"]) {
            Some(true)
        } else if is_among(["false", "no", "off", "0"]) {
            Some(false)
        } else {
            None
        }
    }

    /// The whole lines that `entry` takes up in `text`.
    pub fn entry_lines(text: &str, entry: &MapEntry) -> Range<usize> {
        let last = entry.value.span.end.saturating_sub(1).max(entry.key.span.start);
        let last = if entry.value.span.is_empty() { entry.key.span.start } else { last };
        lines::line_at(text, entry.key.span.start).start..lines::next_start(text, last)
    }
}

/// If a ` #` cuts off text that does not look like a comment: the span of the value with that text, and the offset of
/// the `#`.
pub fn cut_by_comment(text: &str, MapEntry { key, value }: &MapEntry) -> Option<(Range<usize>, usize)> {
    if value.style != Style::Plain || !is_prose_key(key.text()?) {
        return None;
    }
    let kept = value.text()?;
    let end = if kept.is_empty() { key.span.end + 1 } else { value.span.end };
    let rest = text.get(end..lines::line_at(text, end).end)?.trim_end();
    let lost = rest.trim_start().strip_prefix('#').filter(|lost| !lost.is_empty() && !lost.contains("skillcheck:"))?;
    let continues_sentence = rest.starts_with(" # ")
        && !kept.is_empty()
        && !kept.ends_with(['.', '!', '?', '。'])
        && !lost.trim_start().starts_with(char::is_uppercase);
    let hash = end + rest.len() - lost.len() - 1;
    let start = if kept.is_empty() { hash } else { value.span.start };
    (!lost.starts_with(' ') || continues_sentence).then_some((start..end + rest.len(), hash))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::edit;

    #[test]
    fn each_syntax_error_is_named_and_its_repair_keeps_what_was_typed() {
        for (typed, kind, intended) in [
            (" Use when: asked", SyntaxErrorKind::Colon, "Use when: asked"),
            (" Use when: asked\n  or told # note", SyntaxErrorKind::Colon, "Use when: asked or told"),
            (" `rg` finds text", SyntaxErrorKind::Leading('`'), "`rg` finds text"),
            (" [a] [b]", SyntaxErrorKind::Leading('['), "[a] [b]"),
            (" !important rules", SyntaxErrorKind::Leading('!'), "!important rules"),
            (" \"Hi\" then it's over", SyntaxErrorKind::TextAfterQuote, "\"Hi\" then it's over"),
            (" 'it's here'", SyntaxErrorKind::TextAfterQuote, "it's here"),
            (" \"C:\\data\"", SyntaxErrorKind::BadEscape, "C:\\data"),
            (" One\ntwo", SyntaxErrorKind::Unindented, "One two"),
            ("One", SyntaxErrorKind::NoSpaceAfterColon, "One"),
            (" One\n\ttwo", SyntaxErrorKind::Tab, "One two"),
            ("\nOne", SyntaxErrorKind::Unindented, "One"),
            (" \"One\"# note", SyntaxErrorKind::NoSpaceBeforeComment, "One"),
        ] {
            let text = format!("---\nname: a\ndescription:{typed}\nlicense: MIT\n---\n");
            let parsed = Frontmatter::parse(&text);
            assert_eq!((&parsed.syntax_errors[0].kind, parsed.text("description")), (&kind, Some(intended)), "{typed}");
            let repaired = Frontmatter::parse(&edit::apply(&text, &parsed.syntax_errors[0].repair));
            assert!(repaired.syntax_errors.is_empty(), "{typed}");
            assert_eq!((repaired.text("description"), repaired.text("license")), (Some(intended), Some("MIT")));
        }
    }

    #[test]
    fn a_horizontal_rule_in_the_body_does_not_close_the_block() {
        let parsed = Frontmatter::parse("---\nname: a\n\n# Title\n\nSome words.\n\n---\n");
        assert_eq!((parsed.text("name"), parsed.block.as_ref().unwrap().closing.clone()), (Some("a"), None));
    }
}
