//! One line for each finding, in the form that editors jump to.

use super::style::{self, BOLD, paint};
use crate::engine::diagnostic::Diagnostic;
use crate::text::safe::{SafeText, safe};

pub fn render(diagnostics: &[&Diagnostic]) -> SafeText {
    let line = |diagnostic: &&Diagnostic| {
        let path = paint(BOLD, diagnostic.path());
        safe!("{}{}: {}: {}\n", path, position(diagnostic), heading(diagnostic), diagnostic.message)
    };
    diagnostics.iter().map(line).collect()
}

/// `:3:14`, to follow the path; nothing for a whole file.
pub fn position(diagnostic: &Diagnostic) -> SafeText {
    diagnostic.location.as_ref().map(|place| safe!(":{}:{}", place.start.line, place.start.column)).unwrap_or_default()
}

/// `error[broken-link]`.
pub fn heading(diagnostic: &Diagnostic) -> SafeText {
    paint(style::of(diagnostic.severity), safe!("{}[{}]", diagnostic.severity.name(), diagnostic.rule.name))
}
