//! How much of a listing's budget one skill uses.

use crate::discover::{Kind, Set};
use crate::hosts::budget::EntryCost;
use crate::skill::{Skill, listing};

/// The size of one skill in the listing of the skills that are installed together.
pub struct ListingShare {
    /// `None` for a loose file, which no host finds.
    pub set: Option<Set>,
    pub window: Option<usize>,
    /// The skill's size in each of [`listing::budgets`].
    pub sizes: Vec<Option<EntryCost>>,
}

impl ListingShare {
    pub fn from_skill(skill: &Skill) -> Self {
        Self {
            set: if skill.root.kind == Kind::LooseFile { None } else { Some(skill.root.location.set.clone()) },
            window: skill.root.settings().limits.context_window,
            sizes: listing::budgets().map(|(host, budget)| budget.cost(&listing::entry(skill, host))).collect(),
        }
    }
}
