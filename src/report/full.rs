//! Each finding with its source line, a label and what to do. miette draws the source.

use std::fmt;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};
use rayon::prelude::*;

use super::concise;
use super::style::{BOLD, paint};
use crate::engine::diagnostic::{Diagnostic, Location};
use crate::text::words::printable;

pub fn render(diagnostics: &[&Diagnostic]) -> String {
    let mut theme = GraphicalTheme::unicode();
    theme.styles = miette::ThemeStyles::ansi();
    let handler =
        GraphicalReportHandler::new_themed(theme).with_context_lines(0).with_links(false).with_wrap_lines(false);
    // miette takes longer over a finding than most rules take over a skill. A few are not worth starting the threads
    // for.
    match diagnostics.len() {
        0..64 => diagnostics.iter().map(|diagnostic| one(&handler, diagnostic)).collect(),
        _ => diagnostics.par_iter().map(|diagnostic| one(&handler, diagnostic)).collect::<Vec<_>>().concat(),
    }
}

fn one(handler: &GraphicalReportHandler, diagnostic: &Diagnostic) -> String {
    let path = printable(&diagnostic.path());
    let mut text = format!("{}: {}\n", concise::heading(diagnostic), paint(BOLD, printable(&diagnostic.message)));
    let mut drawn = String::new();
    match diagnostic
        .location
        .as_ref()
        .map(|location| handler.render_report(&mut drawn, &Snippet { path: &path, location }))
    {
        // miette starts with the message, which already stands above, whole on one line for those who search it.
        Some(Ok(())) => text.extend(drawn.split_inclusive('\n').skip_while(|line| !line.contains('╭'))),
        _ => text += &format!("   ─[{path}]\n"),
    }
    let fix = match &diagnostic.fix {
        Some(fix) if fix.is_safe => " (`--fix` fixes this)",
        Some(_) => " (`--fix --unsafe-fixes` fixes this)",
        None => "",
    };
    text + &format!("  {} {}{fix}\n\n", paint(BOLD, "help:"), printable(&diagnostic.help))
}

struct Snippet<'a> {
    path: &'a str,
    location: &'a Location,
}

/// Left to itself, miette would print all of a long line, and count columns in bytes.
impl SourceCode for Snippet<'_> {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (line, start) =
            (if self.location.excerpt.0.is_empty() { " " } else { &self.location.excerpt.0 }, self.location.start);
        let whole = (0..line.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.path.to_owned(),
            line.as_bytes(),
            whole,
            start.line - 1,
            start.column - 1,
            1,
        )))
    }
}

impl miette::Diagnostic for Snippet<'_> {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = (!self.location.label.is_empty()).then(|| printable(&self.location.label));
        Some(Box::new([LabeledSpan::new_primary_with_span(label, self.location.excerpt.1.clone())].into_iter()))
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
