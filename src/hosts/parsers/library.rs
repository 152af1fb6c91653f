//! The YAML libraries that hosts use. Each is simulated by our own parser and a list of differences.

use std::cell::RefCell;
use std::ops::Range;

use super::constructs::{self, Construct};
use super::yaml11;
use crate::frontmatter::yaml::{self, ErrorKind, MapEntry, Node, Style, Type, Value};
use crate::hosts::keys;
use crate::hosts::loaded::{LoadError, Loaded};
use crate::limits;
use crate::text::lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// Used by skills-ref.
    StrictYaml,
    /// Used by Anthropic's `quick_validate.py`, the only public evidence of how uploads are parsed.
    PyYaml,
    /// Used by Gemini CLI.
    JsYaml4,
    /// Used by OpenCode, through gray-matter.
    JsYaml3,
    /// The npm package `yaml`, used by `npx skills`.
    Yaml2,
}

/// The number of tolerated syntax errors that one text may have. Each needs another parse.
const MAX_PATCHES: usize = 16;

type Parsed = Result<Option<Node>, yaml::Error>;

impl Library {
    fn refuses(self, construct: Construct) -> bool {
        use Library::{JsYaml3, JsYaml4, PyYaml, StrictYaml, Yaml2};
        match construct {
            Construct::Control | Construct::BadTag => self != Yaml2,
            Construct::ControlInQuotesOrComment | Construct::Tab => matches!(self, StrictYaml | PyYaml),
            Construct::Flow | Construct::AnchorOrTag | Construct::UnevenIndent => self == StrictYaml,
            Construct::RepeatedKey => matches!(self, StrictYaml | JsYaml4 | JsYaml3 | Yaml2),
            Construct::UnicodeLineBreak
            | Construct::CollectionAsKey
            | Construct::QuestionMarkInFlow
            | Construct::ImpossibleDate
            | Construct::ReservedValue => self == PyYaml,
            Construct::UnindentedLine | Construct::TabStartsLine => self == Yaml2,
            Construct::NoKey => matches!(self, JsYaml4 | JsYaml3 | PyYaml),
            Construct::SyntaxStartsLine | Construct::HugeInteger => false,
        }
    }

    /// The fields of the map in `text[range]`.
    pub fn load(self, text: &str, range: Range<usize>) -> Result<Vec<MapEntry>, LoadError> {
        let source = &text[range.clone()];
        let error_at = |at: usize, message: &str| LoadError::new(range.start + at, message);
        if source.len() > limits::FRONTMATTER_BYTES {
            return Err(error_at(0, "the frontmatter is too large"));
        }
        let mut entries = match self
            .parse(source)
            .map_err(|error| LoadError::from_parser(range.start + error.offset, error.message))?
        {
            None => Vec::new(),
            Some(root) if self == Self::StrictYaml && root.style == Style::Flow => {
                return Err(error_at(root.span.start, "the fields are in braces"));
            }
            Some(Node { value: Value::Map(entries), .. }) => entries,
            Some(root) => {
                return Err(LoadError::about("key: value", range.start + root.span.start, "expected `key: value`"));
            }
        };
        for entry in &mut entries {
            self.restore_hidden(source, &mut entry.value);
        }
        // Our parser allows `...` anywhere between documents. For the other parsers, each `...` ends a document.
        let mut ends = lines::with_offsets(source).filter(|(_, line)| line.trim_end() == "...").map(|(at, _)| at);
        let first_key = entries.first().map_or(0, |entry| entry.key.span.start);
        if let Some(at) = ends.next().filter(|at| *at < first_key).or_else(|| ends.next()) {
            return Err(LoadError::about("...", range.start + at, "`...` ends the document"));
        }
        // skills-ref refuses every key outside the spec. We allow those keys, so their syntax is not checked either.
        let is_exempt = |(construct, span): &constructs::FoundConstruct| {
            let owner = entries[..entries.partition_point(|entry| entry.key.span.start <= span.start)].last();
            self == Self::StrictYaml
                && matches!(
                    construct,
                    Construct::Flow | Construct::AnchorOrTag | Construct::BadTag | Construct::UnevenIndent
                )
                && owner.is_some_and(|entry| !keys::is_in_spec(entry.name()))
        };
        let found = constructs::find(source, 0..source.len(), &entries);
        match found.iter().find(|found| self.refuses(found.0) && !is_exempt(found)) {
            Some((_, span)) => Err(error_at(span.start, "not every parser accepts this")),
            None => Ok(entries),
        }
    }

