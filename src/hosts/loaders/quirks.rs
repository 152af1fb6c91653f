//! The corners of YAML on which parsers disagree.

use std::ops::Range;

use foldhash::HashSet;

use super::types;
use crate::skill::frontmatter::yaml::{MapEntry, Node, Style, Type, Value, is_control};
use crate::text::lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// A character that YAML does not count as printable.
    Control,
    /// The same, where JavaScript's parsers do not look: in a comment, or above U+001F in quotes.
    ShieldedControl,
    /// U+0085, U+2028 or U+2029 inside an unquoted line, which YAML 1.1 takes for its end.
    UnicodeLineEnd,
    /// A tab that is in no quotes, block text or comment.
    Tab,
    Flow,
    /// An anchor, an alias or a tag.
    Decoration,
    /// A tag that is unknown, or does not fit its value.
    BadTag,
    RepeatedKey,
    /// Maps under one parent that are not indented alike.
    UnevenIndent,
    /// As in `{{name}}`.
    CollectionAsKey,
    QuestionMarkInFlow,
    ImpossibleDate,
    /// `=` or `<<` as a whole value.
    ReservedValue,
    /// A quoted or bracketed value that goes on in a line that is not indented.
    ShallowLine,
}

pub type Found = (Quirk, Range<usize>);

/// The quirks in `text[range]`, whose fields are `entries`, in the order written.
pub fn find(text: &str, range: Range<usize>, entries: &[MapEntry]) -> Vec<Found> {
    let mut search = Search { text, found: Vec::new(), shields: Vec::new() };
    search.map(entries, false);
    search.characters(range);
    search.found.sort_by_key(|(_, span)| span.start);
    search.found
}

struct Search<'a> {
    text: &'a str,
    found: Vec<Found>,
    /// The scalars that are not plain, in the order written.
    shields: Vec<(Range<usize>, Style)>,
}

impl Search<'_> {
    fn note(&mut self, quirk: Quirk, span: &Range<usize>, applies: bool) {
        self.found.extend(applies.then(|| (quirk, span.clone())));
    }

    fn column(&self, node: &Node) -> usize {
        lines::context(self.text, &node.span).0.len()
    }

    fn map(&mut self, entries: &[MapEntry], in_flow: bool) {
        let (mut seen, mut inner_margin) = (HashSet::default(), None);
        for MapEntry { key, value } in entries {
            self.note(Quirk::RepeatedKey, &key.span, key.text().is_some_and(|name| !seen.insert(name)));
            self.note(Quirk::CollectionAsKey, &key.span, key.text().is_none());
            let is_reserved = value.style == Style::Plain && matches!(value.text(), Some("=" | "<<"));
            self.note(Quirk::ReservedValue, &value.span, is_reserved);
            if let Some(first) = value.entries().first().filter(|_| value.style == Style::Block && !value.is_decorated)
            {
                let margin = self.column(&first.key);
                self.note(Quirk::UnevenIndent, &first.key.span, *inner_margin.get_or_insert(margin) != margin);
            }
            if !in_flow && matches!(value.style, Style::Quoted | Style::Flow) {
                self.shallow_line(value, self.column(key));
            }
            self.node(key, in_flow);
            self.node(value, in_flow);
        }
    }

    fn shallow_line(&mut self, node: &Node, margin: usize) {
        let is_shallow = |line: &str| {
            let is_closer = node.style == Style::Flow && line.trim_start().starts_with([']', '}']);
            !line.trim().is_empty() && !is_closer && line.len() - line.trim_start_matches(' ').len() <= margin
        };
        let line = lines::with_offsets(&self.text[node.span.clone()]).skip(1).find(|(_, line)| is_shallow(line));
        let span = |(at, line): (usize, &str)| node.span.start + at..node.span.start + at + line.len();
        self.found.extend(line.map(|line| (Quirk::ShallowLine, span(line))));
    }

    fn node(&mut self, node: &Node, in_flow: bool) {
        let span = &node.span;
        self.note(Quirk::Decoration, span, node.is_decorated);
        if node.is_decorated && self.text[span.clone()].starts_with('*') {
            return;
        }
        self.note(Quirk::Flow, span, node.style == Style::Flow && !in_flow);
        self.note(Quirk::BadTag, span, node.tag.as_deref().is_some_and(|tag| !fits(tag, node)));
        let in_flow = in_flow || node.style == Style::Flow;
        match &node.value {
            Value::Map(entries) => self.map(entries, in_flow),
            Value::List(items) => items.iter().for_each(|item| self.node(item, in_flow)),
            Value::Scalar(text) if node.style == Style::Plain => {
                self.note(Quirk::QuestionMarkInFlow, span, in_flow && text.contains('?'));
                self.note(Quirk::ImpossibleDate, span, types::is_impossible_date(text));
            }
            _ => self.shields.push((span.clone(), node.style)),
        }
    }

    fn characters(&mut self, range: Range<usize>) {
        let is_odd =
            |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
        let yaml = &self.text[range.clone()];
        let is_plain = yaml.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n'));
        if is_plain || !yaml.contains(is_odd) {
            return;
        }
        let mut shields = std::mem::take(&mut self.shields).into_iter().peekable();
        let (mut in_comment, mut previous) = (false, '\n');
        for (at, character) in self.text[range.clone()].char_indices() {
            let span = range.start + at..range.start + at + character.len_utf8();
            while shields.next_if(|(shield, _)| shield.end <= span.start).is_some() {}
            let shield = shields.peek().filter(|(shield, _)| shield.start <= span.start).map(|(_, style)| *style);
            let starts_comment = character == '#' && shield.is_none() && matches!(previous, ' ' | '\t' | '\n');
            (in_comment, previous) = (character != '\n' && (in_comment || starts_comment), character);
            let is_quoted = matches!(shield, Some(Style::Quoted | Style::AsTyped));
            let quirk = match character {
                '\t' if shield.is_none() && !in_comment => Quirk::Tab,
                '\u{85}' | '\u{2028}' | '\u{2029}' if !is_quoted => Quirk::UnicodeLineEnd,
                _ if !is_control(character) => continue,
                '\0' => Quirk::Control,
                _ if in_comment || (is_quoted && character > ' ') => Quirk::ShieldedControl,
                _ => Quirk::Control,
            };
            let is_harmless = quirk == Quirk::UnicodeLineEnd && self.text[span.end..].starts_with([' ', '\r', '\n']);
            self.note(quirk, &span, !is_harmless);
        }
    }
}

fn fits(tag: &str, node: &Node) -> bool {
    let typed = node.text().map(|text| Node::new(0..0, Value::Scalar(text.to_owned()), Style::Plain).kind());
    match tag {
        "!" => true,
        "!!str" | "!!binary" => typed.is_some(),
        "!!int" | "!!float" => typed == Some(Type::Number),
        "!!bool" => typed == Some(Type::Boolean),
        "!!null" => typed == Some(Type::Null),
        "!!timestamp" => typed == Some(Type::Date),
        "!!map" | "!!set" => node.kind() == Type::Map,
        "!!seq" | "!!omap" | "!!pairs" => node.kind() == Type::List,
        _ => false,
    }
}
