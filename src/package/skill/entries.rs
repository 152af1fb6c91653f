//! A skill in each host's listing.

use super::model::Skill;
use crate::hosts::budget::Budget;
use crate::hosts::{Installed, ListingEntry, Loaded, Target, Targets, loading};

/// What one skill adds to each listing that has a budget.
#[derive(Clone)]
pub struct ListingShare {
    /// The context window that the skill's settings give.
    pub window: Option<usize>,
    entries: Vec<(Target, ListingEntry)>,
}

impl ListingShare {
    pub fn new(skill: &Skill, hosts: Targets) -> Self {
        let hosts = budgets().map(|(host, _)| host).filter(|host| hosts.contains(*host));
        let entries = hosts.map(|host| (host, entry(skill, host))).collect();
        Self { window: skill.root.settings().limits.context_window, entries }
    }

    /// `None` for a host that was not asked for.
    pub fn entry(&self, host: Target) -> Option<&ListingEntry> {
        self.entries.iter().find(|(known, _)| *known == host).map(|(_, entry)| entry)
    }
}

/// The skill's entry, with the name and description that the host's loader yields.
pub fn entry(skill: &Skill, target: Target) -> ListingEntry {
    entry_from(skill, target, loading::load(target.host(), skill.skill_file()))
}

/// Whether the author has told the host that only the user may start the skill.
pub fn is_manual_only(skill: &Skill, target: Target) -> bool {
    entry_from(skill, target, Loaded::as_written(&skill.frontmatter)).is_manual_only
}

fn entry_from(skill: &Skill, target: Target, loaded: Loaded) -> ListingEntry {
    let read = |path: &str| Some(skill.files.get(path)?.text());
    (target.host().entry)(Installed { file: skill.skill_file(), read: &read, loaded })
}

/// The hosts whose listing has a known size limit.
pub fn budgets() -> impl Iterator<Item = (Target, Budget)> {
    Target::ALL.into_iter().filter_map(|target| Some((target, target.host().budget?)))
}

/// What the metadata's tokens are counted on.
pub fn listed_text(entry: &ListingEntry) -> String {
    format!("{}: {}", entry.label(), entry.description).trim_end().to_owned()
}
