//! The size limit that all skills in a host's listing share.

use std::cmp::Reverse;

use serde::Serialize;

use super::entry::ListingEntry;

/// Both hosts turn their share of the window into text at about this rate.
const BYTES_PER_TOKEN: usize = 4;

/// A host's size limit for the listing of one set of installed skills.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub percent: usize,
    pub default_window: usize,
    pub unit: &'static str,
    /// The size of a text, in `unit`s.
    pub size: fn(&str) -> usize,
}

impl Budget {
    /// Measures a listing whose entries have these `costs`.
    pub fn usage(&self, window: Option<usize>, costs: impl Iterator<Item = usize>) -> ListingUsage {
        let window = window.unwrap_or(self.default_window);
        let mut entries: Vec<(usize, usize)> = costs.enumerate().filter(|(_, cost)| *cost > 0).collect();
        entries.sort_by_key(|(_, cost)| Reverse(*cost));
        ListingUsage {
            context_window: window,
            window_percent: self.percent,
            unit: self.unit,
            used: entries.iter().map(|(_, cost)| cost).sum(),
            budget: window.saturating_mul(BYTES_PER_TOKEN * self.percent) / 100,
            entries,
        }
    }

    /// The size of one entry: `- name: description` and a newline. The host's own markup is not known.
    pub fn cost(&self, entry: &ListingEntry) -> usize {
        if entry.is_listed() { (self.size)(&entry.name) + (self.size)(&entry.description) + "- : \n".len() } else { 0 }
    }
}

/// How much of a [`Budget`] one set takes.
#[derive(Serialize)]
pub struct ListingUsage {
    pub context_window: usize,
    pub window_percent: usize,
    pub unit: &'static str,
    pub used: usize,
    /// In `unit`s.
    #[serde(rename = "room")]
    pub budget: usize,
    /// The index and cost of each listed skill, largest first.
    #[serde(skip)]
    pub entries: Vec<(usize, usize)>,
}

impl ListingUsage {
    pub fn overflows(&self) -> bool {
        self.used > self.budget
    }

    /// Rounded up, so that it is over 100 exactly when the listing overflows.
    pub fn percent(&self) -> usize {
        (self.used * 100).div_ceil(self.budget.max(1))
    }
}
