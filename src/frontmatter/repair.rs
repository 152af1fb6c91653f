//! Classifies the syntax error in one value, and finds the edit after which YAML reads what was typed.

use std::ops::Range;

use super::layout::{is_content, is_prose_key, key_of};
use super::recovery::{SyntaxError, SyntaxErrorKind};
use super::write;
use super::yaml::{self, Node, Style, Value};
use crate::text::edit::Edit;
use crate::text::lines;

pub fn is_block_header(line: &str) -> bool {
    line.trim_end().strip_prefix(['|', '>']).is_some_and(|rest| rest.chars().all(|c| "+-123456789".contains(c)))
}

/// Where a comment seems to start in a line that YAML cannot read. A quote after a `#` shows that it is inside a text.
pub fn comment_start(line: &str) -> Option<usize> {
    line.find(" # ").filter(|at| !line[*at..].contains(['"', '\'']))
}

/// The offset of a colon that YAML reads as the end of a key.
fn key_colon(raw: &str) -> Option<usize> {
    raw.match_indices(':').map(|(at, _)| at).find(|at| raw[at + 1..].chars().next().is_none_or(char::is_whitespace))
}

/// The first character, if no unquoted value may start with it.
fn indicator(raw: &str) -> Option<char> {
    let is_block_indicator = ["- ", "? ", ": "].iter().any(|prefix| raw.starts_with(prefix));
    raw.chars().next().filter(|first| is_block_indicator || "[]{},&*!|>%@`".contains(*first))
}

/// Classifies the syntax error in the line of a list at which the parser stopped, if quoting that line's value fixes it.
pub fn in_list(text: &str, syntax_error: &mut SyntaxError) {
    let line = lines::line_at(text, syntax_error.span.start);
    let mut content = text[line.clone()].trim_start();
    while let Some(item) = content.strip_prefix("- ") {
        content = item.trim_start();
    }
    let key = key_of(content).filter(|(_, is_spaced)| *is_spaced).map(|(key, _)| key);
    let value = match content.split_once(':') {
        Some((_, value)) if key.is_some() => value.trim_start(),
        _ => content,
    };
    let start = line.end - value.len();
    let raw = value[..comment_start(value).unwrap_or(value.len())].trim_end();
    let (kind, offset) = match (indicator(raw), key_colon(raw)) {
        _ if raw.starts_with(['"', '\'']) || line.end > syntax_error.field.end || start < syntax_error.field.start => {
            return;
        }
        (Some(first), _) => (SyntaxErrorKind::Leading(first), 0),
        (None, Some(colon)) => (SyntaxErrorKind::Colon, colon),
        (None, None) => return,
    };
    let quoted = write::quoted(raw);
    if parse_value(&format!("{}{quoted}", &text[syntax_error.field.start..start])).is_some() {
        syntax_error.kind = kind;
        syntax_error.span = start + offset..start + offset + 1;
        syntax_error.key = key.map_or(syntax_error.key.clone(), str::to_owned);
        syntax_error.repair = Some(Edit::replace(start..start + raw.len(), quoted));
    }
}

