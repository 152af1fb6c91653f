//! One line for each finding, in the form that editors jump to.

use super::style::{self, BOLD, paint};
use crate::engine::diagnostic::Diagnostic;
use crate::text::words::printable;

pub fn render(diagnostics: &[&Diagnostic]) -> String {
    let line = |diagnostic: &&Diagnostic| {
        let (path, message) = (paint(BOLD, printable(&diagnostic.path())), printable(&diagnostic.message));
        format!("{path}{}: {}: {message}\n", position(diagnostic), heading(diagnostic))
    };
    diagnostics.iter().map(line).collect()
}

/// `:3:14`, to follow the path; nothing for a whole file.
pub fn position(diagnostic: &Diagnostic) -> String {
    diagnostic
        .location
        .as_ref()
        .map(|place| format!(":{}:{}", place.start.line, place.start.column))
        .unwrap_or_default()
}

/// `error[broken-link]`.
pub fn heading(diagnostic: &Diagnostic) -> String {
    paint(style::of(diagnostic.severity), format_args!("{}[{}]", diagnostic.severity.name(), diagnostic.rule.name))
}
