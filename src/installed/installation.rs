//! All skills of one host.

use anyhow::{Context, Result};
use foldhash::HashMap;

use super::budget::{Limit, Usage};
use super::machine::Machine;
use super::skill::{Cause, InstalledSkill, Problem, Source, Status};
use super::{claude_code, codex, other_hosts};
use crate::hosts::{HostKind, Target, Targets};
use crate::text::words::quote;

/// What a host has found, before the budget is applied.
#[derive(Default)]
pub struct Collected {
    pub skills: Vec<InstalledSkill>,
    pub limit: Limit,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
}

pub struct Installation {
    pub host: Target,
    pub skills: Vec<InstalledSkill>,
    pub usage: Usage,
    /// Facts about the whole listing.
    pub notes: Vec<String>,
    /// One for each damaged settings file.
    pub errors: Vec<String>,
}

/// The offered skills of one folder or plugin.
pub struct SourceCost<'a> {
    pub source: &'a Source,
    pub skills: usize,
    pub size: usize,
}

/// The hosts that find skills in folders.
pub fn agents() -> Targets {
    Targets::matching(|target| target.host().kind == HostKind::Agent)
}

pub fn parse_host(id: &str) -> Result<Target> {
    let known = || agents().iter().map(Target::id).collect::<Vec<_>>().join(", ");
    let host = agents().iter().find(|target| target.id() == id);
    host.with_context(|| {
        format!("{} is not a host that loads skills from folders; choose one of {}", quote(id), known())
    })
}

/// If no installed skill has the `wanted` name, the marketplace plugins that are not installed are searched too.
pub fn examine(machine: &Machine, host: Target, wanted: Option<&str>) -> Installation {
    let collect = |includes_available| match host {
        Target::ClaudeCode => claude_code::collect(machine, includes_available),
        Target::Codex => codex::collect(machine),
        _ => other_hosts::collect(machine, host),
    };
    let installation = collect(false).fit(host);
    if host == Target::ClaudeCode && wanted.is_some_and(|name| installation.named(name).is_empty()) {
        return collect(true).fit(host);
    }
    installation
}

impl Collected {
    fn fit(mut self, host: Target) -> Installation {
        let usage = self.limit.apply(&mut self.skills);
        Installation { host, skills: self.skills, usage, notes: self.notes, errors: self.errors }
    }
}

impl Installation {
    pub fn count(&self, status: Status) -> usize {
        self.skills.iter().filter(|skill| skill.status == status).count()
    }

    /// The largest first.
    pub fn costs(&self) -> Vec<SourceCost<'_>> {
        let mut costs: Vec<SourceCost> = Vec::new();
        for skill in self.skills.iter().filter(|skill| skill.size > 0) {
            match costs.iter_mut().find(|cost| *cost.source == skill.source) {
                Some(cost) => {
                    cost.skills += 1;
                    cost.size += skill.size;
                }
                None => costs.push(SourceCost { source: &skill.source, skills: 1, size: skill.size }),
            }
        }
        costs.sort_by_key(|cost| std::cmp::Reverse(cost.size));
        costs
    }
}

/// Hides each offered skill whose name an earlier one has.
pub fn hide_shadowed(machine: &Machine, skills: &mut [InstalledSkill]) {
    let mut winners: HashMap<String, String> = HashMap::default();
    for skill in skills.iter_mut().filter(|skill| skill.is_offered()) {
        if let Some(winner) = winners.get(skill.name()) {
            let reason = format!("it is shadowed by {winner}, which has the same name");
            skill.hide(Problem::new(Cause::Shadowed, reason, "rename or remove one of the two"));
        } else {
            winners.insert(skill.name().to_owned(), machine.show(skill.path()));
        }
    }
}

/// Hides each skill whose file an earlier one reaches through a symlink. With the same name, it is the same skill.
pub fn hide_second_links(machine: &Machine, skills: &mut Vec<InstalledSkill>) {
    let mut first_links = HashMap::default();
    skills.retain_mut(|skill| {
        let real_path = machine.real_path(&skill.file);
        match first_links.get(&real_path) {
            Some((name, _)) if name == skill.name() => return false,
            Some((_, path)) => {
                let reason = format!("it is the same file as {path}, and a file is loaded only once");
                skill.hide(Problem::new(Cause::Shadowed, reason, "use the other name, or remove the symlink"));
            }
            None if skill.is_offered() => {
                first_links.insert(real_path, (skill.name().to_owned(), machine.show(skill.path())));
            }
            None => {}
        }
        true
    });
}
