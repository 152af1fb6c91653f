//! The list of skills that the model is shown, cut as the host cuts it.

use foldhash::HashMap;

use super::rivals::Rival;
use crate::hosts::ListingEntry;
use crate::hosts::budget::{Budget, ListingUsage};
use crate::text::secrets;

/// How much of a skill the model is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Offer {
    Whole,
    /// The listing is over its budget, so the description is cut to this many characters.
    Shortened(usize),
    /// The listing is over its budget, so the description is left out.
    NameOnly,
    /// The host's settings leave out the description.
    NameOnlyBySetting,
    /// With the reason.
    NotOffered(String),
}

pub struct Listing {
    /// The host's entry for each skill of the set, before the budget is applied.
    skills: Vec<(ListingEntry, Offer)>,
}

impl Listing {
    /// `rivals` are the skills of one set. The first gives the host and the context window.
    pub fn new(rivals: &[&Rival]) -> Self {
        let mut owners: HashMap<&str, &str> = HashMap::default();
        let mut skills = Vec::new();
        for rival in rivals {
            let offer = match (&rival.host_entry.unlisted_reason, owners.get(rival.name())) {
                (Some(reason), _) => Offer::NotOffered(reason.clone()),
                (None, Some(owner)) => Offer::NotOffered(format!("{owner} has the same name")),
                (None, None) => {
                    owners.insert(rival.name(), &rival.path);
                    Offer::Whole
                }
            };
            skills.push((masked(&rival.host_entry.entry), offer));
        }
        let mut listing = Self { skills };
        if let Some(first) = rivals.first()
            && let Some(budget) = first.host_entry.host.host().budget
        {
            listing.fit(&budget, first.context_window);
        }
        listing
    }

    /// For skills to which the host's budget has been applied.
    pub fn already_cut(skills: impl Iterator<Item = (ListingEntry, Offer)>) -> Self {
        Self { skills: skills.map(|(entry, offer)| (masked(&entry), offer)).collect() }
    }

    fn fit(&mut self, budget: &Budget, window: Option<usize>) {
        let usage = self.usage(budget, window, usize::MAX);
        if usage.drops_descriptions {
            for (index, _) in usage.truncated {
                self.skills[index].1 = Offer::NameOnly;
            }
        } else if usage.overflows() {
            let length = |entry: &ListingEntry| entry.description.chars().count();
            let lengths: Vec<usize> = (1..=self.offered().map(length).max().unwrap_or(0)).collect();
            let kept = lengths.partition_point(|kept| !self.usage(budget, window, *kept).overflows());
            for (entry, offer) in &mut self.skills {
                if *offer == Offer::Whole && length(entry) > kept {
                    *offer = if kept == 0 { Offer::NameOnly } else { Offer::Shortened(kept) };
                }
            }
        }
    }

    /// The size of the listing if no description were longer than `max_chars`.
    fn usage(&self, budget: &Budget, window: Option<usize>, max_chars: usize) -> ListingUsage {
        let cost = |(entry, offer): &(ListingEntry, Offer)| match offer {
            Offer::NotOffered(_) => None,
            _ => budget.cost(&entry.clone().truncate(max_chars, "")),
        };
        let costs: Vec<_> = self.skills.iter().map(cost).collect();
        budget.usage(window, costs.iter().map(Option::as_ref))
    }

    /// The offer for each of the rivals, in their order.
    pub fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.skills.iter().map(|(_, offer)| offer)
    }

    /// The skills that the model can pick, each with its whole description.
    pub fn offered(&self) -> impl Iterator<Item = &ListingEntry> {
        self.skills.iter().filter(|(_, offer)| !matches!(offer, Offer::NotOffered(_))).map(|(entry, _)| entry)
    }

    /// A line for each offered skill.
    pub fn text(&self) -> String {
        let lines = self.skills.iter().filter_map(|(entry, offer)| match offer {
            Offer::Whole => Some(entry.line()),
            Offer::Shortened(kept) => Some(entry.clone().truncate(*kept, "").line()),
            Offer::NameOnly | Offer::NameOnlyBySetting => Some(entry.line_without_description()),
            Offer::NotOffered(_) => None,
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The listed name of the skill that a model means by `name`. Like Claude Code, this accepts the second name in
    /// brackets and a leading slash, but not a plugin's skill without its prefix.
    pub fn resolve(&self, name: &str) -> Option<&str> {
        let name = name.trim().trim_start_matches('/');
        let by_alias = || self.offered().find(|entry| entry.alias.as_deref() == Some(name));
        self.offered().find(|entry| entry.id() == name).or_else(by_alias).map(ListingEntry::id)
    }
}

fn masked(entry: &ListingEntry) -> ListingEntry {
    ListingEntry { description: secrets::redact(&entry.description).into_owned(), ..entry.clone() }
}
