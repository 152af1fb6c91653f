//! The report of `audit`.

mod text;

use foldhash::HashSet;
use serde::Serialize;

use super::{Audit, Part, PartKind};
use crate::inspect::capabilities::{Capability, CapabilityKind, NotExamined};
use crate::output::json::{JsonDiagnostic, diagnostics, versioned};
use crate::output::safe_json::SafeJson;
use crate::paths;
use crate::text::words;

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

pub struct Group {
    pub label: &'static str,
    kind: CapabilityKind,
    /// `None` takes both the ordinary capabilities and the others.
    takes_ordinary: Option<bool>,
    pub is_serious: bool,
}

const fn serious(label: &'static str, kind: CapabilityKind) -> Group {
    Group { label, kind, takes_ordinary: Some(false), is_serious: true }
}

const fn everyday(label: &'static str, kind: CapabilityKind, takes_ordinary: Option<bool>) -> Group {
    Group { label, kind, takes_ordinary, is_serious: false }
}

pub const GROUPS: [Group; 14] = [
    serious("runs at load", CapabilityKind::Command),
    serious("runs by itself", CapabilityKind::Hook),
    serious("settings", CapabilityKind::Setting),
    serious("remote plugins", CapabilityKind::RemotePlugin),
    serious("broad tools", CapabilityKind::Tool),
    serious("remote code", CapabilityKind::RemoteCode),
    serious("invisible text", CapabilityKind::HiddenText),
    serious("credentials", CapabilityKind::SensitivePath),
    everyday("runs packages", CapabilityKind::RemoteCode, Some(true)),
    everyday("scripts", CapabilityKind::Script, None),
    everyday("network hosts", CapabilityKind::Network, None),
    everyday("mentions", CapabilityKind::SensitivePath, Some(true)),
    everyday("comments", CapabilityKind::HiddenText, Some(true)),
    everyday("other tools", CapabilityKind::Tool, Some(true)),
];

pub struct Row {
    /// The file in the skill, and the line.
    pub location: String,
    /// One line. It is empty for a script.
    pub value: String,
}

impl Group {
    fn takes(&self, capability: &Capability) -> bool {
        capability.kind == self.kind && self.takes_ordinary.is_none_or(|wanted| wanted == capability.is_ordinary)
    }

    /// Whether the values are short enough to be listed in one line.
    pub fn has_short_values(&self) -> bool {
        matches!(self.kind, CapabilityKind::Network | CapabilityKind::SensitivePath)
    }

    /// Unless `shows_all`, a value is given only where it first comes.
    pub fn rows(&self, part: &Part, shows_all: bool) -> Vec<Row> {
        let mut own: Vec<&Capability> = part.capabilities.iter().filter(|it| self.takes(it)).collect();
        if self.kind == CapabilityKind::Network {
            // A host in a script matters more than one in an example.
            own.sort_by_key(|it| (it.is_ordinary, paths::name_of(&it.file).ends_with(".md")));
        }
        let mut seen = HashSet::default();
        own.retain(|it| shows_all || seen.insert(&it.value));
        // The tools of one file share a row.
        let chunks = own.chunk_by(|a, b| self.kind == CapabilityKind::Tool && a.file == b.file);
        chunks.map(|chunk| row(part, chunk)).collect()
    }
}

fn row(part: &Part, capabilities: &[&Capability]) -> Row {
    let first = capabilities[0];
    let line = first.line.map(|line| format!(":{line}")).unwrap_or_default();
    let values: Vec<String> = capabilities.iter().map(|it| one_line(&it.value)).collect();
    let value = if first.kind == CapabilityKind::Script { String::new() } else { values.join(", ") };
    Row { location: paths::relative(&first.file, &part.folder) + &line, value }
}

/// Runs of spaces are removed, because they could push the end of a command off the screen.
fn one_line(value: &str) -> String {
    let lines: Vec<String> = value.lines().map(words::one_line).filter(|line| !line.is_empty()).collect();
    lines.join(" ↵ ")
}
