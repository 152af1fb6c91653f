//! The baseline on disk: sorted JSON with an entry on each line. Every later release must read version 1.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::entries::{Baseline, Key};
use crate::fs::{self, FileKind, FileSource};
use crate::hosts::Severity;
use crate::{limits, paths};

const VERSION: u64 = 1;

/// Release 0.1.0 gave a warning for some findings of these rules that are errors now. Its baselines must still hide them.
const RAISED_RULES: [&str; 26] = [
    "byte-order-mark", "comment-cuts-value", "dashes-in-frontmatter", "description-too-long", "duplicate-key",
    "invalid-encoding", "invalid-manifest", "invalid-metadata", "invalid-name", "invalid-value", "invalid-yaml",
    "invisible-character", "line-endings", "malformed-delimiter", "misplaced-frontmatter", "missing-description",
    "missing-frontmatter", "missing-name", "misspelled-key", "name-too-long", "skill-file-name",
    "symlinked-skill-file", "unclosed-frontmatter", "undiscoverable-skill", "unsupported-yaml", "wrong-type",
];
/// A file with a warning of one of those rules has this as `severities`, unless release 0.1.0 wrote it.
const SEVERITIES: u64 = 2;

#[derive(Deserialize)]
#[serde(expecting = "an object with `version` and `findings`")]
struct Header {
    version: u64,
}

#[derive(Deserialize)]
struct Document {
    #[serde(default)]
    targets: Vec<String>,
    severities: Option<u64>,
    findings: Vec<BaselineEntry>,
}

#[derive(Serialize, Deserialize)]
struct BaselineEntry {
    path: String,
    rule: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    subject: String,
    severity: Severity,
    /// Left out if it is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
}

pub fn read(source: &dyn FileSource, path: &Path) -> Result<Baseline> {
    let shown = paths::display(path);
    let text = source.read_text(path, limits::TEXT_FILE_BYTES).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!("the baseline {shown} does not exist; `--write-baseline` makes it"),
        _ => anyhow!("cannot read the baseline {shown}: {error}"),
    })?;
    let damaged = |error| {
        anyhow!("{shown} is damaged, or not a baseline: {error}; fix it, or delete it and run `--write-baseline`")
    };
    match serde_json::from_str::<Header>(&text).map_err(damaged)?.version {
        VERSION => {}
        0 => bail!("{shown} is not a baseline: there is no version 0"),
        newer => {
            bail!("the baseline {shown} is version {newer}, and this skillcheck reads {VERSION}; upgrade skillcheck")
        }
    }
    let Document { targets, severities, findings } = serde_json::from_str(&text).map_err(damaged)?;
    let mut counts: BTreeMap<Key, usize> = BTreeMap::new();
    for BaselineEntry { path, rule, subject, severity, count } in findings {
        let may_be_error_now = severities.is_none() && RAISED_RULES.contains(&rule.as_str());
        let severity = if may_be_error_now { Severity::Error } else { severity };
        let total = counts.entry(Key { path, rule, subject, severity }).or_default();
        *total = total.saturating_add(count.unwrap_or(1));
    }
    Ok(Baseline { path: path.to_owned(), targets, counts })
}

/// The baseline to update. Any other file at `path` is an error, so that it is not overwritten.
pub fn read_or_start(source: &dyn FileSource, path: &Path) -> Result<Baseline> {
    match source.metadata(path) {
        Ok(metadata) if metadata.kind != FileKind::File || metadata.size > 0 => read(source, path),
        _ => Ok(Baseline { path: path.to_owned(), targets: Vec::new(), counts: BTreeMap::new() }),
    }
}

pub fn write(baseline: &Baseline) -> Result<()> {
    let write = || {
        let text = render(baseline)?;
        if text.len() as u64 > limits::TEXT_FILE_BYTES {
            return Err(limits::too_large(text.len() as u64, limits::TEXT_FILE_BYTES));
        }
        fs::write::replace(&baseline.path, text.as_bytes())
    };
    write().with_context(|| format!("cannot write the baseline {}", paths::display(&baseline.path)))
}

fn render(baseline: &Baseline) -> serde_json::Result<String> {
    let mut lines = Vec::new();
    for (key, &count) in &baseline.counts {
        let Key { path, rule, subject, severity } = key.clone();
        let entry = BaselineEntry { path, rule, subject, severity, count: if count == 1 { None } else { Some(count) } };
        lines.push(format!("\n    {}", serde_json::to_string(&entry)?));
    }
    let entries = lines.join(",");
    let targets = match baseline.targets.as_slice() {
        [] => String::new(),
        targets => format!("\n  \"targets\": {},", serde_json::to_string(targets)?),
    };
    let is_raised_warning = |key: &Key| key.severity == Severity::Warning && RAISED_RULES.contains(&key.rule.as_str());
    let mut severities = String::new();
    if baseline.counts.keys().any(is_raised_warning) {
        severities = format!("\n  \"severities\": {SEVERITIES},");
    }
    Ok(format!("{{\n  \"version\": {VERSION},{severities}{targets}\n  \"findings\": [{entries}\n  ]\n}}\n"))
}
