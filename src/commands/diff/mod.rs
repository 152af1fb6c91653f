//! What a change does to skills, for `skillcheck diff`: their cost, capabilities, host outcomes and findings.

mod base;
pub mod earlier;
mod examine;
mod pairs;
mod plugins;
mod references;
pub mod report;
mod run;
mod settings;
mod skill;

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::engine::Report;
use crate::engine::diagnostic::Diagnostic;
use crate::inspect::capabilities::{Capability, CapabilityKind, Place};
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
    /// The tokens of all skills, before and after.
    pub metadata_tokens: [usize; 2],
    pub body_tokens: [usize; 2],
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

    /// The skills and plugins whose content changed, while their declared version did not.
    pub fn unchanged_versions(&self) -> usize {
        let of_skills = self.skills.iter().map(|skill| &skill.unchanged_version);
        of_skills.chain(self.plugins.iter().map(|plugin| &plugin.unchanged_version)).flatten().count()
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
        // A mention in prose does not excuse the same thing in code.
        Self { added: only_in(new, old, |new, old| new > old), removed: only_in(old, new, |_, _| false) }
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }
}

fn only_in(own: &[Capability], other: &[Capability], differs: fn(Place, Place) -> bool) -> Vec<Capability> {
    let mut places: HashMap<(CapabilityKind, &str), Place> = HashMap::default();
    for it in other {
        places.entry((it.kind, &it.value)).and_modify(|place| *place = it.place.max(*place)).or_insert(it.place);
    }
    let mut seen = HashSet::default();
    let is_own = |it: &&Capability| places.get(&(it.kind, &*it.value)).is_none_or(|place| differs(it.place, *place));
    let mut only: Vec<Capability> =
        own.iter().filter(is_own).filter(|it| seen.insert((it.kind, &it.value))).cloned().collect();
    only.sort_by_key(|capability| (capability.kind, capability.is_ordinary));
    only
}
