//! The report of `audit`.

mod rows;
mod text;

use serde::Serialize;

use super::{Audit, Part, PartKind};
use crate::inspect::capabilities::{Capability, CapabilityKind, NotExamined};
use crate::output::json::{JsonDiagnostic, diagnostics, versioned};
use crate::output::safe_json::SafeJson;
use crate::paths;

pub use text::text;

#[derive(Serialize)]
struct JsonAudit<'a> {
    /// Plugins and other files are listed here too, so that a script which reads this list misses nothing.
    skills: Vec<JsonPart<'a>>,
    diagnostics: Vec<JsonDiagnostic<'a>>,
    /// Findings past the limit for one rule in one file.
    omitted: usize,
    not_examined: Vec<NotExamined>,
}

#[derive(Serialize)]
struct JsonPart<'a> {
    path: String,
    name: &'a str,
    #[serde(rename = "type")]
    role: PartKind,
    capabilities: Vec<JsonCapability<'a>>,
}

#[derive(Serialize)]
struct JsonCapability<'a> {
    kind: CapabilityKind,
    value: &'a str,
    path: String,
    line: Option<usize>,
    ordinary: bool,
}

impl<'a> From<&'a Part> for JsonPart<'a> {
    fn from(part: &'a Part) -> Self {
        let capabilities = part.capabilities.iter().map(JsonCapability::from).collect();
        Self { path: paths::display(&part.folder), name: &part.name, role: part.role, capabilities }
    }
}

impl<'a> From<&'a Capability> for JsonCapability<'a> {
    fn from(it: &'a Capability) -> Self {
        Self {
            kind: it.kind,
            value: &it.value,
            path: paths::display(&it.file),
            line: it.line,
            ordinary: it.is_ordinary,
        }
    }
}

pub fn json(audit: &Audit) -> SafeJson {
    let shown = diagnostics(&audit.diagnostics);
    let skipped = audit.not_examined.iter();
    versioned(&JsonAudit {
        skills: audit.parts.iter().map(JsonPart::from).collect(),
        omitted: audit.diagnostics.len() - shown.len(),
        diagnostics: shown,
        not_examined: skipped.map(|it| NotExamined { what: paths::display(&it.path), why: it.why.clone() }).collect(),
    })
}
