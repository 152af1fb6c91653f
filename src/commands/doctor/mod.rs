//! What a host finds for this user in this project, and what it offers to the model.
//!
//! Each host collects its skills in the order of its listing. The budget is applied after that.

mod claude_code;
mod codex;
mod installation;
mod limit;
mod machine;
mod misplaced;
mod reader;
pub mod report;
mod scan;
mod skill;

use crate::paths;
use crate::text::words;

pub use installation::{Installation, agents, examine, examine_with, parse_host};
pub use machine::Machine;
pub use skill::{Cause, InstalledSkill, ListingStatus, Problem};

const COMMAND_PREFIXES: [char; 2] = ['/', '$'];
const MAX_SUGGESTIONS: usize = 5;
/// A shorter word is part of too many names.
const MIN_PART_LEN: usize = 3;

impl Installation {
    /// The skills that `typed` names, with those that are offered first. It may start with `/` or `$`, as a command does.
    pub fn named(&self, typed: &str) -> Vec<&InstalledSkill> {
        let typed = typed.trim_start_matches(COMMAND_PREFIXES);
        let mut found: Vec<_> = self.skills.iter().filter(|skill| names(skill).any(|name| name == typed)).collect();
        found.sort_by_key(|skill| (skill.name() != typed, skill.status));
        found
    }

    /// Whether `typed` names a skill that is offered with no problem. An exact name counts before a partial one.
    pub fn is_healthy(&self, typed: &str) -> bool {
        let typed = typed.trim_start_matches(COMMAND_PREFIXES);
        let found = self.named(typed);
        let has_exact = found.iter().any(|skill| skill.name() == typed);
        found.iter().any(|skill| skill.problems.is_empty() && (!has_exact || skill.name() == typed))
    }

    /// The names that `typed` may misspell, or is a part of.
    pub fn near_names(&self, typed: &str) -> Vec<&str> {
        let part = typed.to_lowercase();
        let is_misspelled = |skill: &&InstalledSkill| words::nearest(typed, names(skill)).is_some();
        let shares_part = |skill: &&InstalledSkill| {
            let name = skill.name().to_lowercase();
            let own = name.rsplit(':').next().unwrap_or_default();
            (part.len() >= MIN_PART_LEN && name.contains(&part)) || (own.len() >= MIN_PART_LEN && part.contains(own))
        };
        let mut near = Vec::new();
        for skill in self.skills.iter().filter(is_misspelled).chain(self.skills.iter().filter(shares_part)) {
            if near.len() < MAX_SUGGESTIONS && !near.contains(&skill.name()) {
                near.push(skill.name());
            }
        }
        near
    }
}

fn names(skill: &InstalledSkill) -> impl Iterator<Item = &str> {
    let without_plugin = skill.name().split_once(':').map(|(_, name)| name);
    let folder = paths::name_of(skill.path());
    [Some(skill.name()), without_plugin, skill.entry.alias.as_deref(), Some(&skill.entry.name), Some(folder)]
        .into_iter()
        .flatten()
}
