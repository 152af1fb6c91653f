//! YAML as a tree with byte spans. The only module that knows the parser.

use std::ops::Range;

use foldhash::HashMap;
use granit_parser::{Event, Parser, ScalarKind, StructureStyle};

use crate::limits;

pub use granit_parser::ErrorKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub span: Range<usize>,
    pub value: Value,
    pub style: Style,
    /// Whether it has an anchor or a tag, or is an alias.
    pub is_decorated: bool,
    /// As written, such as `!!str`.
    pub tag: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Scalar(String),
    List(Vec<Node>),
    /// In the order written, repeated keys included.
    Map(Vec<MapEntry>),
    /// A syntax error hides the intended value.
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    Block,
    Flow,
    /// Not valid YAML: the text as its author typed it.
    AsTyped,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MapEntry {
    pub key: Node,
    pub value: Node,
}

/// The type that a YAML parser gives a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Text,
    Null,
    Boolean,
    Number,
    Date,
    List,
    Map,
    Unreadable,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub offset: usize,
    pub message: String,
    pub is_over_limit: bool,
    pub kind: Option<ErrorKind>,
}

impl MapEntry {
    /// The last entry with this key, because lenient parsers keep that one.
    pub fn find<'a>(entries: &'a [Self], key: &str) -> Option<&'a Self> {
        entries.iter().rfind(|entry| entry.name() == key)
    }

    /// `metadata.owner` is `owner` under `metadata`. A key may also have dots of its own.
    pub fn find_dotted<'a>(entries: &'a [Self], key: &str) -> Option<&'a Self> {
        Self::find(entries, key).or_else(|| {
            let (outer, inner) = key.split_once('.')?;
            Self::find_dotted(Self::find(entries, outer)?.value.entries(), inner)
        })
    }

    pub fn name(&self) -> &str {
        self.key.text().unwrap_or_default()
    }
}

impl Type {
    pub fn is_collection(self) -> bool {
        matches!(self, Self::List | Self::Map)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Null => "empty",
            Self::Boolean => "a boolean",
            Self::Number => "a number",
            Self::Date => "a date",
            Self::List => "a list",
            Self::Map => "a map",
            Self::Unreadable => "unreadable",
        }
    }
}

impl Node {
    pub fn new(span: Range<usize>, value: Value, style: Style) -> Self {
        Self { span, value, style, is_decorated: false, tag: None }
    }

    /// A scalar's text, whatever its type.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// The items of a list, or else the node by itself.
    pub fn one_or_many(&self) -> &[Node] {
        match self.kind() {
            Type::List | Type::Null => self.items(),
            _ => std::slice::from_ref(self),
        }
    }

    /// A value that JSON would change, such as `1.10`, stays text.
    pub fn to_json(&self) -> serde_json::Value {
        self.to_json_with(&|node, text| {
            let typed = serde_json::from_str::<serde_json::Value>(text).ok().filter(|_| node.kind() != Type::Text);
            typed.filter(|json| json.to_string().eq(text)).unwrap_or(text.into())
        })
    }

    /// `scalar` converts each scalar that is not null.
    pub fn to_json_with(&self, scalar: &dyn Fn(&Node, &str) -> serde_json::Value) -> serde_json::Value {
        match &self.value {
            Value::List(items) => items.iter().map(|item| item.to_json_with(scalar)).collect(),
            Value::Map(entries) => entries.iter().map(|it| (it.name(), it.value.to_json_with(scalar))).collect(),
            Value::Scalar(text) if self.kind() != Type::Null => scalar(self, text),
            _ => serde_json::Value::Null,
        }
    }

