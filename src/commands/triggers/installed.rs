//! `--installed`: the tested skills compete with all that their host offers on this machine.

use std::collections::BTreeMap;

use super::offers::{Offer, OfferedSkills};
use super::rivals::Rival;
use super::suite::Suite;
use crate::commands::doctor::{self, Cause, InstalledSkill, ListingStatus, Machine};
use crate::hosts::{ListingEntry, Target};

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
