//! The well-known discovery index, version 0.2.0.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::contents::Contents;
use super::output::Written;
use crate::fs::{Disk, FileSource};
use crate::{limits, paths};

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

pub fn entry(contents: &Contents, archive: &Written) -> Value {
    json!({"name": contents.name, "type": "archive", "description": contents.description, "url": paths::name_of(&archive.path), "digest": format!("sha256:{}", archive.sha256)})
}

pub fn name(entry: &Value) -> &str {
    entry["name"].as_str().unwrap_or_default()
}

/// False for an entry whose archive should be beside the index, and is gone or has other bytes.
pub fn is_current(entry: &Value, folder: &Path) -> bool {
    let Some(url) =
        entry["url"].as_str().filter(|url| entry["type"] == "archive" && !url.contains(['/', '\\', ':', '%']))
    else {
        return true;
    };
    Disk.sha256(&folder.join(url)).is_ok_and(|hash| entry["digest"] == format!("sha256:{hash}"))
}

/// The entries of an earlier index. One that cannot be read is not replaced, because its entries would be lost.
pub fn read(file: &Path) -> Result<Vec<Value>> {
    if !Disk.exists(file) {
        return Ok(Vec::new());
    }
    let read = || {
        anyhow::Ok(serde_json::from_value(
            serde_json::from_str::<Value>(&Disk.read_text(file, limits::SKILL_BYTES)?)?
                .get_mut("skills")
                .context("it has no `skills`")?
                .take(),
        )?)
    };
    read().with_context(|| format!("cannot read {}, so nothing was written; repair or delete it", paths::display(file)))
}

pub fn render(mut skills: Vec<Value>) -> String {
    skills.sort_by(|a, b| name(a).cmp(name(b)));
    format!("{:#}\n", json!({"$schema": SCHEMA, "skills": skills}))
}