    pub fn entries(&self) -> &[MapEntry] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        MapEntry::find(self.entries(), key).map(|entry| &entry.value)
    }

    pub fn kind(&self) -> Type {
        match &self.value {
            Value::Scalar(text) if self.style == Style::Plain => type_of_plain(text),
            Value::Scalar(_) => Type::Text,
            Value::List(_) => Type::List,
            Value::Map(_) => Type::Map,
            Value::Unreadable => Type::Unreadable,
        }
    }

    /// This node and every node below it, keys included.
    pub fn descendants(&self) -> Vec<&Node> {
        let mut all = Vec::new();
        self.any(&mut |node| {
            all.push(node);
            false
        });
        all
    }

    /// Whether one of the [`Node::descendants`] passes `test`.
    pub fn any<'a>(&'a self, test: &mut impl FnMut(&'a Node) -> bool) -> bool {
        test(self)
            || self.items().iter().any(|item| item.any(test))
            || self.entries().iter().any(|entry| entry.key.any(test) || entry.value.any(test))
    }
}

fn type_of_plain(text: &str) -> Type {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let in_radix = |prefix: &str, radix: u32| {
        unsigned.strip_prefix(prefix).is_some_and(|rest| !rest.is_empty() && rest.chars().all(|c| c.is_digit(radix)))
    };
    let is_decimal = || unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') && text.parse::<f64>().is_ok();
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Type::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Type::Boolean,
        _ if is_decimal() || in_radix("0x", 16) || in_radix("0o", 8) => Type::Number,
        _ if unsigned.eq_ignore_ascii_case(".inf") || text.eq_ignore_ascii_case(".nan") => Type::Number,
        _ if text.split('-').map(str::len).eq([4, 2, 2]) && text.bytes().all(|b| b.is_ascii_digit() || b == b'-') => {
            Type::Date
        }
        _ => Type::Text,
    }
}

/// Whether YAML forbids the character anywhere in a file.
pub fn is_control(character: char) -> bool {
    character.is_control() && !matches!(character, '\t' | '\n' | '\r' | '\u{85}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// Parses `text[range]`, with spans into `text`. Gives `None` if there are only comments.
pub fn parse(text: &str, range: Range<usize>) -> Result<Option<Node>, Error> {
    let source = &text[range.clone()];
    let absolute = |offset: usize| range.start + source.floor_char_boundary(offset);
    let mut tree = Tree::default();
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| Error {
            offset: absolute(error.marker().byte_offset().unwrap_or(0)),
            is_over_limit: matches!(error.kind(), ErrorKind::RecursionLimitExceeded),
            message: in_plain_words(error.kind()).map_or_else(|| error.info(), str::to_owned),
            kind: Some(error.kind().clone()),
        })?;
        let span = span.byte_range().unwrap_or(0..0);
        let span = absolute(span.start)..absolute(span.end.max(span.start));
        let offset = span.start;
        if tree.root.is_some() && matches!(event, Event::DocumentStart { .. }) {
            return Err(Error {
                offset,
                message: "a second YAML document starts here".into(),
                is_over_limit: false,
                kind: None,
            });
        }
        tree.push_event(event, span, text).map_err(|message| Error {
            offset,
            message,
            is_over_limit: true,
            kind: None,
        })?;
    }
    Ok(tree.root)
}

fn in_plain_words(kind: &ErrorKind) -> Option<&'static str> {
    match kind {
        ErrorKind::ExpectedBlockMappingKey
        | ErrorKind::ExpectedBlockSequenceEntry
        | ErrorKind::ExpectedDocumentStart => {
            Some("this line is not valid after the line above; check the indentation of both")
        }
        ErrorKind::InvalidBlockScalarIndent => {
            Some("the text after `|` or `>` must be indented more than this line is")
        }
        ErrorKind::SimpleKeyExpected => Some("expected `key: value`, or an indented line"),
        _ => None,
    }
}

/// A collection whose end has not come yet.
struct OpenCollection {
    node: Node,
    children: Vec<Node>,
    anchor: usize,
    size_before: usize,
}

#[derive(Default)]
struct Tree {
    root: Option<Node>,
    open: Vec<OpenCollection>,
    /// Each anchored node with its expanded size.
    anchors: HashMap<usize, (Node, usize)>,
    aliases: usize,
    size: usize,
}

