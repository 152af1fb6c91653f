//! The hosts whose settings and plugins are not read: only their folders are.

use std::path::PathBuf;

use super::installation::{Collected, hide_second_links, hide_shadowed};
use super::machine::Machine;
use super::misplaced;
use super::reader::InstalledReader;
use super::skill::InstallScope;
use crate::hosts::Target;

pub fn collect(machine: &Machine, target: Target) -> Collected {
    let top = match target {
        Target::OpenCode | Target::CopilotCli => machine.project(),
        _ => &machine.start,
    };
    let mut roots: Vec<(InstallScope, PathBuf)> = Vec::new();
    let personal: Vec<PathBuf> = target.host().home_folders.iter().map(|name| machine.home.join(name)).collect();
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
