//! Finds the block between the `---` lines, even if it is slightly misplaced.

use std::ops::Range;

use crate::text::lines;

#[derive(Clone, Debug)]
pub struct Block {
    /// The opening line, without its line ending. Anything before it is misplaced.
    pub opening: Range<usize>,
    pub yaml: Range<usize>,
    /// `None` if the block is never closed; `yaml` then ends where the fields seem to.
    pub closing: Option<Range<usize>>,
    pub body_start: usize,
    /// Whether a field is on the opening line, as in `--- name: pdf`.
    pub opening_has_field: bool,
}

impl Block {
    /// Whether it opens the file as hosts expect, and is closed.
    pub fn is_at_top(&self, text: &str) -> bool {
        self.opening.start == 0 && text[self.opening.clone()].trim() == "---" && self.closing.is_some()
    }
}

/// A block that starts below this many lines is not frontmatter.
const MAX_LINES_ABOVE: usize = 20;

pub fn find(text: &str) -> Option<Block> {
    let (opening, is_first) = opening(text)?;
    let start = lines::next_start(text, opening.end);
    let below = || lines::with_offsets(&text[start..]).map(|(at, line)| (start + at, line));
    let opening_has_field = is_skill_field(text[opening.clone()].trim_start_matches('-'));
    let closes = |(at, _): &(usize, &str)| !contains_body(&text[start..*at]);
    // An indented line may be part of a value, so it closes the block only if no other line does.
    let indented = below().find(|(_, line)| is_delimiter(line)).filter(closes);
    let closing = below()
        .find(|(_, line)| line.starts_with("---"))
        .filter(|found| Some(*found) == indented || closes(found))
        .filter(|(at, _)| {
            indented.is_none_or(|(earlier, _)| earlier >= *at || !is_followed_by_prose(&text[earlier..*at]))
        })
        .or(indented);
    let block = match closing {
        Some((at, line)) => {
            let closing = at..at + line.len();
            Block {
                opening,
                yaml: start..at,
                body_start: lines::next_start(text, closing.end),
                closing: Some(closing),
                opening_has_field,
            }
        }
        None => {
            let is_field = |line: &str| line.starts_with([' ', '\t']) || line.starts_with("- ") || is_key_line(line);
            let end = below().find(|(_, line)| !is_field(line)).map_or(text.len(), |(at, _)| at);
            Block { opening, yaml: start..end, closing: None, body_start: end, opening_has_field }
        }
    };
    let names_a_skill = || text[block.yaml.clone()].lines().any(is_skill_field);
    if (is_first && block.closing.is_some()) || names_a_skill() { Some(block) } else { None }
}

/// The opening line, and whether it is the file's first.
fn opening(text: &str) -> Option<(Range<usize>, bool)> {
    for (index, (at, line)) in lines::with_offsets(text).take(MAX_LINES_ABOVE).enumerate() {
        if is_delimiter(line) || (index == 0 && line.starts_with("---")) {
            // Of two such lines in a row, the second opens the fields.
            let mut below = text[at..].lines().skip(1);
            if below.next().is_some_and(is_delimiter) && below.next().is_some_and(is_skill_field) {
                continue;
            }
            return Some((at..at + line.len(), index == 0));
        }
        // A fence below the first line starts an example; on the first, it wraps a pasted file.
        if is_skill_field(line) || (index > 0 && line.starts_with("```")) {
            break;
        }
    }
    None
}

/// Whether the line is only dashes, including the long ones that a word processor writes.
fn is_delimiter(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3 && line.chars().all(|c| matches!(c, '-' | '–' | '—'))
}

pub fn is_skill_field(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("name:") || line.starts_with("description:")
}

fn is_key_line(line: &str) -> bool {
    line.split_once(':')
        .is_some_and(|(key, _)| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)))
}

fn is_prose(line: &str) -> bool {
    !line.is_empty() && !line.starts_with([' ', '\t', '#', '-']) && !is_key_line(line)
}

/// Whether the first line of `rest` is followed by a body, and not by more of the block.
fn is_followed_by_prose(rest: &str) -> bool {
    rest.lines().skip(1).find(|line| !line.is_empty() && !line.starts_with('#')).is_some_and(is_prose)
}

/// Whether the block continues into Markdown. If so, its closing line is really a horizontal rule in the body.
fn contains_body(block: &str) -> bool {
    let mut from_heading = lines::with_offsets(block)
        .map(|(_, line)| line)
        .skip_while(|line| !line.trim_start().is_empty())
        .skip_while(|line| !line.starts_with('#'));
    from_heading.any(is_prose) && super::yaml::parse(block, 0..block.floor_char_boundary(1 << 16)).is_err()
}
