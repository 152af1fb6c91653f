//! SARIF 2.1.0, as code-scanning services read it.

use serde_json::{Value, json};

use super::ci::{self, CiLocation};
use super::escape::{encode_path, without_links};
use super::safe_json::SafeJson;
use crate::engine::Report;
use crate::engine::diagnostic::{Diagnostic, Location};
use crate::rules::{self, Rule};
use crate::text::secrets;
use crate::text::words::printable;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// This is not GitHub's `primaryLocationLineHash`. GitHub's upload action computes that one, and warns if it finds
/// another value.
const FINGERPRINT: &str = "skillcheck/v1";

pub fn render(report: &Report, shown: &[&Diagnostic]) -> SafeJson {
    // A service compares the rules of two runs, so those without a finding are listed too.
    let mut rules: Vec<&Rule> = rules::all().collect();
    rules.sort_by_key(|rule| rule.name);
    let results = ci::with_fingerprints(shown).into_iter().map(|(diagnostic, fingerprint)| {
        json!({
            "ruleId": diagnostic.rule.name,
            "ruleIndex": rules.partition_point(|rule| rule.name < diagnostic.rule.name),
            "level": diagnostic.severity.name(),
            "message": message(&format!("{}; {}", diagnostic.message, diagnostic.help)),
            "locations": [location(diagnostic)],
            "partialFingerprints": { FINGERPRINT: fingerprint },
        })
    });
    let failures = report.failures.iter().map(|failure| json!({ "level": "error", "message": message(failure) }));
    SafeJson::new(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "skillcheck",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(|rule| descriptor(rule)).collect::<Value>(),
            } },
            "invocations": [{
                "executionSuccessful": report.failures.is_empty(),
                "toolExecutionNotifications": failures.collect::<Value>(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    }))
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": rule.summary() },
        "help": { "text": rule.page, "markdown": rule.page },
    })
}

/// In a message, `[text](target)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    json!({ "text": without_links(&printable(text)).replace('{', "{{").replace('}', "}}") })
}

fn location(diagnostic: &Diagnostic) -> Value {
    let CiLocation { path, location } = CiLocation::new(diagnostic);
    let uri = encode_path(&secrets::redact(&path));
    let region = match location {
        Some(Location { start, end, .. }) => {
            json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
        }
        // GitHub wants a line even for a whole file.
        None => json!({ "startLine": 1 }),
    };
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
}
