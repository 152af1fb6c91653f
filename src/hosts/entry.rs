//! What a host tells the model about a skill before it is used.

use super::limits;
use super::loaded::{Loaded, SkillFile};
use crate::text::{secrets, words};

/// A skill that a host has loaded.
pub struct Installed<'a> {
    pub file: SkillFile<'a>,
    /// The text of another file of the skill, by its path.
    pub read: &'a dyn Fn(&str) -> Option<&'a str>,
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
    /// What the listing calls the skill, if that is not `name`.
    pub id: Option<String>,
    /// A second name, which the listing gives in brackets.
    pub alias: Option<String>,
    /// As the model gets it.
    pub description: String,
    /// The description without the host's escaping, if that changes it.
    pub unescaped: Option<String>,
    /// Where the listing says that the file is.
    pub location: Option<String>,
    /// Why the host leaves out a skill that has a description and is not manual-only.
    pub unlisted_reason: Option<&'static str>,
    /// Whether the host lets only the user start the skill.
    pub is_manual_only: bool,
    /// The characters that the host cuts off.
    pub truncated_chars: usize,
}

impl ListingEntry {
    pub fn new(name: &str, description: &str) -> Self {
        Self {
            name: words::head(name, limits::DESCRIPTION).to_owned(),
            id: None,
            alias: None,
            description: description.to_owned(),
            unescaped: None,
            location: None,
            unlisted_reason: None,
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

    /// Whether the model is told about the skill at the start of a conversation.
    pub fn is_listed(&self) -> bool {
        !self.is_manual_only && !self.description.is_empty() && self.unlisted_reason.is_none()
    }

    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.name)
    }

    /// The names at the start of the skill's line.
    pub fn label(&self) -> String {
        self.alias.as_ref().map_or_else(|| self.id().to_owned(), |alias| format!("{} ({alias})", self.id()))
    }

    /// The description, for a reader other than this host's model.
    pub fn plain_description(&self) -> &str {
        self.unescaped.as_deref().unwrap_or(&self.description)
    }

    /// The skill's line in the listing.
    pub fn line(&self) -> String {
        let location = self.location.as_ref().map(|location| format!(" {location}")).unwrap_or_default();
        format!("- {}: {}{location}", self.label(), self.description)
    }

    /// The skill's line when the description does not fit in the budget.
    pub fn line_without_description(&self) -> String {
        let location = self.location.as_ref().map(|location| format!(": {location}")).unwrap_or_default();
        format!("- {}{location}", self.label())
    }
}
