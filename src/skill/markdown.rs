//! What CommonMark finds in a document.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

use super::fences::{FENCE, Fences, RawBlock};
use crate::frontmatter::Frontmatter;
use crate::limits;
use crate::text::lines;

#[derive(Clone, Debug, Default)]
pub struct Markdown {
    /// Inline links, images and link definitions, in order.
    pub links: Vec<Link>,
    /// Code spans and blocks, in order.
    pub code: Vec<Code>,
    /// In order.
    pub headings: Vec<Heading>,
    /// Blocks in which a model may see headings although CommonMark sees none: HTML such as `<example>`, fences that
    /// hold prose, and paragraphs such as `#Title`.
    pub loose_text: Vec<Range<usize>>,
    pub fences: Fences,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub level: usize,
    /// With its `#` characters or its underline.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub destination: String,
    /// The destination as written; the whole link if the destination has escapes.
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
        // To CommonMark a carriage return alone ends a line, but the parser does not always see that.
        let text = &*lines::without_lone_cr(text);
        let start = Frontmatter::find_body_start(text);
        let mut markdown = Self::default();
        let mut raw_blocks = Vec::new();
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
                Event::Start(Tag::Heading { level, .. }) => {
                    markdown.headings.push(Heading { level: level as usize, span })
                }
                Event::Start(Tag::Paragraph) if text[span.clone()].starts_with('#') => markdown.loose_text.push(span),
                Event::Start(Tag::HtmlBlock) => {
                    markdown.loose_text.push(span.clone());
                    raw_blocks.push(RawBlock::Html(span));
                }
                Event::Code(_) => markdown.code.push(Code { span, kind: CodeKind::Span }),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                    markdown.loose_text.push(span.clone());
                    markdown.code.push(Code { span, kind: CodeKind::Indented });
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let language = info.split_whitespace().next().unwrap_or_default().to_owned();
                    // If a closing fence is missing, the block also covers prose, up to the end of the next block.
                    let has_inner_fence = FENCE.find_iter(text[span.clone()].as_bytes()).nth(2).is_some();
                    if has_inner_fence || matches!(&*language, "" | "markdown" | "md" | "mdx" | "text") {
                        markdown.loose_text.push(span.clone());
                    }
                    raw_blocks.push(RawBlock::Fenced(span.clone()));
                    markdown.code.push(Code { span, kind: CodeKind::Fenced(language) });
                }
                _ => {}
            }
        }
        markdown.fences = Fences::new(text, &raw_blocks);
        markdown.loose_text.extend(markdown.fences.unclosed.clone());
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

/// Where each `](` and `]:` ends, which is an upper bound on the links that a parse would find.
pub fn link_syntax_offsets(text: &str) -> impl Iterator<Item = usize> {
    let is_link_syntax = |at: &usize| matches!(text.as_bytes().get(at + 1), Some(b'(' | b':'));
    memchr::memchr_iter(b']', text.as_bytes()).filter(is_link_syntax).map(|at| at + 2)
}

/// Whether a parse may find a link to anything but a website, or a plain path that `is_file` accepts. Most documents
/// need no parse for their links.
pub fn may_have_other_link(text: &str, is_file: impl Fn(&str) -> bool) -> bool {
    link_syntax_offsets(text).any(|end| {
        let destination = text[end..].trim_start_matches(' ');
        if destination.starts_with("https://") || destination.starts_with("http://") {
            return false;
        }
        let rest = destination.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-./".contains(c));
        if text[..end].ends_with('(') {
            return !(rest.starts_with(')') && is_file(&destination[..destination.len() - rest.len()]));
        }
        // The label of a definition starts its line, so `list[str]:` is none.
        let before = lines::context(text, &(end..end)).0;
        !before.rsplit_once('[').is_some_and(|(start, _)| start.ends_with(|c: char| c.is_ascii_alphabetic()))
    })
}
