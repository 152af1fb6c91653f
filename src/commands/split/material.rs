//! Finds reference material by its shape, which is the same in every language: tables, code, and lists of options.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::package::skill::markdown::{self, Block, BlockKind, Details};
use crate::text::{constant_regex, lines};

/// A shorter block of commands is something to run, not to look up.
const MIN_SHELL_LINES: usize = 6;
/// A shorter block costs less than the step of opening its file.
const MIN_PASSAGE_BYTES: usize = 400;
/// Shorter code in a step is the step itself.
const MIN_CODE_LINES_IN_STEP: usize = 25;
const MIN_OPTIONS_IN_STEP: usize = 10;
const MAX_CAPTION_BYTES: usize = 120;
/// Longer items, on average, are sentences of advice and not entries.
const MAX_ENTRY_BYTES: usize = 100;

/// Where a block stands. The closer it is to the steps, the more it must look like reference material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Steps,
    Topic,
    /// One of several subsections of a topic, of which a task needs few.
    Catalogue,
}

pub struct Material<'a> {
    text: &'a str,
    blocks: &'a [Block],
}

impl<'a> Material<'a> {
    pub fn new(text: &'a str, details: &'a Details) -> Self {
        Self { text, blocks: &details.blocks }
    }

    /// The part of `span` that is reference material, from 0 to 1. It is 0 if there is an order or a procedure in it.
    pub fn share(&self, span: &Range<usize>, place: Place) -> f64 {
        let blocks = self.inside(span);
        if self.has_order(span) || blocks.iter().any(|block| self.is_procedure(block)) {
            return 0.0;
        }
        let bytes: usize = blocks.iter().filter(|it| self.is_material(it, place)).map(|it| it.span.len()).sum();
        bytes as f64 / span.len().max(1) as f64
    }

    pub fn has_order(&self, span: &Range<usize>) -> bool {
        self.inside(span).iter().any(|block| self.insists(block))
    }

    /// The long runs of reference material in `span`, as whole lines. Several blocks in a row keep their captions.
    pub fn passages(&self, span: &Range<usize>, place: Place) -> Vec<Range<usize>> {
        let blocks = self.inside(span);
        let is_caption = |index: usize| {
            let block = &blocks[index];
            matches!(block.kind, BlockKind::Paragraph) && block.span.len() <= MAX_CAPTION_BYTES && !self.insists(block)
        };
        let found: Vec<usize> = (0..blocks.len()).filter(|index| self.is_material(&blocks[*index], place)).collect();
        // Between the blocks of a step, a sentence is an instruction.
        let runs = found.chunk_by(|a, b| a + 1 == *b || (a + 2 == *b && is_caption(a + 1) && place != Place::Steps));
        let passage = |run: &[usize]| {
            let (first, last) = (run[0], run[run.len() - 1]);
            let has_captions = last - first >= run.len();
            let first = if has_captions && first > 0 && is_caption(first - 1) { first - 1 } else { first };
            let last_byte = self.text[..blocks[last].span.end].trim_end().len().saturating_sub(1);
            lines::line_at(self.text, blocks[first].span.start).start..lines::next_start(self.text, last_byte)
        };
        runs.map(passage).filter(|it| it.len() >= MIN_PASSAGE_BYTES && it.end <= span.end).collect()
    }

    fn inside(&self, span: &Range<usize>) -> &'a [Block] {
        let first = self.blocks.partition_point(|block| block.span.start < span.start);
        &self.blocks[first..first + self.blocks[first..].partition_point(|block| block.span.start < span.end)]
    }

    fn is_material(&self, block: &Block, place: Place) -> bool {
        let (text, is_in_steps) = (&self.text[block.span.clone()], place == Place::Steps);
        let length = || lines::count(text);
        let has_the_shape = match &block.kind {
            // In a step, a table is what the model decides or checks by, unless it is a long list of options.
            BlockKind::Table => {
                !is_in_steps || text.lines().filter(|row| row.starts_with("| `")).count() >= MIN_OPTIONS_IN_STEP
            }
            // Text in a fence is mostly the form that each answer must have, unless it is one of several, or a tree of files.
            BlockKind::Fence(language) if markdown::is_prose(language) => {
                place == Place::Catalogue || (!is_in_steps && is_file_tree(text))
            }
            BlockKind::Fence(language) if markdown::is_shell(language) => !is_in_steps && length() >= MIN_SHELL_LINES,
            BlockKind::Fence(_) => !is_in_steps || length() >= MIN_CODE_LINES_IN_STEP,
            BlockKind::Bullets(items) => {
                let terms = items.iter().filter(|at| is_term(&self.text[**at..])).count();
                let has_entries = text.len() <= items.len() * MAX_ENTRY_BYTES && !text.contains(" [ ] ");
                !is_in_steps
                    && items.len() > 1
                    && (terms * 3 >= items.len() * 2 || (place == Place::Catalogue && has_entries))
            }
            BlockKind::Paragraph | BlockKind::Numbered | BlockKind::Other => false,
        };
        has_the_shape && !self.insists(block) && !self.is_procedure(block)
    }

    /// A list or a table whose items are numbered, and so are taken in turn.
    fn is_procedure(&self, block: &Block) -> bool {
        let text = &self.text[block.span.clone()];
        let first_cells = || text.lines().skip(2).map(|row| row.trim_start_matches(['|', ' ', '*']));
        match block.kind {
            BlockKind::Numbered => lines::count(text) > 2,
            BlockKind::Table => {
                first_cells()
                    .zip(["1 ", "2 ", "3 "])
                    .filter(|(row, it)| row.replace(['.', '*', '|'], " ").starts_with(it))
                    .count()
                    == 3
            }
            _ => false,
        }
    }

    /// Whether it gives an order, as "MUST" or "never" does. Code may have one in a comment.
    fn insists(&self, block: &Block) -> bool {
        static ORDER: LazyLock<Regex> = LazyLock::new(|| {
            let words = "MUST|[Nn]ever|NEVER|ALWAYS|DO NOT|CRITICAL|IMPORTANT|STOP|NICHT|NIE|NUNCA|JAMAIS";
            constant_regex(&format!(r"(?-u:\b)({words})(?-u:\b)|\*\*Important|НИКОГДА|必须|必須|禁止|반드시|금지"))
        });
        let allowed = usize::from(matches!(block.kind, BlockKind::Fence(_)));
        ORDER.find_iter(&self.text[block.span.clone()]).nth(allowed).is_some()
    }
}

fn is_file_tree(text: &str) -> bool {
    let branches = || text.lines().filter_map(|line| line.split_once("── ")?.1.split(' ').next());
    branches().filter(|name| name.contains(['.', '/'])).count() * 2 > branches().count()
}

/// Whether an item starts with the thing that it explains: an option, a link, or a name of up to four words. A citation
/// counts too, which is known by its numbers.
fn is_term(item: &str) -> bool {
    static TERM: LazyLock<Regex> = LazyLock::new(|| {
        let code_or_link = r"(\*\*)?(`|\[[^\]\n]{2,}\]\(|<?https?:)";
        let name = r"\*\*[^ *\n]+( [^ *\n]+){0,3}([:：]\*\*|\*\* ?[:：(—–-])";
        let citation = r"(\*\*)?§|([^0-9\n]{0,40}[0-9]+[^0-9\n]){3}";
        constant_regex(&format!(r"^ *[-*+] +({code_or_link}|{name}|{citation})"))
    });
    TERM.is_match(item)
}