    /// For a loader that repairs nothing, and requires a name and a description as strings.
    pub fn load_required(self, text: &str, range: Range<usize>) -> Result<Loaded, LoadError> {
        let entries = self.load(text, range)?;
        let string = |key| {
            self.string(&entries, key).filter(|value| !value.is_empty()).ok_or_else(|| LoadError::no_text(text, key))
        };
        Ok(Loaded::new(string("name")?, string("description")?))
    }

    /// Whether our parser would refuse or misread the character at `at`. It gets a `_` for each byte instead.
    fn hides(self, source: &str, at: usize, character: char) -> bool {
        match character {
            '\r' => self == Self::Yaml2 && !source[at + 1..].starts_with('\n'),
            '\u{feff}' => at > 0,
            _ => yaml::is_control(character),
        }
    }

    /// Puts the hidden characters of a scalar back.
    fn restore_hidden(self, source: &str, node: &mut Node) {
        let Value::Scalar(text) = &mut node.value else { return };
        if !text.contains('_') {
            return;
        }
        let mut originals = source[node.span.clone()]
            .char_indices()
            .filter(|&(at, character)| character == '_' || self.hides(source, node.span.start + at, character))
            .flat_map(|(_, character)| (0..character.len_utf8()).map(move |byte| (byte == 0).then_some(character)));
        *text =
            text.chars().filter_map(|c| if c == '_' { originals.next().unwrap_or(Some(c)) } else { Some(c) }).collect();
    }

    /// Parses `source`, after overwriting what our parser refuses but this library accepts. Offsets do not change.
    fn parse(self, source: &str) -> Parsed {
        let is_ordinary = |byte: u8| matches!(byte, b' '..=b'~' | b'\n');
        let plain = source.bytes().take_while(|byte| is_ordinary(*byte)).count();
        let mut patched = source[..plain].to_owned();
        for (at, character) in source[plain..].char_indices() {
            if self.hides(source, plain + at, character) {
                patched.extend(std::iter::repeat_n('_', character.len_utf8()));
            } else {
                patched.push(character);
            }
        }
        for _ in 0..MAX_PATCHES {
            let error = match parse_once(&patched) {
                Err(error) => error,
                parsed => return parsed,
            };
            let line = lines::line_at(&patched, error.offset);
            let tolerated = match error.kind {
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
            patched.replace_range(tolerated.clone(), &" ".repeat(tolerated.len()));
        }
        parse_once(&patched)
    }

    /// The value of `key`, if this library reads it as a string.
    pub fn string<'a>(self, entries: &'a [MapEntry], key: &str) -> Option<&'a str> {
        let node = &MapEntry::find(entries, key)?.value;
        let text = node.text()?;
        let is_plain = node.style == Style::Plain && node.tag.is_none();
        let is_legacy_type = || yaml11::is_legacy_number(text) || yaml11::date(text).is_some();
        let is_string = match self {
            _ if !is_plain => true,
            Self::StrictYaml => !matches!(text, "=" | "<<"),
            Self::Yaml2 => matches!(node.kind(), Type::Text | Type::Date),
            Self::JsYaml4 => node.kind() == Type::Text && !is_legacy_type(),
            Self::JsYaml3 => node.kind() == Type::Text && !is_legacy_type() && !yaml11::is_base_60(text),
            // PyYAML reads a number as a float only if it has a decimal point.
            Self::PyYaml if node.kind() == Type::Number => !text.contains(['.', 'x']) && text.contains(['e', 'E', 'o']),
            Self::PyYaml => {
                node.kind() == Type::Text
                    && !is_legacy_type()
                    && !yaml11::is_base_60(text)
                    && !yaml11::is_legacy_boolean(text)
            }
        };
        is_string.then_some(text)
    }
}

/// Most hosts' loaders, one after the other, ask for the same text.
fn parse_once(source: &str) -> Parsed {
    thread_local! { static LAST: RefCell<(String, Parsed)> = const { RefCell::new((String::new(), Ok(None))) }; }
    LAST.with_borrow_mut(|last| {
        if last.0 != source {
            *last = (source.to_owned(), yaml::parse(source, 0..source.len()));
        }
        last.1.clone()
    })
}
