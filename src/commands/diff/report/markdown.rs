//! A comparison for a pull request. All text from a skill is in code spans, where GitHub interprets nothing.

use super::document::{ReportSection, Span, Tone};
use super::sections;
use crate::commands::diff::Comparison;
use crate::output::escape::escape_commands;
use crate::text::safe::{SafeText, safe};

/// A workflow finds its earlier comment by this first line.
const MARKER: &str = "<!-- skillcheck diff -->";
/// GitHub takes 65,536 characters in a comment. The rest is for the last line, and for what a workflow adds.
const MAX_BYTES: usize = 60_000;

pub fn render(comparison: &Comparison, base: &str) -> SafeText {
    let mut text = safe!("{}\n### skillcheck diff\n\n{}\n", MARKER, line(&sections::summary(comparison, base)));
    let lines: Vec<SafeText> = sections::all(comparison).iter().flat_map(section).collect();
    let mut size = text.as_str().len();
    for (index, next) in lines.iter().enumerate() {
        size += escape_commands(next.as_str()).len();
        if size > MAX_BYTES {
            let more = lines.len() - index;
            return text + safe!("\n**{} more lines do not fit.** Run `skillcheck diff` to see them.\n", more);
        }
        text += next.clone();
    }
    text
}

fn section(section: &ReportSection) -> Vec<SafeText> {
    let rows = section.rows.iter().map(|row| safe!("- **{}** {}\n", row.label, line(&row.spans)));
    std::iter::once(safe!("\n#### {}\n\n", line(&section.title))).chain(rows).collect()
}

fn line(spans: &[Span]) -> SafeText {
    let is_code = |span: &Span| !matches!(span.role, Tone::Plain | Tone::Alert);
    let mut text = SafeText::default();
    for (index, span) in spans.iter().enumerate() {
        // Two code spans that touch would be read as one, and emphasis needs a space beside it.
        if index > 0 && is_code(span) && is_code(&spans[index - 1]) {
            text += safe!(" ");
        }
        text += match span.role {
            Tone::Plain => span.text.map(|text| text.replace("  ", " · ")),
            Tone::Alert => safe!("**{}**", span.text),
            Tone::Name | Tone::Quoted | Tone::Location => span.text.map(code),
            Tone::Inserted => safe!("**{}**", span.text.map(code)),
            Tone::Deleted => safe!("~~{}~~", span.text.map(code)),
        };
    }
    text
}

/// A code span that `text`, which is one line, cannot end.
fn code(text: &str) -> String {
    // GitHub's parser knows no fence of over 80 backticks, so a long run is broken up.
    let text = text.trim().replace("````", "``` `");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let space = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}
