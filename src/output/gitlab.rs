//! GitLab's code-quality report.

use serde_json::{Value, json};

use super::ci_location::{self, CiLocation};
use super::escape::without_links;
use super::safe_json::SafeJson;
use crate::engine::diagnostic::Diagnostic;
use crate::hosts::Severity;
use crate::text::words::printable;

pub fn render(diagnostics: &[&Diagnostic]) -> SafeJson {
    let issue = |(diagnostic, fingerprint): (&Diagnostic, String)| {
        let CiLocation { path, location } = CiLocation::new(diagnostic);
        let line = location.map_or(1, |location| location.start.line);
        json!({
            "check_name": diagnostic.rule.name,
            "description": without_links(&printable(&format!("{}; {}", diagnostic.message, diagnostic.help))),
            "fingerprint": fingerprint,
            "location": { "path": path, "lines": { "begin": line } },
            "severity": match diagnostic.severity {
                Severity::Error => "major",
                Severity::Warning => "minor",
            },
        })
    };
    SafeJson::new(&ci_location::with_fingerprints(diagnostics).into_iter().map(issue).collect::<Vec<Value>>())
}
