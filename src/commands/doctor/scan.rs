//! Finds the files in a skills folder that are meant as skills, whether or not a host would load them.

use std::path::{Path, PathBuf};

use super::machine::Machine;
use crate::hosts::condition::Layout;
use crate::package::SKILL_FILE;
use crate::package::discover::{self, RootKind};
use crate::paths;

const MAX_DEPTH: usize = 8;
const MAX_FOLDERS: usize = 20_000;
const SKIPPED: [&str; 5] = [".git", ".system", ".venv", "__pycache__", "node_modules"];

pub struct Candidate {
    pub file: PathBuf,
    /// The name of its folder, or of the file if it has no folder of its own.
    pub name: String,
    pub kind: CandidateKind,
    /// What is unusual about where it is.
    pub layouts: Vec<Layout>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CandidateKind {
    InFolder,
    /// A file such as `skills/pdf.md`.
    LooseFile,
    Archive,
    BrokenLink,
}

pub fn candidates(machine: &Machine, root: &Path) -> Vec<Candidate> {
    let mut scan = Scan { machine, found: Vec::new(), parents: Vec::new(), folders_left: MAX_FOLDERS };
    scan.visit(root, &[], false);
    scan.found
}

struct Scan<'a> {
    machine: &'a Machine<'a>,
    found: Vec<Candidate>,
    /// The real paths of the folders that are being visited, to stop at a symlink that leads back.
    parents: Vec<PathBuf>,
    folders_left: usize,
}

impl Scan<'_> {
    fn visit(&mut self, folder: &Path, inherited: &[Layout], is_in_skill: bool) {
        let (files, depth, real_path) = (self.machine.files, self.parents.len(), self.machine.real_path(folder));
        // The limit never hides a skill that is directly in the skills folder.
        if depth > MAX_DEPTH || (depth > 1 && self.folders_left == 0) || self.parents.contains(&real_path) {
            return;
        }
        self.folders_left = self.folders_left.saturating_sub(1);
        let (folders, others): (Vec<_>, Vec<_>) =
            self.machine.children(folder).into_iter().partition(|child| files.is_dir(child));
        let mut layouts = inherited.to_vec();
        match depth {
            0 => layouts.push(Layout::NoOwnFolder),
            1 => {}
            _ if is_in_skill => layouts.push(Layout::InAnotherSkill { depth }),
            _ => layouts.push(Layout::InCategory { depth }),
        }
        let count_before = self.found.len();
        // An unreadable folder lists nothing, but its SKILL.md can still be reported.
        let is_unreadable = depth == 1 && folders.is_empty() && others.is_empty() && files.list(folder, 1).is_err();
        let is_skill = is_unreadable || others.iter().any(|file| paths::name_of(file) == SKILL_FILE);
        if is_skill {
            let file = folder.join(SKILL_FILE);
            let linked = files.is_symlink(&file).then_some(Layout::LinkedFile);
            self.add(&file, paths::name_of(folder), CandidateKind::InFolder, layouts.iter().copied().chain(linked));
        }
        self.parents.push(real_path);
        for child in folders.iter().filter(|child| !SKIPPED.contains(&paths::name_of(child))) {
            let mut inherited = inherited.to_vec();
            if paths::name_of(child).starts_with('.') {
                inherited.push(Layout::DotFolder);
            }
            if files.is_symlink(child) {
                inherited.push(Layout::LinkedFolder);
            }
            self.visit(child, &inherited, is_in_skill || (is_skill && depth > 0));
        }
        self.parents.pop();
        if depth == 0 {
            others.iter().for_each(|file| self.add_loose(folder, file));
        } else if !is_in_skill && self.found.len() == count_before {
            self.add_misnamed(folder, &others, layouts);
        }
    }

    fn add_misnamed(&mut self, folder: &Path, files: &[PathBuf], mut layouts: Vec<Layout>) {
        let names: Vec<&str> = files.iter().map(|file| paths::name_of(file)).collect();
        // `lint` is silent about a name such as SKILL.md.off, which is no mistake.
        let switched_off = || names.iter().copied().find(|name| name.to_lowercase().starts_with("skill.md."));
        let Some(name) = discover::misnamed_skill_file(self.machine.files, folder, &names).or_else(switched_off) else {
            return;
        };
        layouts.push(if name.eq_ignore_ascii_case(SKILL_FILE) { Layout::FileNameCase } else { Layout::FileName });
        self.add(&folder.join(name), paths::name_of(folder), CandidateKind::InFolder, layouts);
    }

    fn add_loose(&mut self, folder: &Path, file: &Path) {
        let (name, stem) = (paths::name_of(file), file.with_extension(""));
        match discover::loose_skill(self.machine.files, folder, name) {
            _ if !self.machine.files.exists(file) => self.add(file, name, CandidateKind::BrokenLink, []),
            Some(RootKind::Archive) => self.add(file, paths::name_of(&stem), CandidateKind::Archive, []),
            Some(_) if name != SKILL_FILE => self.add(file, paths::name_of(&stem), CandidateKind::LooseFile, []),
            _ => {}
        }
    }

    fn add(&mut self, file: &Path, name: &str, kind: CandidateKind, layouts: impl IntoIterator<Item = Layout>) {
        let layouts = layouts.into_iter().collect();
        self.found.push(Candidate { file: file.to_owned(), name: name.to_owned(), kind, layouts });
    }
}
