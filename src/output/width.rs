//! Fits text to the width of a terminal. Widths are in terminal cells, so a Chinese character counts as two.

use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

use super::style::pad;
use crate::text::safe::{SafeText, safe};

/// The cells that a line may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Width(usize);

impl Width {
    /// For a pipe or a file, where nothing is wrapped or shortened.
    pub const UNLIMITED: Self = Self(usize::MAX);
    /// No table is readable in less.
    const MIN: usize = 40;

    pub fn new(columns: usize) -> Self {
        Self(columns.max(Self::MIN))
    }

    /// The cells that are left after `used` ones.
    pub fn left_after(self, used: usize) -> usize {
        self.0.saturating_sub(used)
    }

    pub fn fits(self, text: &SafeText) -> bool {
        text.as_str().lines().all(|line| display_width(line) <= self.0)
    }

    /// Wraps each line that is too long. The rest of a line continues below the start of its last column.
    pub fn wrap(self, text: &SafeText) -> SafeText {
        if self == Self::UNLIMITED {
            return text.clone();
        }
        SafeText::lay_out([text], [self.0], |[text], [width]| {
            let wrap = |line: &str| {
                if display_width(line) <= width {
                    return line.to_owned();
                }
                fill(line, "", &" ".repeat(hanging_indent(line, width)), width)
            };
            text.split('\n').map(wrap).collect::<Vec<_>>().join("\n")
        })
    }

    /// One line of `text`, wrapped so that each part starts with `margin`.
    pub fn wrap_behind(self, margin: &SafeText, text: &SafeText) -> SafeText {
        if self == Self::UNLIMITED {
            return margin.clone() + text.clone();
        }
        SafeText::lay_out([margin, text], [self.0], |[margin, text], [width]| {
            fill(&text.replace('\t', "    "), margin, margin, width)
        })
    }

    /// `line` and then `rest`, which starts a new line if the two do not fit in one. `line` is never broken.
    pub fn append(self, line: SafeText, separator: &'static str, rest: &SafeText) -> SafeText {
        if rest.is_empty() {
            return safe!("{}\n", line);
        }
        let joined = safe!("{}{}{}\n", line, separator, rest);
        if self.fits(&joined) { joined } else { safe!("{}\n{}\n", line, self.wrap_behind(&pad("", 4), rest)) }
    }
}

/// The cells that one line takes. Colours take none.
pub fn cells(text: &SafeText) -> usize {
    display_width(text.as_str())
}

/// Text with no colours in at most `max` cells. The middle is left out, because names often differ only at the end.
pub fn shorten(text: &SafeText, max: usize) -> SafeText {
    SafeText::lay_out([text], [max], |[text], [max]| {
        if display_width(text) <= max {
            return text.to_owned();
        }
        let start = head(text, max / 2);
        format!("{start}…{}", tail(text, max.saturating_sub(display_width(start) + 1)))
    })
}

/// The longest start of `text` that fits in `max` cells.
pub fn head(text: &str, max: usize) -> &str {
    &text[..bytes_within(text.chars(), max)]
}

/// The longest end of `text` that fits in `max` cells.
pub fn tail(text: &str, max: usize) -> &str {
    &text[text.len() - bytes_within(text.chars().rev(), max)..]
}

/// The cells that text with no colours takes. A tab counts as the four that miette draws at most.
pub fn plain_cells(text: &str) -> usize {
    text.chars().map(char_cells).sum()
}

fn char_cells(character: char) -> usize {
    if character == '\t' { 4 } else { unicode_width::UnicodeWidthChar::width(character).unwrap_or(0) }
}

fn bytes_within(characters: impl Iterator<Item = char>, max: usize) -> usize {
    let mut used = 0;
    let fitting = characters.take_while(|character| {
        used += char_cells(*character);
        used <= max
    });
    fitting.map(char::len_utf8).sum()
}

/// Columns are two or more spaces apart. One that starts far to the right would leave too little for the text.
fn hanging_indent(line: &str, width: usize) -> usize {
    let plain = anstream::adapter::strip_str(line).to_string();
    let start = head(&plain, width * 3 / 5);
    let text = start.trim_start_matches(' ');
    let indent = start.len() - text.len();
    match text.trim_end().rfind("  ") {
        Some(gap) => indent + display_width(&text[..gap + 2]),
        None => indent + 2,
    }
}

fn fill(line: &str, first_indent: &str, indent: &str, width: usize) -> String {
    // Only a space ends a word, so that a flag, a rule's name or a path stays whole if it fits in a line.
    let options = Options::new(width)
        .initial_indent(first_indent)
        .subsequent_indent(indent)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    textwrap::fill(line, options)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapped_line_continues_in_its_last_column() {
        let text = safe!("  body   when the skill is used; pass --context-window to change it\nshort\n");
        let wrapped = "  body   when the skill is used; pass\n         --context-window to change it\nshort\n";
        assert_eq!(Width::new(40).wrap(&text).as_str(), wrapped);
        assert_eq!(Width::UNLIMITED.wrap(&text), text);
    }

    #[test]
    fn shortening_counts_cells_and_keeps_both_ends() {
        assert_eq!(shorten(&safe!("报告写作助手技能"), 10).as_str(), "报告…技能");
        assert_eq!(shorten(&safe!("report"), 6).as_str(), "report");
    }
}
