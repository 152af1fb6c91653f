//! Workflow commands, which GitHub Actions shows as annotations.

use super::ci_location::CiLocation;
use super::{concise, escape};
use crate::engine::diagnostic::{Diagnostic, Location};
use crate::text::safe::{SafeText, safe};

pub fn render(diagnostics: &[&Diagnostic]) -> SafeText {
    diagnostics.iter().map(|diagnostic| annotation(diagnostic)).collect()
}

fn annotation(diagnostic: &Diagnostic) -> SafeText {
    let (severity, rule, path) = (diagnostic.severity.name(), diagnostic.rule.name, SafeText::line(&diagnostic.path()));
    let shown_at = CiLocation::new(diagnostic);
    let range = shown_at.location.map(|Location { start, end, .. }| {
        safe!(",line={},col={},endLine={},endColumn={}", start.line, start.column, end.line, end.column)
    });
    // The log shows the message without the properties, so the message repeats the location.
    let message = data(&safe!("{}{}: {}", path, concise::position(diagnostic), diagnostic.message));
    let file = property(&SafeText::line(&shown_at.path));
    let (range, help) = (range.unwrap_or_default(), data(&SafeText::line(&diagnostic.help)));
    safe!("::{} file={}{},title=skillcheck ({})::{}%0Ahelp: {}\n", severity, file, range, rule, message, help)
}

/// Line endings are already escaped with the other control characters, so only `%` needs encoding.
fn data(text: &SafeText) -> SafeText {
    text.map(|text| escape::escape_commands(text).replace('%', "%25"))
}

fn property(text: &SafeText) -> SafeText {
    data(text).map(|text| text.replace(':', "%3A").replace(',', "%2C"))
}
