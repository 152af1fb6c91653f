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
use super::style::{BOLD, paint};
use crate::engine::diagnostic::{Diagnostic, Location};
use crate::text::safe::{SafeText, safe};

static HANDLER: LazyLock<GraphicalReportHandler> = LazyLock::new(|| {
    let mut theme = GraphicalTheme::unicode();
    theme.styles = miette::ThemeStyles::ansi();
    GraphicalReportHandler::new_themed(theme).with_context_lines(0).with_links(false).with_wrap_lines(false)
});

pub fn render(diagnostics: &[&Diagnostic]) -> SafeText {
    // miette takes longer to draw a finding than most rules take to check a skill, so many are drawn in parallel.
    if diagnostics.len() < 64 {
        return diagnostics.iter().copied().map(finding).collect();
    }
    let findings: Vec<SafeText> = diagnostics.par_iter().copied().map(finding).collect();
    findings.into_iter().collect()
}

fn finding(diagnostic: &Diagnostic) -> SafeText {
    let path = SafeText::line(&diagnostic.path());
    let mut source = diagnostic.location.as_ref().map(|location| draw(&path, location)).unwrap_or_default();
    if source.is_empty() {
        source = safe!("   ─[{}]\n", path);
    }
    let fix = match &diagnostic.fix {
        Some(fix) if fix.is_safe => " (`--fix` can fix this)",
        Some(_) => " (`--fix --unsafe-fixes` can fix this)",
        None => "",
    };
    safe!("{}: {}\n", concise::heading(diagnostic), paint(BOLD, &diagnostic.message))
        + source
        + safe!("  {} {}{}\n\n", paint(BOLD, "help:"), diagnostic.help, fix)
}

/// The source line with its label, or nothing if miette fails.
fn draw(path: &SafeText, location: &Location) -> SafeText {
    // The excerpt is already escaped, and masking keeps its length, so `span` still fits it.
    let (excerpt, span) = &location.excerpt;
    let texts = [path, &SafeText::lines(excerpt), &SafeText::line(&location.label)];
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
