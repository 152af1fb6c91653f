//! Reads the YAML that most skills are written in, in a tenth of the parser's time: maps and lists of one-line values.
//!
//! It gives up at anything else, so it never judges a fault. A property test holds it to the parser's result.

use std::iter::Peekable;
use std::ops::Range;

use super::write::needs_escape;
use super::yaml::{MapEntry, Node, Style, Value};
use crate::text::{lines, scan};

/// Both are well inside what the parser and skillcheck's limits allow.
const MAX_KEY: usize = 100;
const DEEPEST_INDENT: usize = 8;

/// A line that is not blank, from its first character.
#[derive(Clone, Copy)]
struct Line<'a> {
    indent: usize,
    start: usize,
    content: &'a str,
}

pub fn parse(text: &str, range: Range<usize>) -> Option<Node> {
    let source = &text[range.clone()];
    let unusual = scan::find(source, 0, |[byte, ..]| !(byte.is_in(b' '..=b'~') | byte.is(b'\n')));
    if unusual.is_some_and(|at| source[at..].contains(|c| c != '\n' && needs_escape(c))) {
        return None;
    }
    let lines = lines::with_offsets(source).map(|(at, line)| {
        let indent = lines::indent(line);
        Line { indent, start: range.start + at + indent, content: line[indent..].trim_end_matches(' ') }
    });
    let mut lines = lines.filter(|line| !line.content.is_empty()).peekable();
    map(&mut lines, 0).filter(|_| lines.next().is_none())
}

fn map<'a>(lines: &mut Peekable<impl Iterator<Item = Line<'a>>>, indent: usize) -> Option<Node> {
    let mut entries = Vec::new();
    while let Some(line) = lines.next_if(|line| line.indent == indent) {
        let length = line.content.bytes().position(|byte| !byte.is_ascii_alphanumeric() && !b"-_".contains(&byte))?;
        let (name, rest) = line.content.split_at(length);
        if length > MAX_KEY || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let key = Node::new(line.start..line.start + length, Value::Scalar(name.to_owned()), Style::Plain);
        let value = match rest {
            ":" => match *lines.peek().filter(|below| (indent + 1..=DEEPEST_INDENT).contains(&below.indent))? {
                below if below.content.starts_with('-') => list(lines, below)?,
                below => map(lines, below.indent)?,
            },
            _ => scalar(rest.strip_prefix(": ")?, line)?,
        };
        entries.push(MapEntry { key, value });
    }
    let span = entries.first()?.key.span.start..entries.last()?.value.span.end;
    Some(Node::new(span, Value::Map(entries), Style::Block))
}

fn list<'a>(lines: &mut Peekable<impl Iterator<Item = Line<'a>>>, first: Line) -> Option<Node> {
    let items = std::iter::from_fn(|| lines.next_if(|line| line.indent == first.indent));
    let items: Vec<Node> = items.map(|line| scalar(line.content.strip_prefix("- ")?, line)).collect::<Option<_>>()?;
    Some(Node::new(first.start..items.last()?.span.end, Value::List(items), Style::Block))
}

/// The value that is `typed` at the end of `line`.
fn scalar(typed: &str, line: Line) -> Option<Node> {
    let (text, style) = match *typed.as_bytes() {
        [quote @ (b'"' | b'\''), ref inside @ .., last] => {
            let is_literal = last == quote && memchr::memchr2(quote, b'\\', inside).is_none();
            (is_literal.then(|| &typed[1..=inside.len()])?, Style::Quoted)
        }
        _ => {
            let ends_early = memchr::memchr2_iter(b':', b'#', typed.as_bytes())
                .any(|at| typed[..=at].ends_with(" #") || typed[at..].starts_with(": ") || &typed[at..] == ":");
            let is_plain = typed.starts_with(char::is_alphanumeric) && !typed.ends_with(char::is_whitespace);
            ((is_plain && !ends_early).then_some(typed)?, Style::Plain)
        }
    };
    let end = line.start + line.content.len();
    Some(Node::new(end - typed.len()..end, Value::Scalar(text.to_owned()), style))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::yaml::parse_in_full;
    use super::*;

    #[test]
    fn an_ordinary_frontmatter_is_read() {
        let text =
            "name: a-b\ndescription: \"Does x: y\"\n\nmetadata:\n  tags:\n    - C#\n    - '한국어'\nlicense: MIT\n";
        let root = parse(text, 0..text.len());
        assert_eq!(root.as_ref().map(|root| root.entries().len()), Some(4));
        assert_eq!(root, parse_in_full(text, 0..text.len()).unwrap());
    }

    const VALUE: &str = r#"( ([a1é]|"[a:# ']{0,3}"|'[a:# "]{0,3}')){0,1}"#;
    const NOISE: &str = r#"([ :#'"\\\[\],&*!|>%@`?a\t\r\u{85}\u{a0}\u{2028}-]|\n|\n  ){1,3}"#;

    fn line() -> impl Strategy<Value = String> {
        let noise = prop_oneof![8 => Just(String::new()), 1 => NOISE];
        ("(||| |  |  |    )", "(a:|b-c:|a:|-)", VALUE, noise).prop_map(|parts| <[String; 4]>::from(parts).concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5_000,
            rng_seed: RngSeed::Fixed(12),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn what_is_read_is_what_the_parser_reads(
            first in "(k:\n  a: b|k:\n  - b|k: v)",
            lines in prop::collection::vec(line(), 0..4),
        ) {
            let text = format!("---\n{first}\n{}", lines.join("\n"));
            if let Some(root) = parse(&text, 4..text.len()) {
                prop_assert_eq!(Some(Some(root)), parse_in_full(&text, 4..text.len()).ok());
            }
        }
    }
}
