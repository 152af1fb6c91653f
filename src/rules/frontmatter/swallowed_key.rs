//! A key that YAML reads as a part of the value above it.

use crate::frontmatter::{SyntaxError, SyntaxErrorKind};
use crate::hosts::keys;
use crate::rules::{Finding, Fix};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::quote;

/// Rewrites the finding for a syntax error, if its real cause is a key that is indented or has no colon.
pub fn explain(mut finding: Finding, text: &str, error: &SyntaxError) -> Finding {
    let line = lines::line_at(text, error.span.start);
    let is_later_line = line.start > error.field.start;
    let is_in_text = matches!(error.kind, SyntaxErrorKind::Colon | SyntaxErrorKind::Unindented);
    let Some(key) = keys::starting(&text[line.clone()]).filter(|_| is_later_line && is_in_text) else { return finding };
    let start = line.start + lines::indent(&text[line.clone()]);
    let (span, above) = (start..start + key.len(), quote(&error.key));
    let (cause, help, fix) = if text[span.end..].starts_with(':') {
        let margin = " ".repeat(lines::indent(&text[lines::line_at(text, error.field.start)]));
        (
            format!("`{key}` is indented, so YAML reads it as a part of {above}"),
            format!("start it in the same column as {above}; if it is text, put the whole value in quotes"),
            Fix::unsafe_edits("Remove the indent", [Edit::replace(line.start..start, margin)]),
        )
    } else {
        (
            format!("`{key}` has no colon after it"),
            format!("write `{key}:`; if the line continues {above}, indent it"),
            Fix::unsafe_edits("Add the colon", [Edit::insert(span.end, ":")]),
        )
    };
    finding.cause = cause;
    finding.at(span, "").help(help).fix(fix)
}
