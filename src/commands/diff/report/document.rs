//! A report for people, and its layout for a terminal and for a pull request.
//!
//! In Markdown, all text from a skill is in code spans, where GitHub renders no link, image or mention.

use super::sections;
use crate::commands::diff::Comparison;
use crate::output::escape::escape_commands;
use crate::output::style::{BOLD, DIM, GREEN, RED, YELLOW, pad, paint};
use crate::output::summary;
use crate::output::width::Width;
use crate::text::safe::{SafeText, safe};
use crate::text::{secrets, words};

pub struct ReportSection {
    pub title: Vec<Span>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub label: &'static str,
    pub spans: Vec<Span>,
}

pub struct Span {
    pub role: Tone,
    pub text: SafeText,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// skillcheck's own words.
    Plain,
    Alert,
    /// All others hold text from a skill, or from the user.
    Name,
    Quoted,
    Location,
    Inserted,
    Deleted,
}

impl Span {
    /// It is cut in the middle if it is long, because a command's end says as much as its start.
    pub fn new(role: Tone, text: &str) -> Self {
        const MAX_CHARS: usize = 1_100;
        let masked = secrets::redact(text);
        let length = masked.chars().count();
        if length <= MAX_CHARS {
            return Self { role, text: SafeText::line(&masked) };
        }
        let end = &masked[words::head(&masked, length - MAX_CHARS / 2).len()..];
        Self { role, text: SafeText::line(&format!("{} […] {end}", words::head(&masked, MAX_CHARS / 2))) }
    }
}

pub fn plain(text: impl AsRef<str>) -> Span {
    Span::new(Tone::Plain, text.as_ref())
}

pub fn alert(text: impl AsRef<str>) -> Span {
    Span::new(Tone::Alert, text.as_ref())
}

pub fn quoted(text: impl AsRef<str>) -> Span {
    Span::new(Tone::Quoted, text.as_ref())
}

pub fn location(path: &str, line: Option<usize>) -> Span {
    Span::new(Tone::Location, &line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}")))
}

pub fn row(label: &'static str, spans: impl IntoIterator<Item = Span>) -> Row {
    Row { label, spans: spans.into_iter().collect() }
}

/// The first `max` of `items` with commas between them, and the number of the others.
pub fn list(items: impl ExactSizeIterator<Item = Vec<Span>>, max: usize) -> Vec<Span> {
    let more = items.len().saturating_sub(max);
    let mut spans = Vec::new();
    for item in items.take(max) {
        if !spans.is_empty() {
            spans.push(plain(", "));
        }
        spans.extend(item);
    }
    if more > 0 {
        spans.push(plain(format!(" and {} more", words::number(more))));
    }
    spans
}

/// The first `max` of `rows`, and one that counts the others.
pub fn limited(mut rows: Vec<Row>, max: usize) -> Vec<Row> {
    if rows.len() > max + 1 {
        let (label, more) = (rows[max].label, rows.len() - max);
        rows.truncate(max);
        rows.push(row(label, [plain(format!("{} more; --format json has all", words::number(more)))]));
    }
    rows
}

const LABEL_CELLS: usize = 11;

pub fn text(comparison: &Comparison, base: &str, width: Width) -> SafeText {
    let mut parts: Vec<SafeText> = sections::all(comparison).iter().map(|it| section(it, width)).collect();
    let mut ending = safe!("{}\n", line(&sections::summary(comparison, base)));
    if let Some(reason) = summary::strict(&comparison.report) {
        ending += safe!("{}\n", reason);
    }
    parts.push(width.wrap(&ending));
    SafeText::join(parts, "\n")
}

fn section(section: &ReportSection, width: Width) -> SafeText {
    let mut text = safe!("{}\n", width.wrap_behind(&SafeText::default(), &line(&section.title)));
    let margin = pad("", LABEL_CELLS + 4);
    for row in &section.rows {
        let label = safe!("  {}  ", pad(row.label, LABEL_CELLS));
        // The label takes the place of the first line's margin.
        let wrapped = width.wrap_behind(&margin, &line(&row.spans)).map(|text| text.trim_start().to_owned());
        text += safe!("{}{}\n", label, wrapped);
    }
    text
}

fn line(spans: &[Span]) -> SafeText {
    let span = |Span { role, text }: &Span| match role {
        Tone::Plain | Tone::Quoted => text.clone(),
        Tone::Alert => paint(YELLOW, text),
        Tone::Name => paint(BOLD, text),
        Tone::Location => paint(DIM, text),
        // As in `git diff --word-diff`, so that they are readable without colours.
        Tone::Inserted => paint(GREEN, safe!("{{+{}+}}", text)),
        Tone::Deleted => paint(RED, safe!("[-{}-]", text)),
    };
    spans.iter().map(span).collect()
}

/// A workflow finds its earlier comment by this first line.
const MARKER: &str = "<!-- skillcheck diff -->";
/// GitHub takes 65,536 characters in a comment. The rest is for the last line, and for what a workflow adds.
const MAX_BYTES: usize = 60_000;

pub fn markdown(comparison: &Comparison, base: &str) -> SafeText {
    let mut text =
        safe!("{}\n### skillcheck diff\n\n{}\n", MARKER, markdown_line(&sections::summary(comparison, base)));
    let lines: Vec<SafeText> = sections::all(comparison).iter().flat_map(markdown_section).collect();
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

fn markdown_section(section: &ReportSection) -> Vec<SafeText> {
    let rows = section.rows.iter().map(|row| safe!("- **{}** {}\n", row.label, markdown_line(&row.spans)));
    std::iter::once(safe!("\n#### {}\n\n", markdown_line(&section.title))).chain(rows).collect()
}

fn markdown_line(spans: &[Span]) -> SafeText {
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
