//! The YAML constructs on which parsers disagree.

use std::ops::Range;

use foldhash::HashSet;

use super::yaml11;
use crate::frontmatter::yaml::{MapEntry, Node, Style, Type, Value, is_control};
use crate::text::lines;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    /// A character that YAML does not count as printable.
    Control,
    /// A control character that JavaScript parsers do not check: in a comment, or above U+001F in quotes.
    ControlInQuotesOrComment,
    /// U+0085, U+2028 or U+2029 inside an unquoted line, which YAML 1.1 reads as a line break.
    UnicodeLineBreak,
    /// A tab outside quotes, block scalars and comments.
    Tab,
    /// A list in brackets or a map in braces.
    Flow,
    /// An anchor, an alias or a tag.
    AnchorOrTag,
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
    /// A quoted or bracketed value that continues on a line that is not indented.
    UnindentedLine,
    /// A line that starts with a tab, in a plain scalar or right after a block scalar.
    TabStartsLine,
    /// A plain scalar that continues on a line that starts with a quote, a bracket or `%`.
    SyntaxStartsLine,
    /// A line that starts with `: `.
    NoKey,
    /// An integer that does not fit in 64 bits.
    HugeInteger,
}

pub type FoundConstruct = (Construct, Range<usize>);

/// The constructs in `text[range]`, whose fields are `entries`, in the order written.
pub fn find(text: &str, range: Range<usize>, entries: &[MapEntry]) -> Vec<FoundConstruct> {
    let mut search = ConstructSearch { text, found: Vec::new(), non_plain_scalars: Vec::new() };
    search.map(entries, false);
    search.characters(range);
    search.found.sort_by_key(|(_, span)| span.start);
    search.found
}

struct ConstructSearch<'a> {
    text: &'a str,
    found: Vec<FoundConstruct>,
    /// The scalars that are not plain, in the order written.
    non_plain_scalars: Vec<(Range<usize>, Style)>,
}

