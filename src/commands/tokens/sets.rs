//! How full the listing is for each set of skills that are installed together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::hosts::Target;
use crate::hosts::budget::{FittedEntry, ListingUsage};
use crate::inspect::cost::Cost;
use crate::output::style::{BOLD, DIM, YELLOW, bar, pad, paint};
use crate::package::discover::Set;
use crate::package::skill::entries;
use crate::paths;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, number};

#[derive(Serialize)]
pub struct Listing<'a> {
    /// The skills folder or plugin; `None` for the skills that are in neither.
    pub path: Option<String>,
    /// Several plugins may share a folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<&'a str>,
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
        let plugin = members.first().and_then(|first| first.plugin.as_deref());
        Self {
            plugin,
            path: set.folder.as_deref().map(paths::display),
            skills: members.len(),
            budgets: budgets.collect(),
        }
    }
}

/// `listings` must be sorted with the fullest first. Every listing that overflows is shown.
pub fn text(listings: &[Listing], is_host_shown: impl Fn(Target) -> bool) -> SafeText {
    const MIN_SHOWN: usize = 3;
    let mut sets: Vec<(&Listing, Vec<&BudgetReport>)> = Vec::new();
    for listing in listings {
        let reports: Vec<&BudgetReport> = listing.budgets.iter().filter(|report| is_host_shown(report.host)).collect();
        if !reports.is_empty() {
            sets.push((listing, reports));
        }
    }
    let overflowing = sets.iter().rposition(|(_, reports)| reports.iter().any(|report| report.usage.overflows()));
    let shown = sets.len().min(overflowing.map_or(0, |last| last + 1).max(MIN_SHOWN));
    let mut parts: Vec<SafeText> = sets[..shown].iter().map(|(listing, reports)| set(listing, reports)).collect();
    if shown < sets.len() {
        parts.push(safe!("Not shown: {} within the budget.\n", counted(sets.len() - shown, "more listing")));
    }
    SafeText::join(parts, "\n")
}

fn set(listing: &Listing, reports: &[&BudgetReport]) -> SafeText {
    let in_folder = listing.path.as_ref().map(|path| safe!(" in {}", path)).unwrap_or_default();
    let of_plugin = listing.plugin.map(|name| safe!(" of the plugin {}", name)).unwrap_or_default();
    let heading = safe!("Listing budget for {}{}{}", counted(listing.skills, "skill"), of_plugin, in_folder);
    let mut text = safe!("{} {}\n", paint(BOLD, heading), paint(DIM, "(an estimate)"));
    for BudgetReport { host, usage, .. } in reports {
        let (percent, window, bundled) = (usage.window_percent, number(usage.context_window), number(usage.bundled));
        let window = format!("({percent}% of a {window}-token window; its own skills take {bundled})");
        text += safe!(
            "  {}{:>6}% {} {} of {} {} {}\n",
            pad(host.title(), 11),
            number(usage.percent()),
            bar(usage.total(), usage.budget),
            number(usage.total()),
            number(usage.budget),
            usage.unit,
            paint(DIM, window)
        );
    }
    for BudgetReport { host, usage, truncated, .. } in reports.iter().filter(|report| report.usage.overflows()) {
        let names = words::list(truncated.iter().map(|skill| skill.name));
        let what =
            if usage.drops_descriptions { "will list only the names of" } else { "may shorten the descriptions of" };
        let sentence = safe!("The listing is over the budget: {} {} {}.", host.title(), what, names);
        text += safe!("  {}\n", paint(YELLOW, sentence));
    }
    let fullest = reports.iter().max_by_key(|report| report.usage.percent());
    if let Some(BudgetReport { usage, largest, .. }) = fullest.filter(|report| report.largest.len() > 1) {
        text += safe!("  The longest entries, in {}:\n", usage.unit);
        for entry_size in largest {
            let is_ambiguous = largest.iter().filter(|other| other.name == entry_size.name).count() > 1;
            text += safe!(
                "  {:>7}  {}\n",
                number(entry_size.size),
                if is_ambiguous { entry_size.path } else { entry_size.name }
            );
        }
    }
    text
}
