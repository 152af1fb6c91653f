//! All skills of one host.

use std::path::PathBuf;

use anyhow::{Context, Result};
use foldhash::{HashMap, HashSet};

use super::limit::{self, InstalledUsage, UserLimit};
use super::machine::Machine;
use super::reader::InstalledReader;
use super::skill::{Cause, InstallScope, InstallSource, InstalledSkill, ListingStatus, Problem};
use super::{claude_code, codex, misplaced};
use crate::hosts::{HostKind, Target, Targets};
use crate::text::words::quote;

/// What a host has found, before the budget is applied.
#[derive(Default)]
pub struct Collected {
    pub skills: Vec<InstalledSkill>,
    pub limit: Option<UserLimit>,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
}

pub struct Installation {
    pub host: Target,
    pub skills: Vec<InstalledSkill>,
    pub usage: InstalledUsage,
    /// Facts about the whole listing.
    pub notes: Vec<String>,
    /// One for each damaged settings file.
    pub errors: Vec<String>,
}

/// The offered skills of one folder or plugin.
pub struct SourceCost<'a> {
    pub source: &'a InstallSource,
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
    let installation = collect(machine, host, false).fit(host);
    if host == Target::ClaudeCode && wanted.is_some_and(|name| installation.named(name).is_empty()) {
        return collect(machine, host, true).fit(host);
    }
    installation
}

/// The installation as it would be with the `tested` skills in the place of the installed ones of the same name.
pub fn examine_with(machine: &Machine, host: Target, mut tested: Vec<InstalledSkill>) -> Installation {
    let mut collected = collect(machine, host, false);
    hide_shadowed(machine, &mut tested);
    let files: HashSet<PathBuf> = tested.iter().map(|skill| machine.real_path(&skill.file)).collect();
    let mut skills = Vec::new();
    let names: HashSet<String> = tested.iter().map(|skill| skill.name().to_owned()).collect();
    if let Some(limit) = &collected.limit {
        tested.iter_mut().for_each(|skill| limit.cut_description(skill));
    }
    // The order of the listing decides which skills keep their descriptions.
    for installed in collected.skills.drain(..).filter(InstalledSkill::is_offered) {
        skills.extend(tested.extract_if(.., |skill| skill.name() == installed.name()));
        if !names.contains(installed.name()) && !files.contains(&machine.real_path(&installed.file)) {
            skills.push(installed);
        }
    }
    let first_plugin =
        skills.iter().position(|skill| skill.source.scope == InstallScope::Plugin).unwrap_or(skills.len());
    skills.splice(first_plugin..first_plugin, tested);
    Collected { skills, ..collected }.fit(host)
}

fn collect(machine: &Machine, host: Target, includes_available: bool) -> Collected {
    match host {
        Target::ClaudeCode => claude_code::collect(machine, includes_available),
        Target::Codex => codex::collect(machine),
        _ => collect_from_folders(machine, host),
    }
}

impl Collected {
    fn fit(mut self, host: Target) -> Installation {
        let offered = self.skills.iter_mut().filter(|skill| skill.is_offered()).collect();
        let usage = match &self.limit {
            Some(limit) => limit.apply(offered),
            None => limit::measure(offered),
        };
        Installation { host, skills: self.skills, usage, notes: self.notes, errors: self.errors }
    }
}

impl Installation {
    pub fn count(&self, status: ListingStatus) -> usize {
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
    let offered = skills.iter().filter(|skill| skill.is_offered());
    let offered: HashSet<PathBuf> = offered.map(|skill| machine.real_path(&skill.file)).collect();
    // A skill is not misplaced if the host finds it by another path.
    skills.retain(|skill| !skill.has_problem(Cause::WrongFolder) || !offered.contains(&machine.real_path(&skill.file)));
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

/// For a host whose settings and plugins are not read.
fn collect_from_folders(machine: &Machine, target: Target) -> Collected {
    let top = match target {
        Target::OpenCode | Target::CopilotCli => machine.project(),
        _ => &machine.start,
    };
    let mut roots: Vec<(InstallScope, PathBuf)> = Vec::new();
    let personal: Vec<PathBuf> = target.host().home_folders.iter().map(|name| machine.in_home(name)).collect();
    for folder in machine.folders_up_to(top) {
        let in_project = target.host().project_folders.iter().map(|name| folder.join(name));
        roots.extend(in_project.filter(|root| !personal.contains(root)).map(|root| (InstallScope::Project, root)));
    }
    roots.extend(personal.iter().map(|root| (InstallScope::Personal, root.clone())));

    let reader = InstalledReader::new(machine, target);
    let mut skills = roots.iter().flat_map(|(scope, root)| reader.own_folder(root, *scope)).collect();
    hide_second_links(machine, &mut skills);
    hide_shadowed(machine, &mut skills);
    let roots: Vec<PathBuf> = roots.into_iter().map(|(_, root)| root).collect();
    misplaced::add(&reader, &roots, personal.first().unwrap_or(&machine.home), &mut skills);
    let note = format!("Only the skills folders of {} are checked, not its settings or plugins.", target.title());
    Collected { skills, notes: vec![note], ..Collected::default() }
}
