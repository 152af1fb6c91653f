//! Each finding with its source line, a label and what to do. miette draws the source.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};
use rayon::prelude::*;

use super::concise;
use super::groups::Item;
use super::style::{BOLD, DIM, paint};
use super::width::{self, Width, plain_cells};
use crate::engine::diagnostic::Location;
use crate::text::safe::{SafeText, safe};

static HANDLER: LazyLock<GraphicalReportHandler> = LazyLock::new(|| {
    let mut theme = GraphicalTheme::unicode();
    theme.styles = miette::ThemeStyles::ansi();
    GraphicalReportHandler::new_themed(theme).with_context_lines(0).with_links(false).with_wrap_lines(false)
});

pub fn render(items: &[Item], width: Width) -> SafeText {
    // miette takes longer to draw a finding than most rules take to check a skill, so many are drawn in parallel.
    if items.len() < 64 {
        return items.iter().map(|item| render_item(item, width)).collect();
    }
    let items: Vec<SafeText> = items.par_iter().map(|item| render_item(item, width)).collect();
    items.into_iter().collect()
}

fn render_item(Item { main, others }: &Item, width: Width) -> SafeText {
    // The path is never wrapped, so that a terminal can still make a link of it.
    let path = SafeText::line(&main.path());
    let mut source = main.location.as_ref().map(|location| source(&path, location, width)).unwrap_or_default();
    if source.is_empty() {
        source = safe!("   ─[{}]\n", path);
    }
    let mut ending = SafeText::default();
    for other in others {
        let rule = paint(DIM, safe!("[{}]", other.rule.name));
        ending += safe!("  {} {} {}\n", paint(BOLD, "also:"), other.message, rule);
    }
    let fix = match &main.fix {
        Some(fix) if fix.is_safe => " (`--fix` can fix this)",
        Some(_) => " (`--fix --unsafe-fixes` can fix this)",
        None => "",
    };
    ending += safe!("  {} {}{}\n\n", paint(BOLD, "help:"), main.help, fix);
    width.wrap(&safe!("{}: {}\n", concise::heading(main), paint(BOLD, &main.message))) + source + width.wrap(&ending)
}

/// The source line and its label. A label that does not fit beside its pointer is put below.
fn source(path: &SafeText, location: &Location, width: Width) -> SafeText {
    /// The width of `╰── `.
    const POINTER_CELLS: usize = 4;
    let available = width.left_after(format!(" {} │ ", location.start.line).chars().count());
    let (excerpt, span) = crop(&location.excerpt, available);
    let label = SafeText::line(&location.label);
    let pointer = plain_cells(&excerpt[..span.start]) + plain_cells(&excerpt[span.clone()]) / 2;
    if label.is_empty() || pointer + POINTER_CELLS + width::cells(&label) <= available {
        return draw(path, location, &excerpt, span, &label);
    }
    draw(path, location, &excerpt, span, &SafeText::default())
        + width.wrap(&safe!("  {} {}\n", paint(BOLD, "note:"), label))
}

/// The part of an excerpt around its span that fits in `max` cells, and the span in that part.
fn crop((excerpt, span): &(String, Range<usize>), max: usize) -> (String, Range<usize>) {
    if plain_cells(excerpt) <= max {
        return (excerpt.clone(), span.clone());
    }
    // There may be an ellipsis at each end.
    let max = max.saturating_sub(2);
    let (before, rest) = excerpt.split_at(span.start);
    let kept_before = width::tail(before, max.saturating_sub(plain_cells(rest)).max(max / 3));
    let kept_rest = width::head(rest, max - plain_cells(kept_before));
    let ellipsis = |kept: &str, whole: &str| if kept.len() < whole.len() { "…" } else { "" };
    let start = [ellipsis(kept_before, before), kept_before].concat();
    let span = start.len()..start.len() + span.len().min(kept_rest.len());
    (start + kept_rest + ellipsis(kept_rest, rest), span)
}

/// The excerpt with its label, or nothing if miette fails.
fn draw(path: &SafeText, location: &Location, excerpt: &str, span: Range<usize>, label: &SafeText) -> SafeText {
    // The excerpt is already escaped, and masking keeps its length, so `span` still fits it.
    let texts = [path, &SafeText::lines(excerpt), label];
    let numbers = [location.start.line, location.start.column, span.start, span.end];
    SafeText::lay_out(texts, numbers, |[path, excerpt, label], [line, column, start, end]| {
        let snippet = Snippet { path, excerpt, label, line, column, span: start..end };
        let mut drawn = String::new();
        if HANDLER.render_report(&mut drawn, &snippet).is_err() {
            return String::new();
        }
        // miette starts with the message. We print that ourselves, on one line, so that it can be searched for.
        drawn.split_inclusive('\n').skip_while(|line| !line.contains('╭')).collect()
    })
}

struct Snippet<'a> {
    path: &'a str,
    excerpt: &'a str,
    label: &'a str,
    line: usize,
    column: usize,
    /// The part of `excerpt` that is underlined.
    span: Range<usize>,
}

/// miette's own implementation would print all of a long line, and count columns in bytes.
impl SourceCode for Snippet<'_> {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let line = if self.excerpt.is_empty() { " " } else { self.excerpt };
        let whole = (0..line.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.path.to_owned(),
            line.as_bytes(),
            whole,
            self.line - 1,
            self.column - 1,
            1,
        )))
    }
}

impl miette::Diagnostic for Snippet<'_> {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = if self.label.is_empty() { None } else { Some(self.label.to_owned()) };
        Some(Box::new([LabeledSpan::new_primary_with_span(label, self.span.clone())].into_iter()))
    }
}

impl std::error::Error for Snippet<'_> {}

impl fmt::Display for Snippet<'_> {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

impl fmt::Debug for Snippet<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.path)
    }
}
