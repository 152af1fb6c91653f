//! What CommonMark finds in a document, and quick scans that say whether parsing it is worth while.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

use super::frontmatter::Frontmatter;
use crate::limits;
use crate::text::lines;
use crate::text::scan::{Block, Passed};

#[derive(Clone, Debug, Default)]
pub struct Markdown {
    /// Inline links, images and link definitions, in order.
    pub links: Vec<Link>,
    /// Code spans and blocks, in order.
    pub code: Vec<Code>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub destination: String,
    /// The destination as written; the whole link where escapes hide it.
    pub span: Range<usize>,
    /// The whole link.
    pub whole: Range<usize>,
    pub is_image: bool,
}

#[derive(Clone, Debug)]
pub struct Code {
    pub span: Range<usize>,
    pub kind: CodeKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CodeKind {
    Span,
    Indented,
    /// With the word after the opening fence.
    Fenced(String),
}

impl Markdown {
    pub(super) fn parse(text: &str) -> Self {
        let start = Frontmatter::body_start_of(text);
        let mut markdown = Self::default();
        let mut events =
            Parser::new_ext(&text[start..], Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter();
        for (event, span) in events.by_ref() {
            let span = start + span.start..start + span.end;
            match event {
                Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) => {
                    markdown.add_link(text, &dest_url, span, false)
                }
                Event::Start(Tag::Image { link_type: LinkType::Inline, dest_url, .. }) => {
                    markdown.add_link(text, &dest_url, span, true)
                }
                Event::Code(_) => markdown.code.push(Code { span, kind: CodeKind::Span }),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                    markdown.code.push(Code { span, kind: CodeKind::Indented })
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let language = info.split_whitespace().next().unwrap_or_default().to_owned();
                    markdown.code.push(Code { span, kind: CodeKind::Fenced(language) });
                }
                _ => {}
            }
        }
        let mut definitions: Vec<_> = events.reference_definitions().iter().map(|(_, definition)| definition).collect();
        definitions.sort_by_key(|definition| definition.span.start);
        // `[Name]: value` in a list of fields is a definition too, so only one that reads like a path counts.
        for definition in
            definitions.into_iter().filter(|definition| definition.dest.trim_end_matches('.').contains(['.', '/']))
        {
            markdown.add_link(
                text,
                &definition.dest,
                start + definition.span.start..start + definition.span.end,
                false,
            );
        }
        markdown.links.sort_by_key(|link| link.span.start);
        markdown
    }

    fn add_link(&mut self, text: &str, destination: &str, whole: Range<usize>, is_image: bool) {
        if self.links.len() < limits::LINKS_PER_FILE && !destination.is_empty() {
            let written = &text[whole.clone()];
            let from = written.rfind("](").or_else(|| written.find("]:")).unwrap_or(0);
            let found = written[from..].find(destination).map(|at| whole.start + from + at);
            let span = found.map_or(whole.clone(), |at| at..at + destination.len());
            self.links.push(Link { destination: destination.to_owned(), span, whole, is_image });
        }
    }

    /// The code span or block that holds `offset`.
    pub fn code_at(&self, offset: usize) -> Option<&Code> {
        let after = self.code.partition_point(|code| code.span.start <= offset);
        self.code[..after].last().filter(|code| code.span.contains(&offset))
    }

    /// The language and span of the fenced block that holds `offset`.
    pub fn fence_at(&self, offset: usize) -> Option<(&str, &Range<usize>)> {
        match self.code_at(offset)? {
            Code { kind: CodeKind::Fenced(language), span } => Some((language, span)),
            _ => None,
        }
    }

    pub fn is_in_link(&self, offset: usize) -> bool {
        let next = self.links.get(self.links.partition_point(|link| link.whole.end <= offset));
        next.is_some_and(|link| link.whole.contains(&offset))
    }
}

