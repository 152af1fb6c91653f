//! Error recovery: reads invalid frontmatter field by field, as its author intended it, and records each syntax error.

use std::ops::Range;

use super::layout::{self, is_content, is_prose_key, key_of};
use super::repair::{self, fold, is_block_header, parse_value, reindent};
use super::yaml::{self, ErrorKind, MapEntry, Node, Style, Value};
use crate::limits;
use crate::text::edit::Edit;
use crate::text::lines;

/// The entries of the map in `text[range]`, each parsed alone so that one syntax error hides nothing else.
pub fn read_fields(
    text: &str,
    range: Range<usize>,
    depth: usize,
    syntax_errors: &mut Vec<SyntaxError>,
) -> Vec<MapEntry> {
    let margin = layout::margin(&text[range.clone()]);
    let fields = layout::split_fields(text, range);
    let mut entries = Vec::new();
    for (index, whole) in fields.iter().enumerate() {
        let first = lines::line_at(text, whole.start);
        let indent = first.start..first.start + lines::indent(&text[first.clone()]);
        let key = key_of(&text[indent.end..first.end]).map(|(key, _)| key);
        let mut field = whole.clone();
        if let Some(key) = key
            && text[indent.clone()] != " ".repeat(margin)
        {
            let has_tab = text[indent.clone()].contains('\t');
            // A field is misaligned only relative to another, so the error covers both.
            let neighbour = fields.get(if index == 0 { 1 } else { index - 1 }).unwrap_or(whole);
            let pair = whole.start.min(neighbour.start)..whole.end.max(neighbour.end);
            syntax_errors.push(SyntaxError {
                key: key.to_owned(),
                repair: Some(Edit::replace(indent.clone(), " ".repeat(margin))),
                is_certain: depth == 0 && text[whole.clone()].trim().lines().count() == 1,
                ..SyntaxError::new(
                    if has_tab { SyntaxErrorKind::Tab } else { SyntaxErrorKind::Misaligned },
                    indent.clone(),
                    pair,
                )
            });
            if has_tab {
                field.start = indent.end;
            }
        }
        let error = match yaml::parse(text, field.clone()) {
            Ok(None) => continue,
            Ok(Some(Node { value: Value::Map(found), .. })) if !loses_first_word(text, &field, &found) => {
                entries.extend(found);
                continue;
            }
            Ok(Some(node)) => (node.span.start, "expected `key: value`".to_owned()),
            Err(error) if names_earlier_anchor(text, &error) => {
                if let Some(key) = key {
                    entries.push(entry(key, indent.end, error.offset..first.end.max(error.offset), Value::Unreadable));
                }
                continue;
            }
            Err(error) => (error.offset, error.message),
        };
        entries.extend(read_invalid_field(text, whole.clone(), error, depth, syntax_errors));
    }
    entries
}

fn entry(key: &str, at: usize, span: Range<usize>, value: Value) -> MapEntry {
    let name = Value::Scalar(key.trim_matches(['"', '\'']).to_owned());
    MapEntry { key: Node::new(at..at + key.len(), name, Style::Plain), value: Node::new(span, value, Style::AsTyped) }
}

/// Whether the error arises only because the field was parsed without the earlier field that defines its anchor.
fn names_earlier_anchor(text: &str, error: &yaml::Error) -> bool {
    let (before, alias) = text.split_at(error.offset);
    let name = alias.strip_prefix('*').and_then(|rest| rest.split([' ', ',', ']', '}', '\r', '\n']).next());
    error.kind == Some(ErrorKind::UnknownAnchor) && name.is_some_and(|name| before.contains(&format!(" &{name}")))
}

/// Whether a sentence starts with `!` or `&`, which makes its first word a tag or an anchor.
pub fn loses_first_word(text: &str, range: &Range<usize>, entries: &[MapEntry]) -> bool {
    entries.iter().any(|MapEntry { key, value }| {
        let between = text.get(key.span.end..value.span.start).unwrap_or_default();
        let is_prose = key.text().is_some_and(is_prose_key) || value.text().is_some_and(|text| text.contains(' '));
        let is_custom_tag = between.contains('!') && !between.contains("!!");
        let is_unused_anchor = between.split_once('&').is_some_and(|(_, name)| {
            let outer = &text[..text.ceil_char_boundary(range.end.max(limits::FRONTMATTER_BYTES))];
            is_prose && !outer.contains(&format!("*{}", name.trim()))
        });
        let is_on_one_line = value.span.is_empty() || (value.style == Style::Plain && !between.contains('\n'));
        value.is_decorated && value.text().is_some() && is_on_one_line && (is_custom_tag || is_unused_anchor)
    })
}

