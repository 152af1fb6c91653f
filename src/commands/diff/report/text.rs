//! A comparison for the terminal.

use super::document::{ReportSection, Span, Tone};
use super::sections;
use crate::commands::diff::Comparison;
use crate::output::style::{BOLD, DIM, GREEN, RED, YELLOW, pad, paint};
use crate::output::summary;
use crate::output::width::Width;
use crate::text::safe::{SafeText, safe};

const LABEL_CELLS: usize = 11;

pub fn render(comparison: &Comparison, base: &str, width: Width) -> SafeText {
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
