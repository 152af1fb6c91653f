//! How full the listing is for each set of skills that are installed together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::cost::Cost;
use crate::discover::Set;
use crate::hosts::listing::{BUDGETS, Fill};
use crate::paths;

#[derive(Serialize)]
pub struct Listing<'a> {
    /// The skills folder or plugin; `None` for the skills that are in neither.
    pub path: Option<String>,
    pub skills: usize,
    pub budgets: Vec<Usage<'a>>,
}

#[derive(Serialize)]
pub struct Usage<'a> {
    #[serde(flatten)]
    pub fill: Fill,
    pub largest: Vec<Taker<'a>>,
}

#[derive(Serialize)]
pub struct Taker<'a> {
    pub path: &'a str,
    pub name: &'a str,
    pub size: usize,
}

impl<'a> Listing<'a> {
    /// One for each set, fullest first.
    pub fn all(costs: impl IntoIterator<Item = &'a Cost>) -> Vec<Self> {
        let mut sets: BTreeMap<&Set, Vec<&Cost>> = BTreeMap::new();
        for (set, cost) in costs.into_iter().filter_map(|cost| Some((cost.share.set.as_ref()?, cost))) {
            sets.entry(set).or_default().push(cost);
        }
        let mut listings: Vec<Self> = sets.into_iter().map(|(set, members)| Self::of(set, &members)).collect();
        listings.sort_by_key(|listing| Reverse(listing.budgets.iter().map(|usage| usage.fill.percent()).max()));
        listings
    }

    fn of(set: &Set, members: &[&'a Cost]) -> Self {
        const LARGEST: usize = 5;
        let window = members.first().and_then(|first| first.share.window);
        let budgets = BUDGETS.iter().enumerate().map(|(kind, budget)| {
            let fill = budget.fill(window, members.iter().map(|cost| cost.share.sizes[kind]));
            let taker = |&(index, size): &(usize, usize)| {
                let Cost { path, name, .. } = members[index];
                Taker { path, name, size }
            };
            Usage { largest: fill.entries.iter().take(LARGEST).map(taker).collect(), fill }
        });
        Self { path: set.folder.as_deref().map(paths::display), skills: members.len(), budgets: budgets.collect() }
    }
}
