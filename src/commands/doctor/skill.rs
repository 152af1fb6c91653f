//! One installed skill, and what became of it.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::machine::Machine;
use crate::hosts::ListingEntry;
use crate::package::SKILL_FILE;
use crate::package::plugin::ManifestFailure;
use crate::{paths, rules};

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ListingStatus {
    Listed,
    NameOnly,
    NotListed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InstallScope {
    Managed,
    Personal,
    Project,
    Plugin,
}

impl InstallScope {
    pub fn name(self) -> &'static str {
        match self {
            Self::Managed => "managed",
            Self::Personal => "personal",
            Self::Project => "project",
            Self::Plugin => "plugin",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InstallSource {
    pub scope: InstallScope,
    /// The skills folder as it is shown, or the plugin's `NAME@MARKETPLACE`.
    pub origin: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Shadowed,
    Disabled,
    Denied,
    ManualOnly,
    Paths,
    Subfolder,
    WrongFolder,
    WrongFileName,
    Unreadable,
    Frontmatter,
    OverBudget,
    PluginDisabled,
    PluginNotInstalled,
    PluginBroken,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub cause: Cause,
    pub reason: String,
    pub help: String,
}

impl Problem {
    /// For the plugin `id`, which a mistake in a manifest keeps from loading.
    pub fn from_manifest(machine: &Machine, id: &str, failure: &ManifestFailure) -> Self {
        let (file, finding) = (machine.show(&failure.file), rules::describe_mistake(&failure.mistake));
        Self::new(
            Cause::PluginBroken,
            format!("the plugin {id} does not load: in {file}, {}", finding.cause),
            finding.help,
        )
    }

    pub fn new(cause: Cause, reason: impl Into<String>, help: impl Into<String>) -> Self {
        Self { cause, reason: reason.into(), help: help.into() }
    }
}

#[derive(Clone, Debug)]
pub struct InstalledSkill {
    pub file: PathBuf,
    pub source: InstallSource,
    pub entry: ListingEntry,
    pub status: ListingStatus,
    /// The first one explains `status`.
    pub problems: Vec<Problem>,
    /// What it asks of the budget, before the host cuts anything to fit.
    pub size: usize,
}

impl InstalledSkill {
    pub fn new(file: &Path, source: &InstallSource, entry: ListingEntry) -> Self {
        let (file, source) = (file.to_owned(), source.clone());
        Self { file, source, entry, status: ListingStatus::Listed, problems: Vec::new(), size: 0 }
    }

    /// A skill that is tested as if it were in the project, wherever it is.
    pub fn under_test(file: &Path, entry: ListingEntry, unlisted_reason: Option<&str>) -> Self {
        let mut skill = Self::new(file, &InstallSource { scope: InstallScope::Project, origin: String::new() }, entry);
        if let Some(reason) = unlisted_reason {
            skill.hide(Problem::new(Cause::Frontmatter, reason, "run `skillcheck lint`"));
        }
        skill
    }

    pub fn has_problem(&self, cause: Cause) -> bool {
        self.problems.iter().any(|problem| problem.cause == cause)
    }

    /// As the host lists it.
    pub fn name(&self) -> &str {
        self.entry.id()
    }

    /// The skill's folder, or the file if that is not a SKILL.md.
    pub fn path(&self) -> &Path {
        self.file.parent().filter(|_| paths::name_of(&self.file) == SKILL_FILE).unwrap_or(&self.file)
    }

    pub fn is_offered(&self) -> bool {
        self.status != ListingStatus::NotListed
    }

    /// Records a problem that leaves the skill with `status` at best.
    pub fn report(&mut self, status: ListingStatus, problem: Problem) {
        if status > self.status {
            self.status = status;
            self.problems.insert(0, problem);
        } else {
            self.problems.push(problem);
        }
    }

    /// Records a problem that keeps the host from getting as far as the other problems.
    pub fn hide(&mut self, problem: Problem) {
        self.status = ListingStatus::NotListed;
        self.problems.insert(0, problem);
    }
}
