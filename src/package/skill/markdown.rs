//! What CommonMark finds in a document.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::fences::{FENCE, Fences, RawBlock};
use crate::frontmatter::Frontmatter;
use crate::limits;
use crate::text::{constant_regex, lines, words};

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
    /// With escapes resolved.
    pub destination: String,
    /// The destination as written.
    pub written: Range<usize>,
    /// Where a finding points: `written`, or the whole link if the destination has escapes.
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

/// A block that is inside no other.
pub struct Block {
    pub span: Range<usize>,
    pub kind: BlockKind,
}

pub enum BlockKind {
    Paragraph,
    Table,
    /// With the word after the opening fence.
    Fence(String),
    /// With no numbers. It has where each item starts.
    Bullets(Vec<usize>),
    Numbered,
    Other,
}

/// What only a command that rewrites a document needs. No rule pays for it.
#[derive(Default)]
pub struct Details {
    /// Inline links, images, all link definitions and the links of HTML tags, in order, and with no limit.
    pub links: Vec<Link>,
    /// Where each `[label]` or `[^footnote]` is used, with the span of its definition.
    pub uses: Vec<(usize, Range<usize>)>,
    /// Where each heading starts, with its text without markup.
    pub titles: Vec<(usize, String)>,
    /// The start of the text outside code, which is enough to tell the language.
    pub prose: String,
    /// In order.
    pub blocks: Vec<Block>,
    depth: usize,
    labels: Vec<(usize, String)>,
    footnote_labels: Vec<(usize, String)>,
    footnotes: HashMap<String, Range<usize>>,
}

impl Markdown {
    pub(super) fn parse(text: &str) -> Self {
        Self::parse_with(text, None)
    }