impl ConstructSearch<'_> {
    fn record_if(&mut self, construct: Construct, span: &Range<usize>, applies: bool) {
        if applies {
            self.found.push((construct, span.clone()));
        }
    }

    fn column(&self, node: &Node) -> usize {
        lines::context(self.text, &node.span).0.len()
    }

    fn map(&mut self, entries: &[MapEntry], in_flow: bool) {
        let mut seen = HashSet::default();
        let mut inner_indent = None;
        for MapEntry { key, value } in entries {
            self.record_if(Construct::RepeatedKey, &key.span, key.text().is_some_and(|name| !seen.insert(name)));
            self.record_if(Construct::CollectionAsKey, &key.span, key.text().is_none());
            self.record_if(Construct::NoKey, &key.span, key.span.is_empty() && !in_flow);
            let is_reserved = value.style == Style::Plain && matches!(value.text(), Some("=" | "<<"));
            self.record_if(Construct::ReservedValue, &value.span, is_reserved);
            if value.style == Style::Block
                && !value.is_decorated
                && let Some(first) = value.entries().first()
            {
                let indent = self.column(&first.key);
                self.record_if(Construct::UnevenIndent, &first.key.span, *inner_indent.get_or_insert(indent) != indent);
            }
            if !in_flow && matches!(value.style, Style::Quoted | Style::Flow) {
                self.unindented_line(value, self.column(key));
            }
            self.node(key, in_flow);
            self.node(value, in_flow);
        }
    }

    fn unindented_line(&mut self, node: &Node, indent: usize) {
        let is_unindented = |line: &str| {
            let is_closer = node.style == Style::Flow && line.trim_start().starts_with([']', '}']);
            !line.trim().is_empty() && !is_closer && lines::leading_spaces(line) <= indent
        };
        let line = lines::with_offsets(&self.text[node.span.clone()]).skip(1).find(|(_, line)| is_unindented(line));
        if let Some((offset, line)) = line {
            let start = node.span.start + offset;
            self.found.push((Construct::UnindentedLine, start..start + line.len()));
        }
    }

    fn node(&mut self, node: &Node, in_flow: bool) {
        let span = &node.span;
        self.record_if(Construct::AnchorOrTag, span, node.is_decorated);
        if node.is_decorated && self.text[span.clone()].starts_with('*') {
            return;
        }
        self.record_if(Construct::Flow, span, node.style == Style::Flow && !in_flow);
        self.record_if(Construct::BadTag, span, node.tag.as_deref().is_some_and(|tag| !tag_matches(tag, node)));
        let in_flow = in_flow || node.style == Style::Flow;
        match &node.value {
            Value::Map(entries) => self.map(entries, in_flow),
            Value::List(items) => items.iter().for_each(|item| self.node(item, in_flow)),
            Value::Scalar(text) if node.style == Style::Plain => {
                self.record_if(Construct::QuestionMarkInFlow, span, in_flow && text.contains('?'));
                self.record_if(Construct::ImpossibleDate, span, yaml11::is_impossible_date(text));
                let is_huge =
                    text.parse::<i128>().is_ok() && text.parse::<i64>().is_err() && text.parse::<u64>().is_err();
                self.record_if(Construct::HugeInteger, span, is_huge);
                self.continuation_lines(span);
            }
            _ => {
                let after = self.text[span.end..].trim_start_matches([' ', '\r', '\n']);
                let tab = self.text.len() - after.len();
                let is_tab_line = after.starts_with('\t') && self.text[..tab].ends_with('\n');
                self.record_if(Construct::TabStartsLine, &(tab..tab + 1), node.style == Style::Block && is_tab_line);
                self.non_plain_scalars.push((span.clone(), node.style));
            }
        }
    }

    fn continuation_lines(&mut self, scalar: &Range<usize>) {
        for (offset, line) in lines::with_offsets(&self.text[scalar.clone()]).skip(1) {
            let start = scalar.start + offset;
            self.record_if(Construct::TabStartsLine, &(start..start + 1), line.starts_with('\t'));
            let content = line[lines::indent(line)..].strip_prefix("- ").unwrap_or(&line[lines::indent(line)..]);
            let first = start + line.len() - content.len();
            self.record_if(
                Construct::SyntaxStartsLine,
                &(first..first + 1),
                content.starts_with(['"', '\'', '[', '{', '%']),
            );
        }
    }

    fn characters(&mut self, range: Range<usize>) {
        let is_special =
            |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
        let yaml = &self.text[range.clone()];
        if !yaml.contains(is_special) {
            return;
        }
        let mut non_plain_scalars = std::mem::take(&mut self.non_plain_scalars).into_iter().peekable();
        let (mut in_comment, mut previous) = (false, '\n');
        for (at, character) in self.text[range.clone()].char_indices() {
            let span = range.start + at..range.start + at + character.len_utf8();
            while non_plain_scalars.next_if(|(scalar, _)| scalar.end <= span.start).is_some() {}
            let scalar =
                non_plain_scalars.peek().filter(|(scalar, _)| scalar.start <= span.start).map(|(_, style)| *style);
            let starts_comment = character == '#' && scalar.is_none() && matches!(previous, ' ' | '\t' | '\n');
            in_comment = character != '\n' && (in_comment || starts_comment);
            previous = character;
            let is_quoted = matches!(scalar, Some(Style::Quoted | Style::AsTyped));
            let construct = match character {
                '\t' if scalar.is_none() && !in_comment => Construct::Tab,
                '\u{85}' | '\u{2028}' | '\u{2029}' if !is_quoted => Construct::UnicodeLineBreak,
                _ if !is_control(character) => continue,
                '\0' => Construct::Control,
                _ if in_comment || (is_quoted && character > ' ') => Construct::ControlInQuotesOrComment,
                _ => Construct::Control,
            };
            let is_harmless =
                construct == Construct::UnicodeLineBreak && self.text[span.end..].starts_with([' ', '\r', '\n']);
            self.record_if(construct, &span, !is_harmless);
        }
    }
}

fn tag_matches(tag: &str, node: &Node) -> bool {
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