/// Classifies the syntax error in a scalar value, and finds its repair.
pub fn in_scalar(
    text: &str,
    syntax_error: &mut SyntaxError,
    span: Range<usize>,
    margin: usize,
    is_spaced: bool,
    value: &mut Node,
) {
    let raw = &text[span.clone()];
    let head = &text[syntax_error.field.start..span.start];
    let at = |offset: usize, length: usize| span.start + offset..span.start + offset + length;
    let starts_at_margin = head.contains('\n') && head.rsplit('\n').next().is_some_and(|indent| indent.len() <= margin);
    let unindented = lines::with_offsets(raw).find(|(at, line)| match at {
        0 => starts_at_margin,
        _ => is_content(line) && lines::indent(line) <= margin,
    });
    let first = raw.chars().next().unwrap_or(' ');
    let is_quoted = matches!(first, '"' | '\'');
    let is_wrapped = is_quoted && raw.len() > 1 && raw.ends_with(first);
    let (kind, error_span) = match (unindented, key_colon(raw)) {
        _ if !is_spaced => (SyntaxErrorKind::NoSpaceAfterColon, span.start - 1..span.start),
        (Some((offset, line)), _) => (SyntaxErrorKind::Unindented, at(offset, line.len())),
        _ if is_block_header(raw.lines().next().unwrap_or_default()) => return,
        _ if is_quoted => match closing_quote(raw, first) {
            None if is_wrapped => (SyntaxErrorKind::BadEscape, at(raw.len() - 2, 1)),
            None => (SyntaxErrorKind::UnclosedQuote, at(0, 1)),
            Some(end) if raw[end + 1..].starts_with("# ") => (SyntaxErrorKind::NoSpaceBeforeComment, at(end + 1, 1)),
            Some(end) if end + 1 < raw.len() => (SyntaxErrorKind::TextAfterQuote, at(end, 1)),
            Some(_) if raw.contains('\\') => (SyntaxErrorKind::BadEscape, syntax_error.span.clone()),
            Some(_) => return,
        },
        _ if indicator(raw).is_some() => (SyntaxErrorKind::Leading(first), at(0, 1)),
        (None, Some(offset)) => (SyntaxErrorKind::Colon, at(offset, 1)),
        (None, None) => return,
    };
    syntax_error.kind = kind;
    syntax_error.span = error_span;

    // A paragraph after a blank line may be the body, and words after `>` may be meant as block text.
    let has_second_paragraph =
        raw.lines().any(|line| line.trim().is_empty()) && syntax_error.kind == SyntaxErrorKind::Unindented;
    let is_broken_block = matches!(syntax_error.kind, SyntaxErrorKind::Leading('|' | '>')) && raw.contains('\n');
    syntax_error.is_certain = !has_second_paragraph && !is_broken_block;
    let key = syntax_error.key.as_str();
    let may_be_list = !is_prose_key(key) && !matches!(key, "name" | "metadata" | "hooks") && !key.ends_with("-tools");
    if syntax_error.kind == SyntaxErrorKind::Leading('[')
        && may_be_list
        && let Some((items, repair)) = repair(text, span.clone())
    {
        syntax_error.kind = SyntaxErrorKind::ListItem;
        syntax_error.repair = Some(repair);
        value.value = Value::List(items);
        return;
    }
    match syntax_error.kind {
        SyntaxErrorKind::UnclosedQuote => value.value = Value::Scalar(fold(&raw[1..])),
        SyntaxErrorKind::NoSpaceBeforeComment => {
            let read = parse_value(&text[syntax_error.field.start..syntax_error.span.start]);
            value.value = read.map_or(Value::Unreadable, |read| read.value);
            syntax_error.repair = Some(Edit::insert(syntax_error.span.start, " "));
        }
        // The author meant a map or a list, and quotes would turn it into text.
        SyntaxErrorKind::Colon | SyntaxErrorKind::Leading(_)
            if matches!(syntax_error.key.as_str(), "metadata" | "hooks") =>
        {
            syntax_error.kind = SyntaxErrorKind::Other("write its entries on indented lines below it".into());
            value.value = Value::Unreadable;
        }
        SyntaxErrorKind::TextAfterQuote | SyntaxErrorKind::Leading('[') if syntax_error.key.ends_with("-tools") => {
            let message = "write the tools as one string in quotes, with spaces between them";
            syntax_error.kind = SyntaxErrorKind::Other(message.into());
            value.value = Value::Unreadable;
        }
        _ => {
            let space = if starts_at_margin {
                "  "
            } else if is_spaced {
                ""
            } else {
                " "
            };
            respace_or_quote(text, syntax_error, span, margin, space, value);
        }
    }
}

