//! A skill in each host's listing.

use super::budget::Budget;
use super::entry::{Installed, ListingEntry};
use super::loaded::Loaded;
use super::loading;
use super::registry::Target;
use crate::skill::Skill;

/// The skill's entry, with the name and description that the host's loader yields.
pub fn entry(skill: &Skill, target: Target) -> ListingEntry {
    let file = skill.skill_file();
    (target.host().entry)(Installed { file, files: &skill.files, loaded: loading::load(target.host(), file) })
}

/// Whether the author has told the host that only the user may start the skill.
pub fn is_manual_only(skill: &Skill, target: Target) -> bool {
    let loaded = Loaded::as_written(&skill.frontmatter);
    (target.host().entry)(Installed { file: skill.skill_file(), files: &skill.files, loaded }).is_manual_only
}

/// The hosts whose listing has a known size limit.
pub fn budgets() -> impl Iterator<Item = (Target, Budget)> {
    Target::ALL.into_iter().filter_map(|target| Some((target, target.host().budget?)))
}
