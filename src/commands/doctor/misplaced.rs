//! Finds skills in folders that the host does not read, such as those of another host.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::machine::Machine;
use super::reader::InstalledReader;
use super::skill::{Cause, InstallScope, InstallSource, InstalledSkill, Problem};
use crate::hosts::Target;
use crate::package::SKILL_FILE;
use crate::paths;

/// No host reads these, but people put skills there.
const LIKELY_MISTAKES: [&str; 9] = [
    "skills", ".skills", ".claude", ".claude/skill", ".claude/agents", ".claude/plugins", ".agent/skills",
    ".agents/skill", ".codex/skill",
];

/// Adds the misplaced skills to `skills`. `roots` are the folders that the host reads, `personal` among them.
pub fn add(reader: &InstalledReader, roots: &[PathBuf], personal: &Path, skills: &mut Vec<InstalledSkill>) {
    let machine = reader.machine;
    let mut seen: HashSet<PathBuf> = roots.iter().map(|root| machine.real_path(root)).collect();
    seen.extend(skills.iter().map(|skill| machine.real_path(&skill.file)));
    // A skill with a name that the host has is a copy for another host.
    let names: HashSet<String> = skills.iter().map(|skill| paths::name_of(skill.path()).to_owned()).collect();
    for (scope, folder) in other_folders(machine) {
        if !machine.files.is_dir(&folder) || !seen.insert(machine.real_path(&folder)) {
            continue;
        }
        let right = match (scope, reader.target.host().project_folders.first()) {
            (InstallScope::Project, Some(in_project)) => machine.project().join(in_project),
            _ => personal.to_owned(),
        };
        let source = InstallSource { scope, origin: machine.show(&folder) };
        let reason = format!("it is in {}, a folder that {} does not read", source.origin, reader.target.title());
        let problem =
            Problem::new(Cause::WrongFolder, reason, format!("move or link it into {}", machine.show(&right)));
        for child in machine.children(&folder) {
            let (file, name) = (child.join(SKILL_FILE), paths::name_of(&child));
            if machine.files.is_file(&file) && !names.contains(name) && seen.insert(machine.real_path(&file)) {
                let mut skill = reader.file(&file, name, &source, None);
                skill.hide(problem.clone());
                skills.push(skill);
            }
        }
    }
}

fn other_folders(machine: &Machine) -> BTreeSet<(InstallScope, PathBuf)> {
    let of_hosts = Target::ALL.iter().flat_map(|target| target.host().project_folders);
    let in_home = Target::ALL.iter().flat_map(|target| target.host().home_folders);
    let names: BTreeSet<&str> = of_hosts.chain(in_home).chain(&LIKELY_MISTAKES).copied().collect();
    let project = machine.folders_up_to(machine.project());
    let mut folders = BTreeSet::new();
    for name in names {
        folders.insert((InstallScope::Personal, machine.home.join(name)));
        folders.extend(project.iter().map(|folder| (InstallScope::Project, folder.join(name))));
        // A host stops at the top of the repository, which surprises people who keep skills above several projects.
        if name.starts_with('.') {
            let above = machine.start.ancestors().take_while(|folder| !machine.home.starts_with(folder));
            folders.extend(above.map(|folder| (InstallScope::Project, folder.join(name))));
        }
    }
    folders
}
