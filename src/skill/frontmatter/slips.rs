//! Reads frontmatter field by field as its author meant it, and names each place where YAML reads otherwise.

use std::ops::Range;

use super::yaml::{self, Entry, Node, Style, Value};
use crate::base::edit::Edit;
use crate::base::{limits, lines};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SlipKind {
    /// An unquoted value holds a colon and a space.
    Colon,
    /// An unquoted value starts with a character that YAML gives a meaning.
    Leading(char),
    TextAfterQuote,
    UnclosedQuote,
    BadEscape,
    /// A value goes on at the start of the next line.
    Unindented,
    Tab,
    NoSpaceAfterColon,
    /// Any other syntax error, in the parser's words.
    Other(String),
}

#[derive(Clone, Debug)]
pub struct Slip {
    pub kind: SlipKind,
    /// Empty if the fault lies in no field.
    pub key: String,
    pub is_top_level: bool,
    /// Where to point.
    pub span: Range<usize>,
    /// The whole field: its key and all its lines.
    pub field: Range<usize>,
    /// Makes YAML read what was typed.
    pub repair: Option<Edit>,
}

/// The entries of the map in `text[range]`, each parsed alone so that one slip hides nothing else.
pub fn read_fields(text: &str, range: Range<usize>, depth: usize, slips: &mut Vec<Slip>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for field in split_fields(text, range) {
        let error = match yaml::parse(text, field.clone()) {
            Ok(None) => continue,
            Ok(Some(Node { value: Value::Map(found), .. })) if !loses_first_word(text, &field, &found) => {
                entries.extend(found);
                continue;
            }
            Ok(Some(node)) => (node.span.start, "expected `key: value`".to_owned()),
            Err(error) => (error.offset, error.message),
        };
        entries.extend(read_slipped(text, field, error, depth, slips));
    }
    entries
}

/// Whether a sentence starts with `!` or `&`, which makes its first word a tag or an anchor.
pub fn loses_first_word(text: &str, range: &Range<usize>, entries: &[Entry]) -> bool {
    entries.iter().any(|Entry { key, value }| {
        let between = text.get(key.span.end..value.span.start).unwrap_or_default();
        let is_prose = value.style == Style::Plain && value.text().is_some_and(|text| text.contains(' '));
        let is_custom_tag = between.contains('!') && !between.contains("!!");
        let is_unused_anchor = between.split_once('&').is_some_and(|(_, name)| {
            let outer = &text[..text.ceil_char_boundary(range.end.max(limits::FRONTMATTER_BYTES))];
            is_prose && !outer.contains(&format!("*{}", name.trim()))
        });
        value.is_decorated && value.text().is_some() && (is_custom_tag || is_unused_anchor)
    })
}

