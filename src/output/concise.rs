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

/// The position that follows the path, such as `:3:14`. It is empty for a finding about a whole file.
pub fn position(diagnostic: &Diagnostic) -> SafeText {
    diagnostic
        .location
        .as_ref()
        .map(|location| safe!(":{}:{}", location.start.line, location.start.column))
        .unwrap_or_default()
}

/// `error[broken-link]`.
pub fn heading(diagnostic: &Diagnostic) -> SafeText {
    paint(style::for_severity(diagnostic.severity), safe!("{}[{}]", diagnostic.severity.name(), diagnostic.rule.name))
}
