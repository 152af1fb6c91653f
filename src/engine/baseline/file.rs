//! The baseline on disk: sorted JSON with an entry on each line.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::entries::{Baseline, EntryKey};
use super::version_1;
use crate::fs::{self, FileSource};
use crate::hosts::Severity;
use crate::{limits, paths};

pub const VERSION: u64 = 2;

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
    /// Left out if it is that of the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u64>,
}

pub fn read(source: &dyn FileSource, path: &Path) -> Result<Baseline> {
    let shown = paths::display(path);
    let text = source.read_text(path, limits::TEXT_FILE_BYTES).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!("the baseline {shown} does not exist; `--write-baseline` makes it"),
        _ => anyhow!("cannot read the baseline {shown}: {error}"),
    })?;
    parse(&text, path)
}

/// Each entry of a baseline's `text`, as `SEVERITY RULE PATH SUBJECT`. `None` if it cannot be read.
pub fn describe_entries(text: &str) -> Option<Vec<String>> {
    let describe = |(EntryKey { path, rule, subject, severity, .. }, count): (EntryKey, usize)| {
        let times = if count == 1 { String::new() } else { format!(" ({count} times)") };
        format!("{} {rule} {path} {subject}", severity.name()).trim_end().to_owned() + &times
    };
    Some(parse(text, Path::new("")).ok()?.counts.into_iter().map(describe).collect())
}

fn parse(text: &str, path: &Path) -> Result<Baseline> {
    let shown = paths::display(path);
    let damaged = |error| {
        anyhow!("{shown} is damaged, or not a baseline: {error}; fix it, or delete it and run `--write-baseline`")
    };
    let Header { version: file_version } = serde_json::from_str(text).map_err(damaged)?;
    match file_version {
        1..=VERSION => {}
        0 => bail!("{shown} is not a baseline: there is no version 0"),
        newer => {
            bail!("the baseline {shown} is version {newer}, and this skillcheck reads {VERSION}; upgrade skillcheck")
        }
    }
    let Document { targets, severities, findings } = serde_json::from_str(text).map_err(damaged)?;
    let mut counts: BTreeMap<EntryKey, usize> = BTreeMap::new();
    for BaselineEntry { path, rule, subject, mut severity, count, version } in findings {
        if file_version == 1 {
            severity = version_1::severity(&rule, severity, severities.is_some());
        }
        let version = version.unwrap_or(file_version);
        let total = counts.entry(EntryKey { path, rule, version, subject, severity }).or_default();
        *total = total.saturating_add(count.unwrap_or(1));
    }
    Ok(Baseline { path: path.to_owned(), targets, counts })
}

/// The baseline to update. Any other file at `path` is an error, so that it is not overwritten.
pub fn read_or_start(source: &dyn FileSource, path: &Path) -> Result<Baseline> {
    match source.metadata(path) {
        Ok(metadata) if !source.is_file(path) || metadata.size > 0 => read(source, path),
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
        let EntryKey { path, rule, version, subject, severity } = key.clone();
        let (count, version) = ((count != 1).then_some(count), (version != VERSION).then_some(version));
        let entry = BaselineEntry { path, rule, subject, severity, count, version };
        lines.push(format!("\n    {}", serde_json::to_string(&entry)?));
    }
    let entries = lines.join(",");
    let targets = match baseline.targets.as_slice() {
        [] => String::new(),
        targets => format!("\n  \"targets\": {},", serde_json::to_string(targets)?),
    };
    Ok(format!("{{\n  \"version\": {VERSION},{targets}\n  \"findings\": [{entries}\n  ]\n}}\n"))
}
