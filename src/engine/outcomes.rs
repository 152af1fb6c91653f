//! What each host does with a skill, from the same findings that `lint` reports.

use super::skill::run_rules;
use crate::hosts::{Effect, Outcome, Target, Targets};
use crate::limits;
use crate::package::skill::Skill;
use crate::rules::{self, Context};

#[derive(Clone)]
pub struct OutcomeReason {
    pub rule: &'static str,
    pub cause: String,
    pub effect: Effect,
}

impl OutcomeReason {
    /// The cause, and what `host` does because of it.
    pub fn explain(&self, host: Target) -> String {
        format!("{}; {} {}", self.cause, host.host().actor(self.effect), self.effect.what)
    }
}

#[derive(Clone)]
pub struct OnHost {
    pub host: Target,
    pub outcome: Outcome,
    /// The worst first. A host that loads the skill as written has none.
    pub reasons: Vec<OutcomeReason>,
}

/// Settings and suppression comments have no effect here, because they have none on the host.
pub fn for_hosts(skill: &Skill, hosts: Targets) -> Vec<OnHost> {
    let mut found =
        run_rules(&Context { skill, settings: &skill.root.settings(), targets: Targets::ALL }, |rule| rule.is_default);
    found.extend(rules::manifest_failure(skill));
    let on_host = |host: Target| {
        let mut causes: Vec<_> =
            found.iter().filter(|(_, finding)| finding.effects.on(host).outcome != Outcome::Loads).collect();
        causes.sort_by_key(|(_, finding)| std::cmp::Reverse(finding.effects.on(host).outcome));
        let reasons = causes.into_iter().take(limits::FINDINGS_PER_RULE_AND_FILE).map(|(rule, finding)| {
            OutcomeReason { rule: rule.name, cause: finding.cause.clone(), effect: finding.effects.on(host) }
        });
        let reasons: Vec<OutcomeReason> = reasons.collect();
        OnHost { host, outcome: reasons.first().map_or(Outcome::Loads, |reason| reason.effect.outcome), reasons }
    };
    hosts.iter().map(on_host).collect()
}