    fn parse_with(text: &str, mut details: Option<&mut Details>) -> Self {
        // To CommonMark a carriage return alone ends a line, but the parser does not always see that.
        let text = &*lines::without_lone_cr(text);
        let start = Frontmatter::find_body_start(text);
        let in_text = |span: &Range<usize>| start + span.start..start + span.end;
        let max_links = if details.is_some() { usize::MAX } else { limits::LINKS_PER_FILE };
        let mut markdown = Self::default();
        let mut raw_blocks = Vec::new();
        // A destination comes after the link's text, which ends where the last event inside the link does.
        let (mut open_links, mut text_end) = (Vec::new(), 0);
        let mut events =
            Parser::new_ext(&text[start..], Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter();
        for (event, span) in events.by_ref() {
            let span = in_text(&span);
            if let Some(details) = &mut details {
                details.add(text, &markdown, &event, &span);
            }
            let previous_end = std::mem::replace(&mut text_end, span.end);
            match event {
                Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                    open_links.push((link_type == LinkType::Inline).then_some(dest_url));
                    text_end = span.start;
                }
                Event::End(end @ (TagEnd::Link | TagEnd::Image)) => {
                    if let Some(destination) = open_links.pop().flatten().filter(|_| markdown.links.len() < max_links) {
                        let written = destination_span(text, previous_end..span.end, "](");
                        markdown.links.extend(Link::new(text, &destination, written, span, end == TagEnd::Image));
                    }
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
                    let language = language(&info);
                    // If a closing fence is missing, the block also covers prose, up to the end of the next block.
                    let has_inner_fence = FENCE.find_iter(text[span.clone()].as_bytes()).nth(2).is_some();
                    if has_inner_fence || is_prose(&language) {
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
        let by_label = events.reference_definitions();
        let mut definitions: Vec<_> = by_label.iter().map(|(_, definition)| definition).collect();
        // `[Name]: value` in a list of fields is a definition too, so for the rules only one that reads like a path counts.
        definitions.retain(|it| details.is_some() || it.dest.trim_end_matches('.').contains(['.', '/']));
        definitions.sort_by_key(|definition| definition.span.start);
        markdown.links.extend(definitions.into_iter().filter_map(|definition| {
            let whole = in_text(&definition.span);
            Link::new(text, &definition.dest, destination_span(text, whole.clone(), "]:"), whole, false)
        }));
        markdown.links.truncate(max_links);
        markdown.links.sort_by_key(|link| link.span.start);
        if let Some(Details { uses, labels, footnote_labels, footnotes, .. }) = details {
            uses.extend(labels.iter().filter_map(|(at, label)| Some((*at, in_text(&by_label.get(label)?.span)))));
            uses.extend(footnote_labels.iter().filter_map(|(at, label)| Some((*at, footnotes.get(label)?.clone()))));
        }
        markdown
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

impl Link {
    fn new(
        text: &str,
        destination: &str,
        written: Option<Range<usize>>,
        whole: Range<usize>,
        is_image: bool,
    ) -> Option<Self> {
        let written = written.filter(|_| !destination.is_empty())?;
        let span = if text[written.clone()] == *destination { written.clone() } else { whole.clone() };
        Some(Self { destination: destination.to_owned(), written, span, whole, is_image })
    }
}

/// The destination that follows the first `opener` in `within`.
fn destination_span(text: &str, within: Range<usize>, opener: &str) -> Option<Range<usize>> {
    const WHITESPACE: [char; 4] = [' ', '\t', '\r', '\n'];
    let (_, rest) = text.get(within.clone())?.split_once(opener)?;
    // In a block quote, a destination on the next line follows a `>`.
    let rest = rest.trim_start_matches(|c| WHITESPACE.contains(&c) || c == '>');
    let (rest, length) = match rest.strip_prefix('<') {
        Some(rest) => (rest, rest.find('>')),
        None if opener == "](" => (rest, rest.find(WHITESPACE).or_else(|| rest.rfind(')'))),
        None => (rest, rest.find(WHITESPACE)),
    };
    let start = within.end - rest.len();
    Some(start..start + length.unwrap_or(rest.len()))
}

impl Details {
    pub fn parse(text: &str) -> Self {
        let mut details = Self::default();
        let markdown = Markdown::parse_with(text, Some(&mut details));
        details.links.extend(markdown.links);
        details.links.sort_by_key(|link| link.written.start);
        details
    }

    /// `markdown` has what the events before this one gave.
    fn add(&mut self, text: &str, markdown: &Markdown, event: &Event, span: &Range<usize>) {
        const MAX_PROSE_BYTES: usize = 20_000;
        static HTML_LINK: LazyLock<Regex> = LazyLock::new(|| {
            constant_regex(r#"(?:^|\s)(?i:href|src|srcset|poster)\s*=\s*(?:["']([^"']+)["']|([^\s"'<>]+))"#)
        });
        self.add_block(event, span);
        match event {
            Event::Start(Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }) => {
                if matches!(link_type, LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut) {
                    self.labels.push((span.start, id.to_string()));
                }
            }
            Event::Html(_) | Event::InlineHtml(_) => {
                for found in HTML_LINK.captures_iter(&text[span.clone()]).filter_map(|it| it.get(1).or(it.get(2))) {
                    let value = span.start + found.start()..span.start + found.end();
                    self.links.extend(Link::new(text, found.as_str(), Some(value.clone()), value, false));
                }
            }
            Event::FootnoteReference(label) => self.footnote_labels.push((span.start, label.to_lowercase())),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                self.footnotes.entry(label.to_lowercase()).or_insert(span.clone());
            }
            Event::Start(Tag::Heading { .. }) => self.titles.push((span.start, String::new())),
            Event::Text(words) | Event::Code(words) => {
                let is_in_heading = markdown.headings.last().is_some_and(|it| it.span.contains(&span.start));
                if is_in_heading && let Some((_, title)) = self.titles.last_mut() {
                    title.push_str(words);
                }
                let is_prose = matches!(event, Event::Text(_)) && markdown.code_at(span.start).is_none();
                if is_prose && self.prose.len() < MAX_PROSE_BYTES {
                    self.prose.extend([words, " "]);
                }
            }
            _ => {}
        }
    }

    fn add_block(&mut self, event: &Event, span: &Range<usize>) {
        match (self.depth, event, self.blocks.last_mut()) {
            (0, ..) => {
                let kind = match event {
                    Event::Start(Tag::Paragraph) => BlockKind::Paragraph,
                    Event::Start(Tag::Table(_)) => BlockKind::Table,
                    Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => BlockKind::Fence(language(info)),
                    Event::Start(Tag::List(None)) => BlockKind::Bullets(Vec::new()),
                    Event::Start(Tag::List(Some(_))) => BlockKind::Numbered,
                    _ => BlockKind::Other,
                };
                self.blocks.push(Block { span: span.clone(), kind });
            }
            (1, Event::Start(Tag::Item), Some(Block { kind: BlockKind::Bullets(items), .. })) => items.push(span.start),
            _ => {}
        }
        match event {
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth -= 1,
            _ => {}
        }
    }

    /// The text of the first heading at or after `offset`.
    pub fn title_at(&self, offset: usize) -> String {
        let heading = self.titles.get(self.titles.partition_point(|(start, _)| *start < offset));
        heading.map(|(_, title)| words::one_line(title)).unwrap_or_default()
    }
}

fn language(info: &str) -> String {
    info.split_whitespace().next().unwrap_or_default().to_owned()
}

/// Whether a fence with this language may hold ordinary text.
pub fn is_prose(language: &str) -> bool {
    matches!(language, "" | "markdown" | "md" | "mdx" | "text")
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
