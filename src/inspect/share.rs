//! How much of a listing's budget one skill uses.

use crate::discover::{Kind, Set};
use crate::hosts::listing::{BUDGETS, ListingEntry};
use crate::skill::Skill;

/// One skill's part in the listing of its set.
pub struct Share {
    /// `None` for a loose file, which no host finds.
    pub set: Option<Set>,
    pub window: Option<usize>,
    /// The room it takes in each of [`BUDGETS`].
    pub sizes: [usize; BUDGETS.len()],
}

impl Share {
    pub fn from_skill(skill: &Skill) -> Self {
        Self {
            set: (skill.root.kind != Kind::LooseFile).then(|| skill.root.location.set.clone()),
            window: skill.root.settings().limits.context_window,
            sizes: BUDGETS.map(|budget| budget.cost(&ListingEntry::new(skill, budget.host))),
        }
    }
}
