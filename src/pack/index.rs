//! The well-known discovery index, version 0.2.0. `npx skills` skips an entry that breaks a limit, and gives no reason.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::gate::Error;
use super::output::Written;
use crate::fs::{Disk, FileSource, staging};
use crate::hosts::{limits, names};
use crate::paths;
use crate::rules::{self, Finding};
use crate::skill::{File, Skill};
use crate::text::words::{self, number, quote};

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
const MAX_FILES: usize = 1_000;
const MAX_BYTES: u64 = 50 << 20;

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

/// The limits of the index that `skill` breaks.
pub fn check(skill: &Skill) -> Vec<Error> {
    let error =
        |cause: String, help: &str| Finding::error(format!("{cause}; npx skills will skip the skill")).help(help);
    let field = |key| skill.frontmatter.text(key).zip(skill.frontmatter.get(key).map(|node| node.span.clone()));
    let mut errors = Vec::new();
    if let Some((name, span)) = field("name") {
        if !name.is_ascii() || names::kebab_case(name) != name {
            let cause = format!("an index does not allow the name {}", quote(name));
            errors.push((&rules::INVALID_NAME, error(cause, "use a-z, digits and single hyphens").at(span, "")));
        } else if name.len() > limits::NAME {
            let cause = format!("the name has {} characters, over an index's limit of {}", name.len(), limits::NAME);
            errors.push((&rules::NAME_TOO_LONG, error(cause, "shorten it").at(span, "")));
        }
    }
    if let Some((description, span)) = field("description")
        && description.encode_utf16().count() > limits::DESCRIPTION
    {
        let [length, limit] = [description.encode_utf16().count(), limits::DESCRIPTION].map(number);
        let cause = format!("the description has {length} UTF-16 units, over an index's limit of {limit}");
        errors.push((&rules::DESCRIPTION_TOO_LONG, error(cause, "shorten it").at(span, "")));
    }
    const HELP: &str = "leave files out with .skillignore";
    let files = &skill.files.kept;
    if files.len() > MAX_FILES {
        let cause =
            format!("the skill has {} files, over an index's limit of {}", number(files.len()), number(MAX_FILES));
        errors.push((&rules::TOO_MANY_FILES, error(cause, HELP).in_file("")));
    }
    let size = files.iter().map(File::size).fold(0, u64::saturating_add);
    if size > MAX_BYTES {
        let cause =
            format!("the skill is {} unpacked, over an index's limit of {} MiB", words::size(size), MAX_BYTES >> 20);
        errors.push((&rules::BUNDLE_TOO_LARGE, error(cause, HELP).in_file("")));
    }
    let has_drive = |path: &str| matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    for file in files.iter().filter(|file| file.path.contains('\\') || has_drive(&file.path)) {
        let cause = format!("the path {} has a backslash or a drive letter", quote(&file.path));
        errors.push((&rules::INVALID_PATH_CHARACTER, error(cause, "rename the file").in_file(&file.path)));
    }
    errors
}
