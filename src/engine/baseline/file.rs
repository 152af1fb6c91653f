//! The baseline on disk: sorted JSON with an entry on each line. Every later release must read version 1.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::{Baseline, Key};
use crate::fs::atomic;
use crate::target::Severity;
use crate::text::source::Source;
use crate::{limits, paths};

const VERSION: u64 = 1;

#[derive(Deserialize)]
#[serde(expecting = "an object with `version` and `findings`")]
struct Header {
    version: u64,
}

#[derive(Deserialize)]
struct Document {
    #[serde(default)]
    targets: Vec<String>,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    rule: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    subject: String,
    severity: Severity,
    /// One, if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let shown = paths::display(path);
        let text = Source::read_text(path, limits::TEXT_FILE_BYTES).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => anyhow!("the baseline {shown} does not exist; `--write-baseline` makes it"),
            _ => anyhow!("cannot read the baseline {shown}: {error}"),
        })?;
        let damaged = |error| {
            anyhow!("{shown} is damaged, or not a baseline: {error}; fix it, or delete it and run `--write-baseline`")
        };
        match serde_json::from_str::<Header>(&text).map_err(damaged)?.version {
            VERSION => {}
            0 => bail!("{shown} is not a baseline: there is no version 0"),
            newer => bail!(
                "the baseline {shown} is version {newer}, and this skillcheck reads {VERSION}; upgrade skillcheck"
            ),
        }
        let Document { targets, findings } = serde_json::from_str(&text).map_err(damaged)?;
        let mut counts: BTreeMap<Key, usize> = BTreeMap::new();
        for Entry { path, rule, subject, severity, count } in findings {
            let total = counts.entry(Key { path, rule, subject, severity }).or_default();
            *total = total.saturating_add(count.unwrap_or(1));
        }
        Ok(Self { path: path.to_owned(), targets, counts })
    }

    /// For writing. Any other file in its place is an error, so that it is not overwritten.
    pub fn read_or_start(path: &Path) -> Result<Self> {
        match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() || metadata.len() > 0 => Self::read(path),
            _ => Ok(Self { path: path.to_owned(), targets: Vec::new(), counts: BTreeMap::new() }),
        }
    }

    pub fn write(&self) -> Result<()> {
        let write = || {
            let text = self.text()?;
            if text.len() as u64 > limits::TEXT_FILE_BYTES {
                return Err(limits::too_large(text.len() as u64, limits::TEXT_FILE_BYTES));
            }
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            atomic::write(&self.path, text.as_bytes())
        };
        write().with_context(|| format!("cannot write the baseline {}", paths::display(&self.path)))
    }

    fn text(&self) -> serde_json::Result<String> {
        let lines = self.counts.iter().map(|(key, count)| {
            let Key { path, rule, subject, severity } = key.clone();
            let entry = Entry { path, rule, subject, severity, count: (*count != 1).then_some(*count) };
            Ok(format!("\n    {}", serde_json::to_string(&entry)?))
        });
        let entries = lines.collect::<serde_json::Result<Vec<_>>>()?.join(",");
        let targets = match self.targets.as_slice() {
            [] => String::new(),
            targets => format!("\n  \"targets\": {},", serde_json::to_string(targets)?),
        };
        Ok(format!("{{\n  \"version\": {VERSION},{targets}\n  \"findings\": [{entries}\n  ]\n}}\n"))
    }
}