fn read_invalid_field(
    text: &str,
    field: Range<usize>,
    (offset, message): (usize, String),
    depth: usize,
    syntax_errors: &mut Vec<SyntaxError>,
) -> Option<MapEntry> {
    let first = lines::line_at(text, field.start);
    let margin = lines::indent(&text[first.clone()]);
    let at_error = offset..text.ceil_char_boundary(offset + 1).min(lines::line_at(text, offset).end).max(offset);
    let mut syntax_error = SyntaxError::new(SyntaxErrorKind::Other(message), at_error, field.clone());
    let key_start = first.start + margin;
    let content = &text[key_start..first.end];
    if let Some(name) = layout::key_before_wide_colon(content) {
        let colon = key_start + name.len()..key_start + name.len() + '：'.len_utf8();
        let span = value_span(text, colon.end..field.end);
        let repair = Some(Edit::replace(colon.clone(), if text[colon.end..].starts_with(' ') { ":" } else { ": " }));
        syntax_errors.push(SyntaxError {
            kind: SyntaxErrorKind::WideColon,
            key: name.to_owned(),
            span: colon,
            repair,
            ..syntax_error
        });
        return Some(entry(name, key_start, span.clone(), Value::Scalar(fold(&text[span]))));
    }
    let Some((name, is_spaced)) = key_of(content) else {
        syntax_errors.push(if is_content(content) {
            SyntaxError::new(SyntaxErrorKind::NotAField, key_start..first.end, field)
        } else {
            syntax_error
        });
        return None;
    };
    let after_colon = key_start + content.find(':')? + 1;
    let span = value_span(text, after_colon..field.end.max(after_colon));
    let raw = &text[span.clone()];
    let starts_below = span.start > first.end;
    let is_list = starts_below && raw.starts_with("- ");
    let is_map = starts_below && key_of(raw).is_some_and(|(_, is_spaced)| is_spaced) && !is_prose_key(name);
    let is_block_scalar = is_block_header(raw.lines().next().unwrap_or_default());

    let MapEntry { key, mut value } = entry(name, key_start, span.clone(), Value::Unreadable);
    syntax_error.key = key.text().unwrap_or_default().to_owned();
    let tab = lines::with_offsets(&text[field.clone()])
        .skip(1)
        .find(|(_, line)| line[..lines::indent(line)].contains('\t') && is_content(line));
    if let Some((at, line)) = tab {
        let untabbed = reindent(&text[field.clone()], 0);
        syntax_error.kind = SyntaxErrorKind::Tab;
        syntax_error.span = field.start + at..field.start + at + lines::indent(line);
        if let Some(read) = parse_value(&untabbed) {
            value.value = match read.text() {
                Some(text) => Value::Scalar(text.to_owned()),
                None => with_tabs_as_spaces(text, &field).unwrap_or(Value::Unreadable),
            };
            syntax_error.repair = Some(Edit::replace(field, untabbed));
        }
    } else if is_map && depth < limits::YAML_DEPTH && lines::indent(&text[lines::line_at(text, span.start)]) > margin {
        let known = syntax_errors.len();
        let entries = read_fields(text, lines::next_start(text, first.end)..field.end, depth + 1, syntax_errors);
        value.value = Value::Map(entries);
        if syntax_errors.len() > known {
            return Some(MapEntry { key, value });
        }
    } else if is_list {
        repair::in_list(text, &mut syntax_error);
    } else if !is_map {
        let intended =
            if is_block_scalar { raw.lines().skip(1).collect::<Vec<_>>().join("\n") } else { raw.to_owned() };
        value.value = Value::Scalar(fold(&intended));
        repair::in_scalar(text, &mut syntax_error, span, margin, is_spaced, &mut value);
    }
    let control = text[syntax_error.field.clone()].char_indices().find(|(_, character)| yaml::is_control(*character));
    if let (SyntaxErrorKind::Other(_), Some((at, control))) = (&syntax_error.kind, control) {
        let start = syntax_error.field.start + at;
        syntax_error.kind = SyntaxErrorKind::Control(control);
        syntax_error.span = start..start + control.len_utf8();
        syntax_error.is_certain = false;
        // The parser stops at the first control character. Remove them all, as a round of fixing for each is too slow.
        let rest = start..syntax_error.field.end;
        syntax_error.repair = Some(Edit::replace(rest.clone(), text[rest].replace(yaml::is_control, "")));
    }
    syntax_errors.push(syntax_error);
    Some(MapEntry { key, value })
}

/// The value of a field that is indented with tabs. Each becomes one space, so that the spans fit `text`.
fn with_tabs_as_spaces(text: &str, field: &Range<usize>) -> Option<Value> {
    let parsed = yaml::parse(&text[..field.end].replace('\t', " "), field.clone()).ok()??;
    Some(parsed.entries().first()?.value.value.clone())
}

/// The value in `range`, without the whitespace and comments around it.
fn value_span(text: &str, range: Range<usize>) -> Range<usize> {
    let content = lines::with_offsets(&text[range.clone()]).filter(|(_, line)| is_content(line));
    let (first, last) = content.fold((None, None), |(first, _), line| (first.or(Some(line)), Some(line)));
    let (Some((first_at, first)), Some((last_at, last))) = (first, last) else { return range.start..range.start };
    let start = range.start + first_at + lines::indent(first);
    let comment = repair::comment_start(last);
    start..(range.start + last_at + last[..comment.unwrap_or(last.len())].trim_end().len()).max(start)
}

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
