//! The YAML libraries that hosts use, each as our own parser plus the ways in which it differs.

use std::ops::Range;

use super::quirks::{self, Quirk};
use super::{LoadError, types};
use crate::hosts::keys;
use crate::limits;
use crate::skill::frontmatter::yaml::{self, ErrorKind, MapEntry, Node, Style, Type, Value};
use crate::text::lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// Used by skills-ref.
    StrictYaml,
    /// Used by Anthropic's `quick_validate.py`, the only public sign of how uploads are parsed.
    PyYaml,
    /// Used by Gemini CLI.
    JsYaml4,
    /// Used by OpenCode, through gray-matter.
    JsYaml3,
    /// The npm package `yaml`, used by `npx skills`.
    Yaml2,
}

/// How many forgiven faults one text may hold. Each costs a parse.
const PATCHES: usize = 16;

impl Library {
    fn refuses(self, quirk: Quirk) -> bool {
        use Library::{JsYaml3, JsYaml4, PyYaml, StrictYaml, Yaml2};
        match quirk {
            Quirk::Control | Quirk::BadTag => self != Yaml2,
            Quirk::ShieldedControl | Quirk::Tab => matches!(self, StrictYaml | PyYaml),
            Quirk::Flow | Quirk::Decoration | Quirk::UnevenIndent => self == StrictYaml,
            Quirk::RepeatedKey => matches!(self, StrictYaml | JsYaml4 | JsYaml3 | Yaml2),
            Quirk::UnicodeLineEnd
            | Quirk::CollectionAsKey
            | Quirk::QuestionMarkInFlow
            | Quirk::ImpossibleDate
            | Quirk::ReservedValue => self == PyYaml,
            Quirk::ShallowLine => self == Yaml2,
        }
    }

    /// The fields of the map in `text[range]`.
    pub fn load(self, text: &str, range: Range<usize>) -> Result<Vec<MapEntry>, LoadError> {
        let source = &text[range.clone()];
        let fault = |at: usize, message: &str| LoadError::new(range.start + at, message);
        if source.len() > limits::FRONTMATTER_BYTES {
            return Err(fault(0, "the frontmatter does not end"));
        }
        let entries = match self
            .parse(source)
            .map_err(|error| LoadError::from_parser(range.start + error.offset, error.message))?
        {
            None => Vec::new(),
            Some(root) if self == Self::StrictYaml && root.style == Style::Flow => {
                return Err(fault(root.span.start, "the fields are in braces"));
            }
            Some(Node { value: Value::Map(entries), .. }) => entries,
            Some(root) => {
                return Err(LoadError::about("key: value", range.start + root.span.start, "expected `key: value`"));
            }
        };
        // Our parser lets `...` stand anywhere between documents; the others count each as the end of one.
        let mut ends = lines::with_offsets(source).filter(|(_, line)| line.trim_end() == "...").map(|(at, _)| at);
        let first_key = entries.first().map_or(0, |entry| entry.key.span.start);
        if let Some(at) = ends.next().filter(|at| *at < first_key).or_else(|| ends.next()) {
            return Err(LoadError::about("...", range.start + at, "`...` ends the document"));
        }
        // skills-ref refuses every key that the spec does not name. We let hosts' keys pass, brackets and all.
        let is_excused = |(quirk, span): &quirks::Found| {
            let owner = entries[..entries.partition_point(|entry| entry.key.span.start <= span.start)].last();
            self == Self::StrictYaml
                && matches!(quirk, Quirk::Flow | Quirk::Decoration | Quirk::BadTag | Quirk::UnevenIndent)
                && owner.is_some_and(|entry| !keys::is_in_spec(entry.name()))
        };
        let found = quirks::find(source, 0..source.len(), &entries);
        match found.iter().find(|found| self.refuses(found.0) && !is_excused(found)) {
            Some((_, span)) => Err(fault(span.start, "not every parser accepts this")),
            None => Ok(entries),
        }
    }

    /// Parses `source`, overwriting what our parser refuses and this library forgives. Offsets stay as they are.
    fn parse(self, source: &str) -> Result<Option<Node>, yaml::Error> {
        let mut patched = String::with_capacity(source.len());
        for (at, character) in source.char_indices() {
            let is_lone_return = character == '\r' && !source[at + 1..].starts_with('\n');
            match yaml::is_control(character) || (is_lone_return && self == Self::Yaml2) {
                true => patched.extend(std::iter::repeat_n('_', character.len_utf8())),
                false => patched.push(character),
            }
        }
        for _ in 0..PATCHES {
            let error = match yaml::parse(&patched, 0..patched.len()) {
                Err(error) => error,
                parsed => return parsed,
            };
            let line = lines::around(&patched, error.offset);
            let forgiven = match error.kind {
                Some(ErrorKind::CommentNotSeparated)
                    if self != Self::Yaml2 && patched[..error.offset].ends_with(['"', '\'', ']', '}']) =>
                {
                    error.offset..line.end
                }
                Some(ErrorKind::TabInIndentation) if self != Self::Yaml2 => {
                    line.start..line.start + lines::indent(&patched[line])
                }
                _ => return Err(error),
            };
            patched.replace_range(forgiven.clone(), &" ".repeat(forgiven.len()));
        }
        yaml::parse(&patched, 0..patched.len())
    }

    /// The value of `key`, if this library reads it as a string.
    pub fn string<'a>(self, entries: &'a [MapEntry], key: &str) -> Option<&'a str> {
        let node = &MapEntry::find(entries, key)?.value;
        let text = node.text()?;
        let is_plain = node.style == Style::Plain && node.tag.is_none();
        let is_old_type = || types::is_old_number(text) || types::date(text).is_some();
        let is_string = match self {
            _ if !is_plain => true,
            Self::StrictYaml => !matches!(text, "=" | "<<"),
            Self::Yaml2 => matches!(node.kind(), Type::Text | Type::Date),
            Self::JsYaml4 => node.kind() == Type::Text && !is_old_type(),
            Self::JsYaml3 => node.kind() == Type::Text && !is_old_type() && !types::is_base_60(text),
            // It wants a point in every float.
            Self::PyYaml if node.kind() == Type::Number => !text.contains(['.', 'x']) && text.contains(['e', 'E', 'o']),
            Self::PyYaml => {
                node.kind() == Type::Text && !is_old_type() && !types::is_base_60(text) && !types::is_old_boolean(text)
            }
        };
        is_string.then_some(text)
    }
}
