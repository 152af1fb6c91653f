//! Groups the skills into sets, each with its listing and the requests to try on it.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::offers::{Offer, OfferedSkills};
use super::rivals::Rival;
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
