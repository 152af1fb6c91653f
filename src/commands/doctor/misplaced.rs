//! Skills that a host does not find: those in another host's folder, and files in the wrong place in its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::machine::Machine;
use super::reader::InstalledReader;
use super::scan::{Candidate, CandidateKind};
use super::skill::{Cause, InstallScope, InstallSource, InstalledSkill, Problem};
use crate::hosts::claude_code::names;
use crate::hosts::condition::{Condition, Layout};
use crate::hosts::{Outcome, Target};
use crate::package::SKILL_FILE;
use crate::paths;
use crate::text::words::quote;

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

/// `None` if the host finds the candidate in the skills folder `root`.
pub fn problem(reader: &InstalledReader, root: &Path, candidate: &Candidate, is_in_plugin: bool) -> Option<Problem> {
    let (host, folder) = (reader.target.title(), reader.machine.show(&root.join(&candidate.name)));
    let (cause, reason, help) = match candidate.kind {
        CandidateKind::InFolder => return in_folder(reader, root, candidate, is_in_plugin),
        CandidateKind::LooseFile => (
            Cause::WrongFileName,
            format!("it is a single file, and {host} loads only a folder with a SKILL.md"),
            format!("move it to {folder}/SKILL.md"),
        ),
        CandidateKind::Archive => {
            (Cause::WrongFileName, format!("{host} does not open archives"), format!("unpack it to {folder}"))
        }
        CandidateKind::BrokenLink => (
            Cause::Unreadable,
            "it is a symlink to a folder that does not exist".to_owned(),
            "point the symlink at the skill's folder, or remove it".to_owned(),
        ),
    };
    Some(Problem::new(cause, reason, help))
}

fn in_folder(reader: &InstalledReader, root: &Path, candidate: &Candidate, is_in_plugin: bool) -> Option<Problem> {
    let is_reserved = names::is_reserved_folder(&candidate.name) || names::is_refused(&candidate.name);
    let reserved = (is_reserved && !is_in_plugin).then_some(Layout::ReservedFolder);
    let is_rejected =
        |layout: &Layout| (reader.target.host().effect)(Condition::Layout(*layout)).outcome == Outcome::Rejected;
    let layout = candidate.layouts.iter().copied().chain(reserved).find(is_rejected)?;
    let (host, root) = (reader.target.title(), reader.machine.show(root));
    let move_up = format!("move its folder directly into {root}");
    let (cause, reason, help) = match layout {
        Layout::FileNameCase | Layout::FileName => (
            Cause::WrongFileName,
            format!("its file is named {}, and {host} loads only `SKILL.md`", quote(paths::name_of(&candidate.file))),
            "rename the file to SKILL.md".to_owned(),
        ),
        Layout::NoOwnFolder => {
            (Cause::WrongFolder, "its SKILL.md has no folder of its own".into(), format!("move it to {root}/NAME/"))
        }
        Layout::InCategory { .. } => {
            (Cause::WrongFolder, format!("it is nested too deep in {root} for {host} to find it"), move_up)
        }
        Layout::MetadataFile => return None,
        Layout::InAnotherSkill { .. }
        | Layout::SecondSkillFile
        | Layout::SecondSkillFileInOtherCase
        | Layout::BelowRootSkill => {
            (Cause::WrongFolder, format!("it is inside another skill, where {host} does not look"), move_up)
        }
        Layout::DotFolder => (
            Cause::WrongFolder,
            format!("{host} skips a folder whose name starts with `.`"),
            "rename the folder".to_owned(),
        ),
        Layout::ReservedFolder => (
            Cause::WrongFolder,
            format!("{host} does not allow {} as the name of a skill's folder", quote(&candidate.name)),
            "rename the folder".to_owned(),
        ),
        Layout::LinkedFolder => (
            Cause::WrongFolder,
            format!("its folder is a symlink, which {host} does not follow"),
            "replace the symlink with a copy".to_owned(),
        ),
        Layout::LinkedFile => (
            Cause::WrongFileName,
            format!("its SKILL.md is a symlink, which {host} does not follow"),
            "replace the symlink with a copy, or link the whole folder".to_owned(),
        ),
        Layout::Unreadable => return None,
    };
    Some(Problem::new(cause, reason, help))
}
