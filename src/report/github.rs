//! Workflow commands, which GitHub Actions shows as annotations.

use super::{concise, log};
use crate::engine::diagnostic::{Diagnostic, Location};
use crate::text::words::printable;

pub fn render(diagnostics: &[&Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| annotation(diagnostic)).collect()
}

fn annotation(diagnostic: &Diagnostic) -> String {
    let (severity, rule, path) = (diagnostic.severity.name(), diagnostic.rule.name, diagnostic.path());
    let range = diagnostic.location.as_ref().map(|Location { start, end, .. }| {
        format!(",line={},col={},endLine={},endColumn={}", start.line, start.column, end.line, end.column)
    });
    // The log shows the message without the properties, so it repeats the place.
    let message = data(&format!("{path}{}: {}", concise::position(diagnostic), diagnostic.message));
    let (file, range, help) = (property(&path), range.unwrap_or_default(), data(&diagnostic.help));
    format!("::{severity} file={file}{range},title=skillcheck ({rule})::{message}%0Ahelp: {help}\n")
}

/// Line endings are spelled out with the other control characters, which leaves only the escape character itself.
fn data(text: &str) -> String {
    log::inert(&printable(text)).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