/// Whether a fence with this language may hold commands for a Unix shell.
pub fn is_shell(language: &str) -> bool {
    matches!(language, "" | "sh" | "bash" | "shell" | "zsh" | "console")
}

/// The fence that `line` starts with, behind any indent, quote marks or list marker, and what follows it.
pub fn fence_of(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*+.)".contains(c));
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (fence, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !(mark == '`' && rest.contains('`'))).then(|| (fence, rest.trim()))
}

/// Passes the first of three backticks or tildes, without which no line is a fence.
#[inline(always)]
pub fn may_start_fence([byte, second, third]: [Block; 3]) -> Passed {
    byte.equals(second) & byte.equals(third) & (byte.is(b'`') | byte.is(b'~'))
}

/// The blocks that their author meant to hold other blocks. CommonMark ends each at the first inner block's end.
pub struct Examples(Vec<Range<usize>>);

impl Examples {
    pub fn new(text: &str) -> Self {
        let (mut blocks, mut open): (Vec<Range<usize>>, Vec<usize>) = Default::default();
        let mut has_inner = false;
        for (line, _) in lines::holding(text, 0, may_start_fence) {
            let start = line.start;
            match (fence_of(&text[line]), open.len()) {
                (None, _) => {}
                (Some((_, "")), 1..) => {
                    let opened = open.pop().filter(|_| open.is_empty() && std::mem::take(&mut has_inner));
                    blocks.extend(opened.map(|opened| opened..start));
                }
                (Some(_), depth) => {
                    has_inner |= depth > 0;
                    open.push(start);
                }
            }
        }
        Self(blocks)
    }

    pub fn hold(&self, offset: usize) -> bool {
        self.0.get(self.0.partition_point(|block| block.end <= offset)).is_some_and(|block| block.contains(&offset))
    }
}

/// Whether the fences of `text`, paired by their looks alone, leave one open.
pub fn may_leave_fence_open(text: &str) -> bool {
    let mut open: Option<(&str, usize)> = None;
    for (line, at) in lines::holding(text, 0, may_start_fence) {
        let Some((fence, rest)) = fence_of(&text[line.clone()]) else { continue };
        open = match open {
            // A closer that is further out than its list allows is still read as meant.
            Some((_, column)) if at - line.start < column && !rest.is_empty() => return true,
            Some((opener, column)) if rest.is_empty() && fence.starts_with(opener) && at - line.start < column + 4 => {
                None
            }
            Some(still_open) => Some(still_open),
            None => Some((fence, at - line.start)),
        };
    }
    open.is_some()
}

/// Where each `](` and `]:` ends, which takes in every link that a parse would find.
pub fn link_marks(text: &str) -> impl Iterator<Item = usize> {
    let is_mark = |at: &usize| matches!(text.as_bytes().get(at + 1), Some(b'(' | b':'));
    memchr::memchr_iter(b']', text.as_bytes()).filter(is_mark).map(|at| at + 2)
}

/// False only if no link of `text`, within the limit, has a destination that passes `test`.
pub fn may_link(text: &str, mut test: impl FnMut(&str) -> bool) -> bool {
    const MAX_LEN: usize = 2_000;
    let mut scanned = 0;
    link_marks(text).take(limits::LINKS_PER_FILE).any(|at| {
        let is_definition = text[..at].ends_with(':');
        let rest = text[at..text.floor_char_boundary(at + MAX_LEN)].trim_start();
        let written = match rest.strip_prefix('<') {
            Some(inner) => inner.split(['>', '\n']).next(),
            None => rest.split(|c: char| c.is_ascii_whitespace() || (c == ')' && !is_definition)).next(),
        };
        let written = written.unwrap_or_default();
        scanned += written.len();
        // Real destinations do not overlap. Where these do, a parse is the quicker way.
        let is_crowded = scanned > text.len();
        is_crowded || ((!is_definition || written.trim_end_matches('.').contains(['.', '/'])) && test(written))
    })
}
