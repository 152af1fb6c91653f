//! Groups the skills into sets, each with its listing and the requests to try on it.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::offers::{Offer, OfferedSkills};
use super::rivals::Rival;
use crate::commands::doctor::{self, Cause, InstalledSkill, ListingStatus, Machine};
use crate::hosts::{ListingEntry, Target};
use crate::package::discover::Set;
use crate::paths;

pub struct Suite {
    /// The skills folder or plugin, if the skills are in one.
    pub set: Option<String>,
    pub listing: OfferedSkills,
    /// The tested skills.
    pub skills: Vec<TestedSkill>,
    pub cases: Vec<Case>,
}

pub struct TestedSkill {
    pub name: String,
    pub path: String,
    pub offer: Offer,
}

pub struct Case {
    pub query: String,
    /// `None` for a `--request`, which has no right answer.
    pub label: Option<Label>,
}

#[derive(Clone, Copy)]
pub struct Label {
    /// An index into [`Suite::skills`].
    pub skill: usize,
    pub should_trigger: bool,
}

impl Suite {
    /// A suite for each set that has cases. If there are `requests`, they take the place of the trigger files.
    pub fn all(rivals: &[Rival], requests: &[String]) -> Vec<Self> {
        let mut sets: BTreeMap<&Set, Vec<&Rival>> = BTreeMap::new();
        for rival in rivals {
            sets.entry(&rival.set).or_default().push(rival);
        }
        let suites = sets.into_iter().map(|(set, members)| Self::new(set, &members, requests));
        suites.filter(|suite| !suite.skills.is_empty() && !suite.cases.is_empty()).collect()
    }

    fn new(set: &Set, members: &[&Rival], requests: &[String]) -> Self {
        let listing = OfferedSkills::new(members);
        let offers = listing.offers().cloned().collect();
        Self::with_listing(set.folder.as_deref().map(paths::display), listing, members, offers, requests)
    }

    /// `offers` has one item for each of `members`.
    pub(super) fn with_listing(
        set: Option<String>,
        listing: OfferedSkills,
        members: &[&Rival],
        offers: Vec<Offer>,
        requests: &[String],
    ) -> Self {
        let mut cases: Vec<Case> = requests.iter().map(|query| Case { query: query.clone(), label: None }).collect();
        let mut skills = Vec::new();
        for (rival, offer) in members.iter().zip(offers).filter(|(rival, _)| rival.is_tested) {
            if requests.is_empty() {
                cases.extend(rival.cases.iter().map(|case| Case {
                    query: case.query.clone(),
                    label: Some(Label { skill: skills.len(), should_trigger: case.should_trigger }),
                }));
            }
            skills.push(TestedSkill { name: rival.name().to_owned(), path: rival.path.clone(), offer });
        }
        Self { set, listing, skills, cases }
    }

    /// Each request once, because one answer serves every skill that has it as a case. With no skill to pick, there is
    /// nothing to ask.
    pub fn questions(&self) -> Vec<&str> {
        if self.listing.offered().next().is_none() {
            return Vec::new();
        }
        let mut seen = HashSet::default();
        self.cases.iter().map(|case| case.query.as_str()).filter(|query| seen.insert(*query)).collect()
    }
}

/// A suite for each host that has cases. Also returns what is wrong with the hosts' settings.
pub fn suites_with_installed(machine: &Machine, rivals: &[Rival], requests: &[String]) -> (Vec<Suite>, Vec<String>) {
    let mut by_host: BTreeMap<Target, Vec<&Rival>> = BTreeMap::new();
    for rival in rivals.iter().filter(|rival| rival.is_tested) {
        let host = rival.host_entry.host;
        by_host.entry(if doctor::agents().contains(host) { host } else { Target::ClaudeCode }).or_default().push(rival);
    }
    let (mut suites, mut errors) = (Vec::new(), Vec::new());
    for (host, tested) in by_host {
        let installation = doctor::examine_with(machine, host, tested.iter().map(|rival| under_test(rival)).collect());
        let offer_of = |rival: &&Rival| {
            let skill = installation.skills.iter().find(|skill| skill.file == rival.host_entry.location);
            skill.map_or_else(|| Offer::NotOffered("it is not installed".to_owned()), offer)
        };
        let offers = tested.iter().map(offer_of).collect();
        let offered = installation.skills.iter().filter(|skill| skill.is_offered());
        let listing = OfferedSkills::already_cut(offered.map(|skill| (entry(skill), offer(skill))));
        suites.push(Suite::with_listing(
            Some(format!("installed for {}", host.title())),
            listing,
            &tested,
            offers,
            requests,
        ));
        errors.extend(installation.errors);
    }
    suites.retain(|suite| !suite.cases.is_empty());
    (suites, errors)
}

fn under_test(rival: &Rival) -> InstalledSkill {
    let host_entry = &rival.host_entry;
    InstalledSkill::under_test(&host_entry.location, host_entry.entry.clone(), host_entry.unlisted_reason.as_deref())
}

/// The search, and Claude Code's stubs, use whole descriptions. They must not get one that a setting hides.
fn entry(skill: &InstalledSkill) -> ListingEntry {
    if skill.has_problem(Cause::Disabled) {
        return ListingEntry { description: String::new(), unescaped: None, ..skill.entry.clone() };
    }
    skill.entry.clone()
}

fn offer(skill: &InstalledSkill) -> Offer {
    match skill.status {
        ListingStatus::Listed if skill.has_problem(Cause::OverBudget) => {
            Offer::Shortened(skill.entry.description.chars().count())
        }
        ListingStatus::Listed => Offer::Whole,
        ListingStatus::NameOnly if skill.has_problem(Cause::OverBudget) => Offer::NameOnly,
        ListingStatus::NameOnly => Offer::NameOnlyBySetting,
        ListingStatus::NotListed => {
            Offer::NotOffered(skill.problems.first().map(|it| it.reason.clone()).unwrap_or_default())
        }
    }
}
