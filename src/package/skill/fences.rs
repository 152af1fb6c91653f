//! Finds where CommonMark pairs code fences differently from how their author meant them.
//!
//! The input is the blocks that the parser found, so a fence inside indented code or a longer fence never counts.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::text::lines;

pub static FENCE: LazyLock<Finder> = LazyLock::new(|| Finder::new("```"));

/// A block in which the parser does not look for Markdown.
pub enum RawBlock {
    Fenced(Range<usize>),
    Html(Range<usize>),
}

#[derive(Clone, Debug, Default)]
pub struct Fences {
    /// The blocks that were meant to hold other fenced blocks. CommonMark ends each at the first inner closing fence.
    examples: Vec<Range<usize>>,
    /// The block that runs to the end of the document because its author never closed it.
    pub unclosed: Option<Range<usize>>,
    /// Where the author went wrong, if some block is not closed.
    pub mistake: Option<FenceMistake>,
}

/// With the offset of the fence's line.
#[derive(Clone, Copy, Debug)]
pub enum FenceMistake {
    /// This fence has no closing one. The block ends at the end of the text, or at the end of a later block.
    NeverClosed(usize),
    /// This fence is inside a block whose own fence is as long, so its closing fence ends that block.
    Nested(usize),
}

impl Fences {
    pub fn new(text: &str, blocks: &[RawBlock]) -> Self {
        let mut nesting = Nesting::default();
        let mut unclosed = None;
        // An HTML block can hide an opening fence, and a list item can end before the closing one. The parser then
        // reads each closing fence as an opening one, until it finds a fence with a language.
        let mut is_inverted = false;
        for block in blocks {
            match block {
                RawBlock::Html(span) => {
                    for (start, _, info) in fence_lines(text, span) {
                        nesting.add(start, info);
                        is_inverted = !is_inverted;
                    }
                }
                RawBlock::Fenced(span) => {
                    let mut fences = fence_lines(text, span);
                    let Some((start, opening, language)) = fences.next() else { continue };
                    if is_inverted && !language.is_empty() {
                        nesting.depth = 0;
                        is_inverted = false;
                    }
                    nesting.add(start, language);
                    let last_line = lines::line_at(text, span.start + text[span.clone()].trim_end().len()).start;
                    let mut is_closed = false;
                    // The parser does not let a shorter fence, or one of the other character, end this block.
                    for (start, _, info) in fences.filter(|(_, fence, _)| fence.starts_with(opening)) {
                        nesting.add(start, info);
                        is_inverted &= info.is_empty();
                        is_closed = info.is_empty() && start == last_line;
                    }
                    if is_closed {
                        continue;
                    }
                    if !text[span.end..].trim_start().is_empty() {
                        is_inverted = !is_inverted;
                    } else if !is_inverted {
                        unclosed = Some(span.clone());
                    }
                }
            }
        }
        let mistake = match &unclosed {
            Some(block) => Some(nesting.cause_of(text, blocks, block)),
            None if nesting.depth > 0 && !is_inverted => nesting.unclosed_code(text),
            None => None,
        };
        Self { examples: nesting.examples, unclosed, mistake }
    }

    /// Whether `offset` is in a block that was meant to hold other fenced blocks.
    pub fn is_in_example(&self, offset: usize) -> bool {
        let next = self.examples.get(self.examples.partition_point(|block| block.end <= offset));
        next.is_some_and(|block| block.contains(&offset))
    }
}

/// Pairs fences as an author does: one with a language opens a block, even inside another.
#[derive(Default)]
struct Nesting {
    examples: Vec<Range<usize>>,
    depth: usize,
    outer_start: usize,
    /// The first fence inside the current block, and inside the last of `examples`.
    inner_start: Option<usize>,
    last_inner_start: usize,
    /// The last fence with a language. The parser and the author agree that no block starts unseen before it.
    last_language: usize,
}

