//! The size limit of the listing, as the user's settings make it.

use serde::Serialize;

use super::skill::{Cause, InstalledSkill, ListingStatus, Problem};
use crate::hosts::ListingEntry;
use crate::hosts::budget::{Budget, Fit, ListingLimit};
use crate::text::words::number;

pub struct UserLimit {
    pub budget: &'static Budget,
    pub limit: ListingLimit,
    /// In characters.
    pub max_description_len: usize,
    pub omits_descriptions: bool,
    /// What to do when the listing is over the limit.
    pub help: String,
}

#[derive(Serialize)]
pub struct InstalledUsage {
    /// By all offered skills, the bundled ones too, before the host cuts anything to fit.
    pub used: usize,
    #[serde(rename = "room")]
    pub budget: Option<usize>,
    /// The part of `used` that the host takes for itself and its own skills.
    pub bundled: usize,
    pub unit: &'static str,
}

impl UserLimit {
    /// Applies the user's limit for one description to an entry that was made without it.
    pub fn cut_description(&self, skill: &mut InstalledSkill) {
        if skill.entry.description.chars().count() > self.max_description_len {
            skill.entry = skill.entry.clone().truncate(self.max_description_len.saturating_sub(1), "…");
        }
    }

    /// Sets the size of each offered skill, and the status of those that do not fit.
    pub fn apply(&self, mut offered: Vec<&mut InstalledSkill>) -> InstalledUsage {
        if self.omits_descriptions {
            offered.iter_mut().for_each(|skill| skill.status = ListingStatus::NameOnly);
        }
        let entry = |skill: &&mut InstalledSkill| match skill.status {
            ListingStatus::Listed => skill.entry.clone(),
            _ => ListingEntry { description: String::new(), ..skill.entry.clone() },
        };
        let entries: Vec<ListingEntry> = offered.iter().map(entry).collect();
        let fitted = (self.budget.fit)(&entries.iter().collect::<Vec<_>>(), &self.limit);
        let used = fitted.bundled + fitted.entries.iter().map(|(size, _)| size).sum::<usize>();
        let (over, unit) = (number(used.saturating_sub(self.limit.size)), self.budget.unit);
        for (skill, (size, fit)) in offered.into_iter().zip(fitted.entries) {
            skill.size = size;
            let (status, result) = match fit {
                Fit::Whole => continue,
                Fit::Shortened(kept) => {
                    skill.entry.description = skill.entry.clone().truncate(kept, "").description;
                    (ListingStatus::Listed, "the description is shortened")
                }
                Fit::NameOnly => (ListingStatus::NameOnly, "the description is left out"),
                Fit::LeftOut => (ListingStatus::NotListed, "the skill is left out"),
            };
            let reason = format!("the listing is {over} {unit} over the budget, so {result}");
            skill.report(status, Problem::new(Cause::OverBudget, reason, &self.help));
        }
        InstalledUsage { used, budget: Some(self.limit.size), bundled: fitted.bundled, unit }
    }
}

/// Sets the size of each offered skill, for a host whose limit is not known.
pub fn measure(mut offered: Vec<&mut InstalledSkill>) -> InstalledUsage {
    offered.iter_mut().for_each(|skill| skill.size = skill.entry.line().chars().count() + "\n".len());
    InstalledUsage { used: offered.iter().map(|skill| skill.size).sum(), budget: None, bundled: 0, unit: "characters" }
}
