//! What a change does to skills, for `skillcheck diff`: their cost, capabilities, host outcomes and findings.

mod base;
pub mod earlier;
mod examine;
mod pairs;
mod plugins;
pub mod report;
mod run;
mod settings;
mod skill;

use std::path::PathBuf;

use foldhash::HashSet;
use serde::Serialize;

use crate::engine::Report;
use crate::engine::diagnostic::Diagnostic;
use crate::inspect::capabilities::{Capability, CapabilityKind};
use crate::package::discover::Found;

pub use base::DiffInput;
pub use plugins::PluginChange;
pub use run::ListingChange;
pub use run::run;
pub use settings::SettingsChange;
pub use skill::{SkillChange, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
    Changed,
}

impl Change {
    pub fn new([existed, exists]: [bool; 2]) -> Self {
        match (existed, exists) {
            (false, _) => Self::Added,
            (_, false) => Self::Removed,
            _ => Self::Changed,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}

#[derive(Default)]
pub struct Comparison {
    /// Sorted by path.
    pub skills: Vec<SkillChange>,
    pub plugins: Vec<PluginChange>,
    pub listings: Vec<ListingChange>,
    pub settings: Vec<SettingsChange>,
    /// The new findings, and what could not be compared.
    pub report: Report,
    pub resolved: Vec<Diagnostic>,
    pub unread_submodules: Vec<PathBuf>,
    /// The current skills.
    pub found: Found,
}

impl Comparison {
    pub fn is_empty(&self) -> bool {
        self.skills.is_empty()
            && self.plugins.is_empty()
            && self.listings.is_empty()
            && self.settings.is_empty()
            && self.report.diagnostics.is_empty()
            && self.resolved.is_empty()
            && self.unread_submodules.is_empty()
    }

    pub fn gained_capabilities(&self) -> usize {
        let of_skills = self.skills.iter().map(|skill| &skill.capabilities);
        of_skills.chain(self.plugins.iter().map(|plugin| &plugin.capabilities)).map(|it| it.added.len()).sum()
    }
}

#[derive(Default)]
pub struct CapabilityChanges {
    pub added: Vec<Capability>,
    pub removed: Vec<Capability>,
}

impl CapabilityChanges {
    pub fn new(old: &[Capability], new: &[Capability]) -> Self {
        Self { added: only_in(new, old), removed: only_in(old, new) }
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }
}

/// Each value once, where it first appears.
fn only_in(own: &[Capability], other: &[Capability]) -> Vec<Capability> {
    let mut seen: HashSet<(CapabilityKind, &str)> = other.iter().map(|it| (it.kind, &*it.value)).collect();
    let mut only: Vec<Capability> = own.iter().filter(|it| seen.insert((it.kind, &it.value))).cloned().collect();
    only.sort_by_key(|capability| (capability.kind, capability.is_ordinary));
    only
}