impl Nesting {
    fn add(&mut self, start: usize, info: &str) {
        if !info.is_empty() {
            self.last_language = start;
        }
        if self.depth == 0 {
            self.depth = 1;
            self.outer_start = start;
            self.inner_start = None;
        } else if !info.is_empty() {
            self.depth += 1;
            self.inner_start.get_or_insert(start);
        } else {
            self.depth -= 1;
            if let (0, Some(inner_start)) = (self.depth, self.inner_start) {
                self.examples.push(self.outer_start..start);
                self.last_inner_start = inner_start;
            }
        }
    }

    /// Why the parser's last block, `unclosed`, runs to the end of the text.
    fn cause_of(&self, text: &str, blocks: &[RawBlock], unclosed: &Range<usize>) -> FenceMistake {
        if self.depth == 0 && self.examples.last().is_some_and(|example| example.end > self.last_language) {
            return FenceMistake::Nested(self.last_inner_start);
        }
        // Each fence after a missing one has the opposite role, so the parser finds headings inside code.
        let has_heading =
            |span: &Range<usize>| ["\n\n## ", "\n\r\n## "].iter().any(|it| text[span.clone()].contains(it));
        let first = blocks.iter().find_map(|block| match block {
            RawBlock::Fenced(span)
                if span.end > self.last_language && is_code(text, span.start) && has_heading(span) =>
            {
                Some(span.start)
            }
            RawBlock::Fenced(_) | RawBlock::Html(_) => None,
        });
        FenceMistake::NeverClosed(first.unwrap_or(unclosed.start))
    }

    /// A block of code in which another block starts, and which the parser ends with that one.
    fn unclosed_code(&self, text: &str) -> Option<FenceMistake> {
        let is_unclosed = self.inner_start.is_some() && is_code(text, self.outer_start);
        is_unclosed.then_some(FenceMistake::NeverClosed(self.outer_start))
    }
}

/// Whether each fence is followed by its own closing fence, with the same indent. Such a text has no [`FenceMistake`].
pub fn are_paired(text: &str) -> bool {
    let text = &*lines::without_lone_cr(text);
    if memchr::memmem::find(text.as_bytes(), b"~~~").is_some() {
        return false;
    }
    let (mut open, mut done) = (None, 0);
    while let Some(at) = FENCE.find(&text.as_bytes()[done..]) {
        let span = lines::line_at(text, done + at);
        done = span.end;
        let line = &text[span];
        let Some((fence, info)) = split_fence(line) else { continue };
        let with_indent = &line[..line.find('`').unwrap_or(0) + fence.len()];
        match open.take() {
            None if with_indent.trim_start_matches(' ') == fence => open = Some(with_indent),
            Some(opening) if opening == with_indent && info.is_empty() => {}
            _ => return false,
        }
    }
    open.is_none()
}

/// Whether the fence at `start` has a language in which headings and other fences have no place.
fn is_code(text: &str, start: usize) -> bool {
    let fence = split_fence(&text[lines::line_at(text, start)]);
    fence.is_some_and(|(_, language)| !matches!(language, "" | "markdown" | "md" | "mdx" | "text" | "txt"))
}

/// The offset, fence and info string of each line of a block that looks like a fence.
fn fence_lines<'a>(text: &'a str, block: &Range<usize>) -> impl Iterator<Item = (usize, &'a str, &'a str)> + use<'a> {
    let start = block.start;
    lines::with_offsets(&text[block.clone()])
        .filter_map(move |(at, line)| split_fence(line).map(|(fence, info)| (start + at, fence, info)))
}

/// The fence that `line` starts with, after any indent, `>` or list marker, and the info string that follows it.
pub fn split_fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*+.)".contains(c));
    let character = line.chars().next().filter(|first| matches!(first, '`' | '~'))?;
    let (fence, info) = line.split_at(line.len() - line.trim_start_matches(character).len());
    let is_code_span = character == '`' && info.contains('`');
    (fence.len() >= 3 && !is_code_span).then(|| (fence, info.trim()))
}
