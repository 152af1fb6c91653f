//! What a host tells the model about a skill before it is used.

use super::limits;
use super::loaded::{Loaded, SkillFile};
use crate::skill::files::Files;
use crate::text::{secrets, words};

/// A skill that a host has loaded.
pub struct Installed<'a> {
    pub file: SkillFile<'a>,
    pub files: &'a Files,
    pub loaded: Loaded,
}

impl Installed<'_> {
    pub fn name(&self) -> &str {
        self.loaded.name.as_deref().map_or(self.file.folder, str::trim)
    }

    pub fn description(&self) -> &str {
        self.loaded.description.as_deref().unwrap_or_default().trim()
    }
}

/// One skill in a host's listing.
#[derive(Clone, Debug)]
pub struct ListingEntry {
    pub name: String,
    pub description: String,
    /// Whether the host lets only the user start the skill.
    pub is_manual_only: bool,
    /// The characters that the host cuts off.
    pub truncated_chars: usize,
}

impl ListingEntry {
    pub fn new(name: &str, description: &str) -> Self {
        Self {
            name: words::head(name, limits::DESCRIPTION).to_owned(),
            description: description.to_owned(),
            is_manual_only: false,
            truncated_chars: 0,
        }
    }

    /// The entry of a host that changes nothing.
    pub fn unchanged(skill: Installed) -> Self {
        Self::new(skill.name(), skill.description())
    }

    pub fn manual_only(self, is_manual_only: bool) -> Self {
        Self { is_manual_only, ..self }
    }

    /// Keeps `kept` characters of the description. If it had more, `ellipsis` follows them.
    pub fn truncate(self, kept: usize, ellipsis: &str) -> Self {
        let length = self.description.chars().count();
        if length <= kept {
            return self;
        }
        // Secrets are masked first, because truncation could leave a secret too short to be recognised.
        let description = [words::head(&secrets::redact(&self.description), kept), ellipsis].concat();
        Self { description, truncated_chars: length - kept, ..self }
    }

    /// Whether the model is told about the skill at all.
    pub fn is_listed(&self) -> bool {
        !self.is_manual_only && !self.description.is_empty()
    }
}
