//! How full each set's listing is, before and after.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::discover::{Root, Set};
use crate::hosts::Target;
use crate::paths;
use crate::rules::Member;
use crate::skill::listing;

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

/// For the hosts that each set is for. A set that is for no host with a budget gets the first one that has.
pub fn changes(members: [&[(&Root, Member)]; 2]) -> Vec<ListingChange> {
    let mut sets: BTreeMap<&Set, [Vec<&(&Root, Member)>; 2]> = BTreeMap::new();
    for (side, members) in members.into_iter().enumerate() {
        for member in members {
            sets.entry(&member.0.location.set).or_default()[side].push(member);
        }
    }
    let mut changes = Vec::new();
    for (set, sides) in sets.into_iter().filter(|(_, [_, new])| !new.is_empty()) {
        let is_target = |host| sides[1].iter().any(|(root, _)| root.targets().contains(host));
        let has_target = listing::budgets().any(|(host, _)| is_target(host));
        for (index, (host, budget)) in listing::budgets().enumerate() {
            if !(is_target(host) || (!has_target && index == 0)) {
                continue;
            }
            let usages = sides.each_ref().map(|members| {
                let window = members.first().and_then(|(root, _)| root.settings().limits.context_window);
                budget.usage(window, members.iter().map(|(_, member)| member.listing_cost(index)))
            });
            let (used, room) = (usages.each_ref().map(|it| it.total()), usages.each_ref().map(|it| it.budget));
            if used[0] != used[1] || room[0] != room[1] {
                let path = set.folder.as_deref().map(paths::display);
                changes.push(ListingChange { path, host, unit: budget.unit, used, budget: room });
            }
        }
    }
    changes
}
