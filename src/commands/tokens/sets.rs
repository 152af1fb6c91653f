//! How full the listing is for each set of skills that are installed together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::hosts::Target;
use crate::hosts::budget::{FittedEntry, ListingUsage};
use crate::inspect::cost::Cost;
use crate::package::discover::Set;
use crate::package::skill::entries;
use crate::paths;

#[derive(Serialize)]
pub struct Listing<'a> {
    /// The skills folder or plugin; `None` for the skills that are in neither.
    pub path: Option<String>,
    pub skills: usize,
    pub budgets: Vec<BudgetReport<'a>>,
}

#[derive(Serialize)]
pub struct BudgetReport<'a> {
    pub host: Target,
    #[serde(flatten)]
    pub usage: ListingUsage,
    pub largest: Vec<EntrySize<'a>>,
    /// The skills that lose their descriptions, or part of them.
    pub truncated: Vec<EntrySize<'a>>,
}

#[derive(Serialize)]
pub struct EntrySize<'a> {
    pub path: &'a str,
    pub name: &'a str,
    pub size: usize,
}

impl<'a> Listing<'a> {
    /// One listing for each set, with the fullest first.
    pub fn all(costs: impl IntoIterator<Item = &'a Cost>) -> Vec<Self> {
        let mut sets: BTreeMap<&Set, Vec<&Cost>> = BTreeMap::new();
        for (set, cost) in costs.into_iter().filter_map(|cost| Some((cost.set.as_ref()?, cost))) {
            sets.entry(set).or_default().push(cost);
        }
        let mut listings: Vec<Self> = sets.into_iter().map(|(set, members)| Self::from_set(set, &members)).collect();
        listings.sort_by_key(|listing| Reverse(listing.budgets.iter().map(|report| report.usage.percent()).max()));
        listings
    }

    fn from_set(set: &Set, members: &[&'a Cost]) -> Self {
        const MAX_ENTRIES: usize = 5;
        let window = members.first().and_then(|first| first.share.window);
        let budgets = entries::budgets().map(|(host, budget)| {
            let usage = budget.usage(window, members.iter().map(|cost| cost.share.entry(host)));
            let entry_size = |&FittedEntry { index, size, .. }: &FittedEntry| {
                let Cost { path, name, .. } = members[index];
                EntrySize { path, name, size }
            };
            let largest = usage.entries.iter().take(MAX_ENTRIES).map(entry_size).collect();
            BudgetReport { host, largest, truncated: usage.truncated.iter().map(entry_size).collect(), usage }
        });
        Self { path: set.folder.as_deref().map(paths::display), skills: members.len(), budgets: budgets.collect() }
    }
}
