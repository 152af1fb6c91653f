//! One line for each finding, in the form that editors jump to.

use super::style::{self, BOLD, paint};
use crate::base::words::printable;
use crate::diagnostic::Diagnostic;

pub fn render(diagnostics: &[&Diagnostic]) -> String {
    let line = |diagnostic: &&Diagnostic| {
        let position = diagnostic.place.as_ref().map(|place| format!(":{}:{}", place.start.line, place.start.column));
        let (path, message) = (paint(BOLD, printable(&diagnostic.path())), printable(&diagnostic.message));
        format!("{path}{}: {}: {message}\n", position.unwrap_or_default(), heading(diagnostic))
    };
    diagnostics.iter().map(line).collect()
}

/// `error[broken-link]`.
pub fn heading(diagnostic: &Diagnostic) -> String {
    paint(style::of(diagnostic.severity), format_args!("{}[{}]", diagnostic.severity.name(), diagnostic.rule.name))
}