impl Tree {
    fn push_event(&mut self, event: Event, span: Range<usize>, text: &str) -> Result<(), String> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let (value, span) = if style.is_omitted() {
                    (String::new(), span.start..span.start)
                } else {
                    (value.into_owned(), span.start..span.start + text[span].trim_end().len())
                };
                let style = match style.kind() {
                    ScalarKind::Plain if tag.as_ref().is_some_and(|tag| tag.suffix() == "str") => Style::Quoted,
                    ScalarKind::Plain => Style::Plain,
                    ScalarKind::Literal | ScalarKind::Folded => Style::Block,
                    _ => Style::Quoted,
                };
                let size_before = self.size;
                self.size += 1 + value.len();
                let is_decorated = anchor_id != 0 || tag.is_some();
                let tag = tag.map(|tag| tag.original());
                self.add(Node { span, value: Value::Scalar(value), style, is_decorated, tag }, anchor_id, size_before);
            }
            Event::SequenceStart { style, anchor_id, tag, .. } | Event::MappingStart { style, anchor_id, tag, .. } => {
                if self.open.len() >= limits::YAML_DEPTH {
                    return Err(format!("it nests more than {} levels deep", limits::YAML_DEPTH));
                }
                let style = if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
                let is_decorated = anchor_id != 0 || tag.is_some();
                let tag = tag.map(|tag| tag.original());
                let node = Node { span, value: Value::Unreadable, style, is_decorated, tag };
                self.open.push(OpenCollection {
                    node,
                    children: Vec::new(),
                    anchor: anchor_id,
                    size_before: self.size,
                });
                self.size += 1;
            }
            Event::SequenceEnd { .. } => self.close(span, Value::List),
            Event::MappingEnd { .. } => self.close(span, |children| {
                let mut nodes = children.into_iter();
                Value::Map(std::iter::from_fn(|| Some(MapEntry { key: nodes.next()?, value: nodes.next()? })).collect())
            }),
            Event::Alias { anchor_id, .. } => {
                let (node, size) =
                    self.anchors.get(&anchor_id).ok_or("an alias refers to the node that contains it")?;
                self.aliases += 1;
                self.size += size;
                if self.aliases > limits::YAML_ALIASES || self.size > limits::YAML_EXPANDED_SIZE {
                    return Err(format!("it has over {} aliases, or they expand to over 1 MiB", limits::YAML_ALIASES));
                }
                self.add(Node { span, is_decorated: true, ..node.clone() }, 0, 0);
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, span: Range<usize>, value: fn(Vec<Node>) -> Value) {
        let Some(OpenCollection { mut node, children, anchor, size_before }) = self.open.pop() else { return };
        // A block ends where the next token starts, which is past its comments.
        let end = match children.last() {
            Some(last) if node.style == Style::Block => last.span.end,
            _ => span.end,
        };
        node.span.end = end.max(node.span.start);
        node.value = value(children);
        self.add(node, anchor, size_before);
    }

    fn add(&mut self, node: Node, anchor: usize, size_before: usize) {
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), self.size - size_before));
        }
        match self.open.last_mut() {
            Some(open) => open.children.push(node),
            None => self.root = Some(node),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_are_bytes_of_the_whole_text() {
        let text = "---\n이름: \"값\" # note\nlist: [a, 2]\n";
        let root = parse(text, 4..text.len()).unwrap().unwrap();
        assert_eq!(&text[root.get("이름").unwrap().span.clone()], "\"값\"");
        let list = root.get("list").unwrap();
        assert_eq!(&text[list.span.clone()], "[a, 2]");
        assert_eq!(list.items().iter().map(Node::kind).collect::<Vec<_>>(), [Type::Text, Type::Number]);
    }

    #[test]
    fn alias_bombs_and_deep_nesting_are_over_the_limit() {
        let levels = (1..9).map(|level| format!("k{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(7)));
        for text in [format!("k0: &a0 [x]\n{}", levels.collect::<String>()), format!("a: {}", "[".repeat(5_000))] {
            assert!(parse(&text, 0..text.len()).unwrap_err().is_over_limit);
        }
    }
}
