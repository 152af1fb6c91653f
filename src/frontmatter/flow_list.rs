//! Repairs a list in brackets that YAML cannot read, such as `[**/*.ts, **/*.tsx]`.

use std::ops::Range;

use super::repair::parse_value;
use super::write;
use super::yaml::{Node, Style, Value};
use crate::text::edit::Edit;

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