/// Repairs the value by adding whitespace, or else by quoting it. `space` is the whitespace that is missing before it.
fn respace_or_quote(
    text: &str,
    syntax_error: &mut SyntaxError,
    span: Range<usize>,
    margin: usize,
    space: &str,
    value: &mut Node,
) {
    let head = &text[syntax_error.field.start..span.start];
    let raw = &text[span.clone()];
    let first = raw.chars().next().unwrap_or(' ');
    let is_wrapped = matches!(first, '"' | '\'') && raw.len() > 1 && raw.ends_with(first);
    let indented = reindent(raw, margin + 2);
    // Outer quotes that the author meant as YAML's stay outside the text.
    let is_outer = is_wrapped && (syntax_error.kind == SyntaxErrorKind::BadEscape || !is_two_quotations(raw, first));
    let inner = if is_outer { &indented[1..indented.len() - 1] } else { &indented };
    let needs_only_whitespace =
        matches!(syntax_error.kind, SyntaxErrorKind::NoSpaceAfterColon | SyntaxErrorKind::Unindented);
    let respaced = parse_value(&format!("{head}{space}{indented}"))
        .filter(|read| needs_only_whitespace && (read.style != Style::Plain || read.text() == Some(&fold(raw))));
    if let Some(read) = respaced {
        value.value = read.text().map_or(Value::Unreadable, |text| Value::Scalar(text.to_owned()));
        syntax_error.repair = Some(Edit::replace(span, format!("{space}{indented}")));
    } else if !is_block_header(raw.lines().next().unwrap_or_default()) {
        let quoted = format!("{space}{}", write::quoted(inner));
        if parse_value(&format!("{head}{quoted}")).is_some_and(|read| read.text() == Some(&fold(inner))) {
            value.value = Value::Scalar(fold(inner));
            syntax_error.repair = Some(Edit::replace(span, quoted));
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

/// Whether the text is like `"a" or "b"`, rather than `"say "hi" now"` and `'it's here'`.
fn is_two_quotations(raw: &str, quote: char) -> bool {
    closing_quote(raw, quote)
        .is_some_and(|end| !raw[..end].ends_with([' ', '(']) && raw[end + 1..].starts_with([' ', ',', '\r', '\n']))
}

/// The value of a repaired field, if it now parses.
pub fn parse_value(field: &str) -> Option<Node> {
    match yaml::parse(field, 0..field.len()).ok()??.entries() {
        [entry] => Some(entry.value.clone()),
        _ => None,
    }
}

/// Indents with spaces for tabs, and every line after the first by at least `min_indent`.
pub fn reindent(raw: &str, min_indent: usize) -> String {
    let reindented = raw.split_inclusive('\n').enumerate().map(|(index, line)| {
        let (margin, rest) = line.split_at(lines::indent(line));
        let width = margin.replace('\t', "  ").len();
        let is_short = index > 0 && !rest.trim().is_empty() && width + 1 < min_indent;
        " ".repeat(if is_short { min_indent } else { width }) + rest
    });
    reindented.collect()
}

/// Lines joined as YAML joins them: by a space, or by a newline for each blank line.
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

/// The items that were typed at `span`, and the edit that quotes each. `None` if that is not one list on one line.
pub fn repair(text: &str, span: Range<usize>) -> Option<(Vec<Node>, Edit)> {
    let inner = text[span.clone()].strip_prefix('[')?.strip_suffix(']').filter(|inner| !inner.contains('\n'))?;
    let (mut items, mut written) = (Vec::new(), Vec::new());
    for part in split_at_commas(inner)? {
        let typed = inner[part.clone()].trim();
        let start = span.start + 1 + part.end - inner[part].trim_start().len();
        let quoted = if typed.starts_with(['"', '\'']) { typed.to_owned() } else { write::quoted(typed) };
        let read = parse_value(&format!("item: {quoted}"))?.text()?.to_owned();
        // `key: value` in a list is a map, and quotes would turn it into text.
        if read.is_empty() || (quoted != typed && typed.contains(": ")) {
            return None;
        }
        items.push(Node::new(start..start + typed.len(), Value::Scalar(read), Style::AsTyped));
        written.push(quoted);
    }
    Some((items, Edit::replace(span, format!("[{}]", written.join(", ")))))
}

/// A comma inside a glob's braces or a tool's parentheses separates nothing. `None` if the brackets do not pair up.
fn split_at_commas(inner: &str) -> Option<Vec<Range<usize>>> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, character) in inner.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            ',' if depth == 0 => {
                parts.push(start..at);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(start..inner.len());
    (depth == 0).then_some(parts)
}