/// The key that starts `line`, and whether a blank follows its colon.
fn key_of(line: &str) -> Option<(&str, bool)> {
    let (key, rest) = line.split_once(':')?;
    let bare = key.trim_end().trim_matches(['"', '\'']);
    let is_word =
        bare.starts_with(char::is_alphanumeric) && bare.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let is_spaced = rest.is_empty() || rest.starts_with([' ', '\t']);
    (is_word && (is_spaced || (bare.is_ascii() && !rest.starts_with("//")))).then_some((key.trim_end(), is_spaced))
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

fn split_fields(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let block = &text[range.clone()];
    let margin = block.lines().find(|line| is_content(line)).map_or(0, lines::indent);
    let starts_field = |line: &str| lines::indent(line) <= margin && key_of(line.trim_start()).is_some();
    let starts = lines::with_offsets(block).filter(|(at, line)| *at > 0 && starts_field(line));
    let mut bounds: Vec<usize> = std::iter::once(0).chain(starts.map(|(at, _)| at)).collect();
    bounds.push(block.len());
    bounds.windows(2).map(|pair| range.start + pair[0]..range.start + pair[1]).collect()
}

fn read_slipped(
    text: &str,
    field: Range<usize>,
    (offset, message): (usize, String),
    depth: usize,
    slips: &mut Vec<Slip>,
) -> Option<Entry> {
    let first = lines::around(text, field.start);
    let margin = lines::indent(&text[first.clone()]);
    let at_error = offset..text.ceil_char_boundary(offset + 1).min(lines::around(text, offset).end).max(offset);
    let mut slip = Slip {
        kind: SlipKind::Other(message),
        key: String::new(),
        is_top_level: depth == 0,
        span: at_error,
        field: field.clone(),
        repair: None,
    };
    let Some((name, is_spaced)) = key_of(&text[first.start + margin..first.end]) else {
        slips.push(slip);
        return None;
    };
    let key_span = first.start + margin..first.start + margin + name.len();
    slip.key = name.trim_matches(['"', '\'']).to_owned();
    let key = Node::new(key_span.clone(), Value::Scalar(slip.key.clone()), Style::Plain);
    let after_colon = key_span.end + text[key_span.end..].find(':')? + 1;
    let span = value_span(text, after_colon..field.end.max(after_colon));
    let raw = &text[span.clone()];
    let starts_below = span.start > first.end;
    let is_list = starts_below && raw.starts_with("- ");
    let is_map = starts_below && key_of(raw).is_some_and(|(_, is_spaced)| is_spaced) && !is_prose_key(&slip.key);
    let is_block_scalar = is_block_header(raw.lines().next().unwrap_or_default());

    let mut value = Node::new(span.clone(), Value::Unreadable, Style::AsTyped);
    let tab = lines::with_offsets(&text[field.clone()])
        .find(|(_, line)| line[..lines::indent(line)].contains('\t') && is_content(line));
    if let Some((at, line)) = tab {
        let untabbed = reindent(&text[field.clone()], 0);
        (slip.kind, slip.span) = (SlipKind::Tab, field.start + at..field.start + at + lines::indent(line));
        if let Some(read) = reread(&untabbed) {
            value.value = read.text().map_or(Value::Unreadable, |text| Value::Scalar(text.to_owned()));
            slip.repair = Some(Edit::replace(field, untabbed));
        }
    } else if is_map && depth < limits::YAML_DEPTH && lines::indent(&text[lines::around(text, span.start)]) > margin {
        let known = slips.len();
        let entries = read_fields(text, lines::next_start(text, first.end)..field.end, depth + 1, slips);
        value.value = Value::Map(entries);
        if slips.len() > known {
            return Some(Entry { key, value });
        }
    } else if !is_list && !is_map {
        let meant = if is_block_scalar { raw.lines().skip(1).collect::<Vec<_>>().join("\n") } else { raw.to_owned() };
        value.value = Value::Scalar(fold(&meant));
        diagnose(text, &mut slip, span, margin, is_spaced, &mut value);
    }
    slips.push(slip);
    Some(Entry { key, value })
}

/// Whether the key's value is a sentence, in which YAML's special characters are just text.
pub fn is_prose_key(key: &str) -> bool {
    matches!(key, "description" | "when_to_use" | "compatibility" | "argument-hint")
}

fn is_block_header(line: &str) -> bool {
    line.trim_end().strip_prefix(['|', '>']).is_some_and(|rest| rest.chars().all(|c| "+-123456789".contains(c)))
}

/// The value in `range`, without the blanks and comments around it.
fn value_span(text: &str, range: Range<usize>) -> Range<usize> {
    let content = lines::with_offsets(&text[range.clone()]).filter(|(_, line)| is_content(line));
    let (first, last) = content.fold((None, None), |(first, _), line| (first.or(Some(line)), Some(line)));
    let (Some((first_at, first)), Some((last_at, last))) = (first, last) else { return range.start..range.start };
    let start = range.start + first_at + lines::indent(first);
    let comment = last.find(" # ").filter(|at| !last[*at..].contains(['"', '\'']));
    start..(range.start + last_at + last[..comment.unwrap_or(last.len())].trim_end().len()).max(start)
}

/// Names the slip in a scalar value, and finds its repair.
fn diagnose(text: &str, slip: &mut Slip, span: Range<usize>, margin: usize, is_spaced: bool, value: &mut Node) {
    let raw = &text[span.clone()];
    let head = &text[slip.field.start..span.start];
    let at = |offset: usize, length: usize| span.start + offset..span.start + offset + length;
    let unindented =
        lines::with_offsets(raw).skip(1).find(|(_, line)| is_content(line) && lines::indent(line) <= margin);
    let colon = raw
        .match_indices(':')
        .map(|(at, _)| at)
        .find(|at| raw[at + 1..].chars().next().is_none_or(char::is_whitespace));
    let first = raw.chars().next().unwrap_or(' ');
    let is_quoted = matches!(first, '"' | '\'');
    let is_wrapped = is_quoted && raw.len() > 1 && raw.ends_with(first);
    let is_indicator = "[]{},&*!|>%@`".contains(first) || ["- ", "? ", ": "].iter().any(|mark| raw.starts_with(mark));
    let (kind, place) = match (unindented, colon) {
        _ if !is_spaced => (SlipKind::NoSpaceAfterColon, span.start - 1..span.start),
        (Some((offset, line)), _) => (SlipKind::Unindented, at(offset, line.len())),
        _ if is_block_header(raw.lines().next().unwrap_or_default()) => return,
        _ if is_quoted => match closing_quote(raw, first) {
            None if is_wrapped => (SlipKind::BadEscape, at(raw.len() - 2, 1)),
            None => (SlipKind::UnclosedQuote, at(0, 1)),
            Some(end) if end + 1 < raw.len() => (SlipKind::TextAfterQuote, at(end, 1)),
            Some(_) if raw.contains('\\') => (SlipKind::BadEscape, slip.span.clone()),
            Some(_) => return,
        },
        _ if is_indicator => (SlipKind::Leading(first), at(0, 1)),
        (None, Some(offset)) => (SlipKind::Colon, at(offset, 1)),
        (None, None) => return,
    };
    (slip.kind, slip.span) = (kind, place);

    let space = if is_spaced { "" } else { " " };
    let indented = reindent(raw, margin + 2);
    // Outer quotes that the author meant as YAML's stay outside the text.
    let is_outer = is_wrapped && (slip.kind == SlipKind::BadEscape || !is_two_quotations(raw, first));
    let inner = if is_outer { &indented[1..indented.len() - 1] } else { &indented };
    let needs_only_blanks = matches!(slip.kind, SlipKind::NoSpaceAfterColon | SlipKind::Unindented);
    let respaced = reread(&format!("{head}{space}{indented}"))
        .filter(|read| needs_only_blanks && (read.style != Style::Plain || read.text() == Some(&fold(raw))));
    if let Some(read) = respaced {
        value.value = read.text().map_or(Value::Unreadable, |text| Value::Scalar(text.to_owned()));
        slip.repair = Some(Edit::replace(span, format!("{space}{indented}")));
    } else if slip.kind != SlipKind::UnclosedQuote && !is_block_header(raw.lines().next().unwrap_or_default()) {
        let quoted = format!("{space}{}", yaml::quoted(inner));
        if reread(&format!("{head}{quoted}")).is_some_and(|read| read.text() == Some(&fold(inner))) {
            value.value = Value::Scalar(fold(inner));
            slip.repair = Some(Edit::replace(span, quoted));
        }
    }
}

fn closing_quote(raw: &str, quote: char) -> Option<usize> {
    let mut characters = raw.char_indices().skip(1).peekable();
    while let Some((at, character)) = characters.next() {
        let is_doubled = character == '\'' && characters.peek().is_some_and(|(_, next)| *next == '\'');
        if (quote == '"' && character == '\\') || (quote == '\'' && is_doubled) {
            characters.next();
        } else if character == quote {
            return Some(at);
        }
    }
    None
}

/// `"a" or "b"`, as against `"say "hi" now"` and `'it's here'`.
fn is_two_quotations(raw: &str, quote: char) -> bool {
    closing_quote(raw, quote)
        .is_some_and(|end| !raw[..end].ends_with([' ', '(']) && raw[end + 1..].starts_with([' ', ',']))
}

/// The value of a repaired field, if it now parses.
fn reread(field: &str) -> Option<Node> {
    match yaml::parse(field, 0..field.len()).ok()??.entries() {
        [entry] => Some(entry.value.clone()),
        _ => None,
    }
}

/// Indents with spaces for tabs, and every line after the first by at least `least`.
fn reindent(raw: &str, least: usize) -> String {
    let reindented = raw.split_inclusive('\n').enumerate().map(|(index, line)| {
        let (margin, rest) = line.split_at(lines::indent(line));
        let width = margin.replace('\t', "  ").len();
        let is_short = index > 0 && !rest.trim().is_empty() && width + 1 < least;
        " ".repeat(if is_short { least } else { width }) + rest
    });
    reindented.collect()
}

/// Lines joined as YAML joins them: by a space, or by a line end for each blank line.
pub fn fold(raw: &str) -> String {
    let mut folded = String::new();
    for line in raw.lines().map(|line| line.trim_matches([' ', '\t'])) {
        if line.is_empty() {
            folded.push('\n');
        } else if !folded.is_empty() && !folded.ends_with('\n') {
            folded.push(' ');
        }
        folded.push_str(line);
    }
    folded
}
