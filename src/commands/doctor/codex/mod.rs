//! Codex's skills and plugins. Skills with one name do not shadow each other: all are listed.

mod config;
mod plugins;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::installation::{Collected, hide_second_links};
use super::machine::Machine;
use super::reader::InstalledReader;
use super::skill::{Cause, InstallScope, InstalledSkill, ListingStatus, Problem};
use crate::hosts::Target;
use crate::paths;
use config::CodexConfig;

const NO_DESCRIPTIONS: &str = "By default, Codex tells the model only the name and path of each skill. To add the \
    descriptions, set `omit_skill_descriptions = false` under `[features]` in config.toml.";

pub fn collect(machine: &Machine) -> Collected {
    let home = machine.config_folder("CODEX_HOME", ".codex");
    let on_windows = std::env::var("ProgramData").unwrap_or(r"C:\ProgramData".into()) + r"\OpenAI\Codex";
    let system = machine.system_folder("codex", if cfg!(windows) { &on_windows } else { "/etc/codex" });
    let mut errors = Vec::new();
    let config = CodexConfig::read(machine, &home, &system, &mut errors);
    let reader = InstalledReader::new(machine, Target::Codex);

    let folders = folders(machine, &config, &home, &system);
    let mut skills: Vec<_> = folders.iter().flat_map(|(scope, root)| reader.own_folder(root, *scope)).collect();
    skills.extend(plugins::skills(&reader, &home, &config));
    skills.iter_mut().for_each(|skill| plugins::add_prefix(machine, skill));
    hide_second_links(machine, &mut skills);
    skills.iter_mut().for_each(|skill| apply_config(machine, &config, skill));

    let mut roots: Vec<PathBuf> = folders.into_iter().map(|(_, root)| root).collect();
    roots.extend(plugins::listing_roots(&home, &skills));
    let limit = config::from_config(&config, &home, set_locations(&roots, &mut skills));
    skills.sort_by_cached_key(|skill| (rank(skill.source.scope), skill.name().to_owned(), skill.file.clone()));
    super::misplaced::add(&reader, &roots, &machine.home.join(".agents/skills"), &mut skills);
    let notes = if config.omits_descriptions() { vec![NO_DESCRIPTIONS.to_owned()] } else { Vec::new() };
    Collected { skills, limit: Some(limit), notes, errors }
}

fn folders(machine: &Machine, config: &CodexConfig, home: &Path, system: &Path) -> Vec<(InstallScope, PathBuf)> {
    let project = machine.folders_up_to(&config.project_root);
    let own = project.iter().map(|folder| folder.join(".codex")).filter(|folder| folder != home);
    let mut folders: Vec<_> = own.map(|folder| (InstallScope::Project, folder.join("skills"))).collect();
    folders.push((InstallScope::Personal, home.join("skills")));
    folders.push((InstallScope::Personal, machine.home.join(".agents/skills")));
    folders.push((InstallScope::Managed, system.join("skills")));
    let shared = project.iter().rev().filter(|folder| **folder != machine.home);
    folders.extend(shared.map(|folder| (InstallScope::Project, folder.join(".agents/skills"))));
    folders
}

fn rank(scope: InstallScope) -> usize {
    match scope {
        InstallScope::Managed => 0,
        InstallScope::Project => 1,
        InstallScope::Personal | InstallScope::Plugin => 2,
    }
}

fn apply_config(machine: &Machine, config: &CodexConfig, skill: &mut InstalledSkill) {
    if let Some(file) = config.disabling_file(machine, skill) {
        let reason = format!("a `[[skills.config]]` entry in {file} has `enabled = false` for it");
        skill.report(ListingStatus::NotListed, Problem::new(Cause::Disabled, reason, "remove that entry"));
    }
    if let Some(file) = config.file_that_turns_off(&["skills", "include_instructions"]) {
        let reason = format!("`include_instructions = false` under `[skills]` in {file} turns off the listing");
        skill.hide(Problem::new(Cause::Disabled, reason, "remove that line"));
    }
}

/// Codex numbers the folders that have listed skills, and gives each path from there. The paths count for the budget.
/// Returns those folders.
fn set_locations(roots: &[PathBuf], skills: &mut [InstalledSkill]) -> Vec<PathBuf> {
    let root_of = |skill: &InstalledSkill| roots.iter().position(|root| skill.file.starts_with(root));
    let used: BTreeSet<usize> = skills.iter().filter(|skill| skill.is_offered()).filter_map(root_of).collect();
    for skill in skills {
        let Some(index) = root_of(skill) else { continue };
        let number = used.range(..index).count() + 1;
        skill.entry.location = Some(format!("(file: r{number}/{})", paths::relative(&skill.file, &roots[index])));
    }
    used.iter().map(|index| roots[*index].clone()).collect()
}
