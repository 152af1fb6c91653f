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
    /// The name and size of each skill that comes with the host.
    pub bundled: &'static [(&'static str, usize)],
    /// Gives the order in which the skills of one folder are listed.
    pub sort_key: fn(&str) -> Vec<usize>,
    /// Shares a limit among entries, which are in the order of the listing. One with no description takes only its name.
    pub fit: fn(&[&ListingEntry], &ListingLimit) -> Fitted,
    /// Whether `fit` leaves out whole descriptions, and never shortens one.
    pub drops_descriptions: bool,
}

/// A [`Budget`] for one model and one user's settings. Sizes are in the budget's unit.
pub struct ListingLimit {
    pub size: usize,
    /// The name and size of each skill that comes with the host, and is turned on.
    pub bundled: Vec<(&'static str, usize)>,
    /// What the host takes for text other than entries.
    pub reserved: usize,
}

pub struct Fitted {
    /// What the host takes for itself and its own skills.
    pub bundled: usize,
    /// For each entry: its size before anything is cut, and how much of it is listed.
    pub entries: Vec<(usize, Fit)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Whole,
    /// The description is cut to this many characters.
    Shortened(usize),
    NameOnly,
    LeftOut,
}

impl Budget {
    /// The limit with default settings, for a context window of so many tokens.
    pub fn limit(&self, window: usize) -> ListingLimit {
        let size = (self.window_size)(window).saturating_mul(self.percent) / 100;
        ListingLimit { size, bundled: self.bundled.to_vec(), reserved: 0 }
    }

    /// Fits one set of skills, with default settings. A skill that is not for this host has `None`.
    pub fn usage<'a>(
        &self,
        window: Option<usize>,
        set: impl Iterator<Item = Option<&'a ListingEntry>>,
    ) -> ListingUsage {
        let window = window.unwrap_or(self.default_window);
        let limit = self.limit(window);
        let mut listed: Vec<_> = set.enumerate().filter_map(|(index, entry)| Some((index, entry?))).collect();
        listed.retain(|(_, entry)| entry.is_listed());
        listed.sort_by_cached_key(|(_, entry)| (self.sort_key)(entry.id()));
        let (indices, listed): (Vec<usize>, Vec<&ListingEntry>) = listed.into_iter().unzip();
        let fitted = (self.fit)(&listed, &limit);
        let with_index = |(index, (size, fit))| FittedEntry { index, size, fit };
        let mut entries: Vec<FittedEntry> = indices.into_iter().zip(fitted.entries).map(with_index).collect();
        let truncated = entries.iter().filter(|entry| entry.fit != Fit::Whole).copied().collect();
        entries.sort_by_key(|entry| (Reverse(entry.size), entry.index));
        ListingUsage {
            context_window: window,
            window_percent: self.percent,
            unit: self.unit,
            used: entries.iter().map(|entry| entry.size).sum(),
            bundled: fitted.bundled,
            budget: limit.size,
            drops_descriptions: self.drops_descriptions,
            entries,
            truncated,
        }
    }
}

#[derive(Clone, Copy)]
pub struct FittedEntry {
    /// In the set.
    pub index: usize,
    pub size: usize,
    pub fit: Fit,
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
    /// The listed skills, largest first.
    #[serde(skip)]
    pub entries: Vec<FittedEntry>,
    /// Those of `entries` that do not fit whole, in the order of the listing.
    #[serde(skip)]
    pub truncated: Vec<FittedEntry>,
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
