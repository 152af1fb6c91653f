//! Claude Code's YAML parser, and how it turns values into text.
//!
//! It follows YAML 1.2, but accepts repeated keys, unknown tags, and every control character except U+0000.

use crate::frontmatter::yaml::{self, MapEntry, Node, Type, Value};
use crate::hosts::parsers::constructs::{self, Construct};
use crate::hosts::parsers::javascript;
use crate::limits;

/// Our parser refuses control characters, so they are moved to this private-use block while it runs.
const PLACEHOLDERS: u32 = 0x0010_ff00;
/// The number of values starting with a comma that one text may have. Each needs another parse.
const MAX_PATCHES: usize = 4;

pub struct Fields(Vec<MapEntry>);

pub struct Error {
    /// Counted from 0.
    pub line: usize,
    pub message: String,
}

impl Fields {
    pub fn parse(source: &str) -> Result<Self, Error> {
        if source.len() > 2 * limits::FRONTMATTER_BYTES {
            return Err(Error { line: 0, message: "the frontmatter is too large".to_owned() });
        }
        let mut source: String = source.chars().map(|c| if yaml::is_control(c) { placeholder(c) } else { c }).collect();
        let parsed = parse_with_leading_commas(&mut source);
        let error_at = |offset: usize, message: &str| Error {
            line: source[..offset].trim_end_matches(' ').matches('\n').count(),
            message: message.to_owned(),
        };
        if let Some(offset) = source.find(placeholder('\0')) {
            return Err(error_at(offset, "a null character is not allowed"));
        }
        let entries = match parsed.map_err(|error| error_at(error.offset, &error.message))? {
            None => Vec::new(),
            Some(Node { value: Value::Map(entries), .. }) => entries,
            Some(root) => return Err(error_at(root.span.start, "expected `key: value`")),
        };
        let first_key = entries.first().map_or(0, |entry| entry.key.span.start);
        if let Some(offset) = source[..first_key].find("...").filter(|at| *at == 0 || source[..*at].ends_with('\n')) {
            return Err(error_at(offset, "`...` ends the document"));
        }
        let found = constructs::find(&source, 0..source.len(), &entries);
        // Inside braces, a line needs no indentation.
        let is_in_braces = source.trim_start().starts_with('{');
        match found.iter().find(|(construct, _)| *construct == Construct::UnindentedLine && !is_in_braces) {
            Some((_, span)) => Err(error_at(span.start, "a line that continues a value must be indented")),
            None => Ok(Self(entries)),
        }
    }

    fn get(&self, key: &str) -> Option<&Node> {
        MapEntry::find(&self.0, key).map(|entry| &entry.value).filter(|node| node.kind() != Type::Null)
    }

    /// A string, number or boolean, as text.
    pub fn scalar(&self, key: &str) -> Option<String> {
        self.get(key).filter(|node| node.text().is_some()).map(to_js_string)
    }

    /// Any value but null, as text.
    pub fn any_value(&self, key: &str) -> Option<String> {
        self.get(key).map(to_js_string)
    }

    /// A string, or the strings in a list.
    pub fn strings(&self, key: &str) -> impl Iterator<Item = &str> {
        let nodes = self.get(key).into_iter().flat_map(|node| std::iter::once(node).chain(node.items()));
        nodes.filter(|node| node.kind() == Type::Text).filter_map(Node::text)
    }
}

pub fn is_valid_value(value: &str) -> bool {
    Fields::parse(&format!("key: {value}")).is_ok()
}

/// Unlike YAML 1.2, it lets an unquoted value start with a comma.
fn parse_with_leading_commas(source: &mut String) -> Result<Option<Node>, yaml::Error> {
    for _ in 0..MAX_PATCHES {
        match yaml::parse(source, 0..source.len()) {
            Err(yaml::Error { offset, .. })
                if source[offset..].starts_with(',') && source[..offset].trim_end().ends_with(':') =>
            {
                source.replace_range(offset..=offset, &placeholder(',').to_string());
            }
            parsed => return parsed,
        }
    }
    yaml::parse(source, 0..source.len())
}

fn placeholder(character: char) -> char {
    char::from_u32(PLACEHOLDERS + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn original(character: char) -> char {
    u32::from(character).checked_sub(PLACEHOLDERS).and_then(char::from_u32).unwrap_or(character)
}

/// The result of JavaScript's `String(value)`.
fn to_js_string(node: &Node) -> String {
    let text = node.text().unwrap_or_default();
    match node.kind() {
        Type::Null | Type::Unreadable => String::new(),
        Type::Text | Type::Date => text.chars().map(original).collect(),
        Type::Boolean => text.to_ascii_lowercase(),
        Type::Number => javascript::number(text),
        Type::List => node.items().iter().map(to_js_string).collect::<Vec<_>>().join(","),
        Type::Map => "[object Object]".to_owned(),
    }
}
