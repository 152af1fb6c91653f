//! The size limit that all skills in a host's listing share.

use std::cmp::Reverse;

use serde::Serialize;

use super::entry::ListingEntry;

/// A host's size limit for the listing of one set of installed skills.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub percent: usize,
    pub default_window: usize,
    pub unit: &'static str,
    /// The size of a context window of so many tokens, in `unit`s.
    pub window_size: fn(usize) -> usize,
    /// The size of one line and its line ending, in `unit`s.
    pub line_size: fn(&str) -> usize,
    /// The name and size of each skill that comes with the host.
    pub bundled: &'static [(&'static str, usize)],
    pub overflow: Overflow,
}

/// What a host does when the listing is too large.
#[derive(Clone, Copy, Debug)]
pub enum Overflow {
    /// In this order, each skill gets its description if that still fits. Bundled skills keep theirs, unless a user's
    /// skill with the same name replaces them.
    DropDescriptions { sort_key: fn(&str) -> Vec<usize> },
    /// Every description is cut to the same number of characters, those of bundled skills too.
    ShortenDescriptions,
}

/// The size of one skill in a listing.
#[derive(Clone, Debug)]
pub struct EntryCost {
    id: String,
    whole: usize,
    /// The part of `whole` that the host can leave out.
    description: usize,
    description_chars: usize,
}

/// The listed skills, each with its index in the set.
type Listed<'a> = [(usize, &'a EntryCost)];

impl Budget {
    /// `None` if the skill is not listed.
    pub fn cost(&self, entry: &ListingEntry) -> Option<EntryCost> {
        entry.is_listed().then(|| {
            let whole = (self.line_size)(&entry.line());
            let description = whole.saturating_sub((self.line_size)(&entry.line_without_description()));
            EntryCost {
                id: entry.id().to_owned(),
                whole,
                description,
                description_chars: entry.description.chars().count(),
            }
        })
    }

    /// Measures a listing whose entries have these `costs`.
    pub fn usage<'a>(&self, window: Option<usize>, costs: impl Iterator<Item = Option<&'a EntryCost>>) -> ListingUsage {
        let window = window.unwrap_or(self.default_window);
        let budget = (self.window_size)(window).saturating_mul(self.percent) / 100;
        let mut listed: Vec<_> = costs.enumerate().filter_map(|(index, cost)| Some((index, cost?))).collect();
        let names: usize = listed.iter().map(|(_, cost)| cost.whole - cost.description).sum();
        let left = budget.saturating_sub(names);
        let sizes = self.bundled.iter().map(|(_, size)| *size);
        let (bundled, truncated) = match self.overflow {
            Overflow::DropDescriptions { sort_key } => {
                let is_replaced = |name: &str| listed.iter().any(|(_, cost)| cost.id == name);
                let bundled = self.bundled.iter().filter(|(name, _)| !is_replaced(name)).map(|(_, size)| size).sum();
                listed.sort_by_cached_key(|(_, cost)| sort_key(&cost.id));
                (bundled, dropped(&listed, left.saturating_sub(bundled)))
            }
            Overflow::ShortenDescriptions => (sizes.clone().sum(), shortened(&listed, sizes, left)),
        };
        let mut entries: Vec<(usize, usize)> = listed.iter().map(|(index, cost)| (*index, cost.whole)).collect();
        entries.sort_by_key(|(index, size)| (Reverse(*size), *index));
        let used = entries.iter().map(|(_, size)| size).sum();
        ListingUsage {
            context_window: window,
            window_percent: self.percent,
            unit: self.unit,
            used,
            bundled,
            budget,
            drops_descriptions: matches!(self.overflow, Overflow::DropDescriptions { .. }),
            entries,
            truncated,
        }
    }
}

fn dropped(listed: &Listed, mut left: usize) -> Vec<(usize, usize)> {
    let mut dropped = Vec::new();
    for (index, cost) in listed {
        match left.checked_sub(cost.description) {
            Some(rest) => left = rest,
            None => dropped.push((*index, cost.whole)),
        }
    }
    dropped
}

/// The skills whose descriptions are longer than the greatest length at which all of them fit.
fn shortened(listed: &Listed, bundled: impl Iterator<Item = usize>, left: usize) -> Vec<(usize, usize)> {
    let own = listed.iter().map(|(_, cost)| (cost.description_chars, cost.description));
    let mut descriptions: Vec<(usize, usize)> = own.chain(bundled.map(|size| (size, size))).collect();
    descriptions.sort_unstable();
    let size_when_cut_to = |max_chars: usize| -> usize {
        descriptions.iter().map(|(chars, size)| size.saturating_mul(max_chars.min(*chars)) / chars.max(&1)).sum()
    };
    let whole = descriptions.partition_point(|(chars, _)| size_when_cut_to(*chars) <= left);
    let Some((shortest_cut, _)) = descriptions.get(whole) else { return Vec::new() };
    let longer = listed.iter().filter(|(_, cost)| cost.description_chars >= *shortest_cut);
    longer.map(|(index, cost)| (*index, cost.whole)).collect()
}

/// How much of a [`Budget`] one set takes. Sizes are in `unit`s.
#[derive(Serialize)]
pub struct ListingUsage {
    pub context_window: usize,
    pub window_percent: usize,
    pub unit: &'static str,
    /// By the skills of the set, with their whole descriptions.
    pub used: usize,
    /// By the skills that come with the host.
    pub bundled: usize,
    #[serde(rename = "room")]
    pub budget: usize,
    /// Whether the `truncated` skills lose their whole descriptions.
    #[serde(skip)]
    pub drops_descriptions: bool,
    /// The index and size of each listed skill, largest first.
    #[serde(skip)]
    pub entries: Vec<(usize, usize)>,
    /// Those of `entries` whose descriptions do not fit.
    #[serde(skip)]
    pub truncated: Vec<(usize, usize)>,
}

impl ListingUsage {
    pub fn overflows(&self) -> bool {
        !self.truncated.is_empty()
    }

    pub fn total(&self) -> usize {
        self.used + self.bundled
    }

    /// Rounded up, so that it is over 100 when the listing overflows.
    pub fn percent(&self) -> usize {
        (self.total() * 100).div_ceil(self.budget.max(1))
    }
}
