//! A syntax error in frontmatter, with its repair.

use std::ops::Range;

use crate::text::edit::Edit;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    /// An unquoted value holds a colon and a space.
    Colon,
    /// An unquoted value starts with a character that YAML gives a meaning.
    Leading(char),
    /// An unquoted item of a list in brackets holds such a character.
    ListItem,
    TextAfterQuote,
    UnclosedQuote,
    BadEscape,
    /// A value continues at the start of the next line.
    Unindented,
    Tab,
    NoSpaceAfterColon,
    /// A full-width `：` instead of `:`.
    WideColon,
    /// A key is indented unlike the keys beside it.
    Misaligned,
    /// A comment touches a closing quote.
    NoSpaceBeforeComment,
    Control(char),
    /// A line that belongs to no field.
    NotAField,
    /// Any other syntax error, in the parser's words.
    Other(String),
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    /// Empty if the error is in no field.
    pub key: String,
    /// The text that the finding underlines.
    pub span: Range<usize>,
    /// The whole field: its key and all its lines.
    pub field: Range<usize>,
    /// Makes YAML read what was typed.
    pub repair: Option<Edit>,
    /// Whether the repair is the only thing that the author can have meant.
    pub is_certain: bool,
}

impl SyntaxError {
    /// With no key and no repair.
    pub fn new(kind: SyntaxErrorKind, span: Range<usize>, field: Range<usize>) -> Self {
        Self { kind, key: String::new(), span, field, repair: None, is_certain: true }
    }
}
