//! The list of skills that the model is shown, cut as the host cuts it.

use foldhash::HashMap;

use super::rivals::Rival;
use crate::hosts::ListingEntry;
use crate::hosts::budget::Fit;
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

pub struct OfferedSkills {
    /// The host's entry for each skill of the set, before the budget is applied.
    skills: Vec<(ListingEntry, Offer)>,
}

impl OfferedSkills {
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
        if let Some(first) = rivals.first()
            && let Some(budget) = first.host_entry.host.host().budget
        {
            let offered = skills.iter().map(|(entry, offer)| (*offer == Offer::Whole).then_some(entry));
            for cut in budget.usage(first.context_window, offered).truncated {
                skills[cut.index].1 = match cut.fit {
                    Fit::Whole => Offer::Whole,
                    Fit::Shortened(kept) => Offer::Shortened(kept),
                    Fit::NameOnly => Offer::NameOnly,
                    Fit::LeftOut => Offer::NotOffered("the listing is over its budget".to_owned()),
                };
            }
        }
        Self { skills }
    }

    /// For skills to which the host's budget has been applied.
    pub fn already_cut(skills: impl Iterator<Item = (ListingEntry, Offer)>) -> Self {
        Self { skills: skills.map(|(entry, offer)| (masked(&entry), offer)).collect() }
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
