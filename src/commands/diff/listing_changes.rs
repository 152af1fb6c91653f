//! How full each set's listing is, before and after.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::hosts::Target;
use crate::package::discover::{Root, Set};
use crate::package::skill::Skill;
use crate::package::skill::entries::{self, ListingShare};
use crate::paths;
use crate::rules::Member;

const DEFAULT_HOST: Target = Target::ClaudeCode;

#[derive(Serialize)]
pub struct ListingChange {
    /// The skills folder or plugin; `None` for the skills that are in neither.
    pub path: Option<String>,
    pub host: Target,
    pub unit: &'static str,
    /// By the set, and by the skills that come with the host.
    pub used: [usize; 2],
    #[serde(rename = "room")]
    pub budget: [usize; 2],
}

/// A skill that is for no host with a budget is measured for [`DEFAULT_HOST`].
pub fn share(skill: &Skill, member: &Member) -> ListingShare {
    if has_host_with_budget(&skill.root) { member.share.clone() } else { ListingShare::new(skill, DEFAULT_HOST.into()) }
}

fn has_host_with_budget(root: &Root) -> bool {
    let targets = root.targets();
    entries::budgets().any(|(host, _)| targets.contains(host))
}

/// The listings whose size changed. `moved` gives the new location of a set.
pub fn changes(skills: [&[(&Root, ListingShare)]; 2], moved: &BTreeMap<&Set, &Set>) -> Vec<ListingChange> {
    let mut sets: BTreeMap<&Set, [Vec<&(&Root, ListingShare)>; 2]> = BTreeMap::new();
    for (side, skills) in skills.into_iter().enumerate() {
        for skill in skills {
            let set = &skill.0.location.set;
            sets.entry(moved.get(set).unwrap_or(&set)).or_default()[side].push(skill);
        }
    }
    let mut changes = Vec::new();
    for (set, sides) in sets.into_iter().filter(|(_, [_, new])| !new.is_empty()) {
        let has_host = sides[1].iter().any(|(root, _)| has_host_with_budget(root));
        for (host, budget) in entries::budgets() {
            let usages = sides.each_ref().map(|skills| {
                let window = skills.first().and_then(|(_, share)| share.window);
                let listed = skills.iter().filter(|(root, _)| !has_host || root.targets().contains(host));
                budget.usage(window, listed.map(|(_, share)| share.entry(host)))
            });
            let (used, budgets) = (usages.each_ref().map(|it| it.total()), usages.each_ref().map(|it| it.budget));
            let is_in_use = usages.iter().any(|usage| usage.used > 0);
            if is_in_use && (used[0] != used[1] || (budgets[0] != budgets[1] && !sides[0].is_empty())) {
                let path = set.folder.as_deref().map(paths::display);
                changes.push(ListingChange { path, host, unit: budget.unit, used, budget: budgets });
            }
        }
    }
    changes
}
