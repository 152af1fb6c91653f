//! The well-known discovery index, version 0.2.0.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::output::Written;
use crate::fs::{Disk, FileSource, staging};
use crate::paths;

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

#[derive(Serialize, Deserialize)]
struct Index {
    #[serde(rename = "$schema")]
    schema: String,
    skills: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    r#type: String,
    description: String,
    url: String,
    digest: String,
}

impl Entry {
    pub fn new(contents: &Contents, archive: &Written) -> Self {
        Self {
            name: contents.name.clone(),
            r#type: "archive".to_owned(),
            description: contents.description.clone(),
            url: paths::name_of(&archive.path).to_owned(),
            digest: format!("sha256:{}", archive.sha256),
        }
    }

    /// Whether the entry describes the file that is now at `archive`.
    pub fn is_for(&self, archive: &Path) -> bool {
        self.url == paths::name_of(archive)
            && staging::sha256(archive).is_ok_and(|hash| self.digest == format!("sha256:{hash}"))
    }
}

/// The entries of an index that an earlier run wrote.
pub fn read(file: &Path) -> Result<Vec<Entry>> {
    if !Disk.exists(file) {
        return Ok(Vec::new());
    }
    Ok(serde_json::from_str::<Index>(&Disk.read_text(file, crate::limits::SKILL_BYTES)?)?.skills)
}

pub fn render(mut skills: Vec<Entry>) -> Result<String> {
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(serde_json::to_string_pretty(&Index { schema: SCHEMA.to_owned(), skills })? + "\n")
}
