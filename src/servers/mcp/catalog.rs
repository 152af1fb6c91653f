//! The skills that are served. Every tool finds its skill here, and never opens a path that a client wrote.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use crate::config::{ExcludeFlag, Flags, Lookup};
use crate::engine::{Checker, Options};
use crate::fs::FileTree;
use crate::package::SKILL_FILE;
use crate::package::discover::{Root, RootKind};
use crate::package::left_out::Reason;
use crate::package::skill::Skill;
use crate::text::words::{self, quote};
use crate::{parallel, paths};

/// What the command line says to serve.
pub struct ServedPaths {
    pub paths: Vec<PathBuf>,
    pub lookup: Lookup,
    pub exclude: ExcludeFlag,
}

/// The skills as they are on disk at the time of one call.
pub struct Catalog {
    pub checker: Checker,
    /// Sorted by path.
    pub roots: Vec<Root>,
    /// Skills behind a symlink to something that is not served.
    pub refused: Vec<Root>,
    /// Folders and symlinks that may hold a skill, but cannot be read.
    pub unreadable: Vec<PathBuf>,
    served_paths: Vec<PathBuf>,
}

impl ServedPaths {
    pub(super) fn catalog(&self, flags: Flags) -> Result<Catalog> {
        let flags = Flags { exclude: self.exclude.clone(), ..flags };
        let options = Options { lookup: self.lookup.clone(), flags, ..Options::default() };
        let mut checker = Checker::new(FileTree::checkout(&self.paths), options)?;
        let mut found = checker.discover_existing(&self.paths)?;
        // The search keeps a skill that is named, but the flag holds for it too.
        found.roots.retain(|root| !self.exclude.matches(&root.file, false));
        let named: Vec<PathBuf> = self.paths.iter().map(|path| paths::absolute(path)).collect();
        // Naming a file inside a skill selects that skill, as in every command.
        let enclosing_skills =
            found.roots.iter().map(Root::path).filter(|skill| named.iter().any(|path| path.starts_with(skill)));
        let served_paths: Vec<PathBuf> = named.iter().cloned().chain(enclosing_skills.map(Path::to_owned)).collect();
        let real_paths: Vec<PathBuf> = served_paths.iter().flat_map(|path| checker.tree().canonicalize(path)).collect();
        let (roots, refused) = found.roots.into_iter().partition(|root| stays_within(&checker, root, &real_paths));
        let unreadable = found.unreadable.into_iter().map(|folder| folder.path).collect();
        Ok(Catalog { checker, roots, refused, unreadable, served_paths })
    }
}

fn stays_within(checker: &Checker, root: &Root, real_paths: &[PathBuf]) -> bool {
    // Only a named archive is opened, and it has no symlinks.
    if root.archive.is_some() {
        return true;
    }
    let tree = checker.tree();
    let (Ok(skill), Ok(file)) = (tree.canonicalize(root.path()), tree.canonicalize(&root.file)) else { return false };
    let is_private = |part: &Path| {
        matches!(Reason::by_name(paths::name_of(part), true), Some(Reason::Environment | Reason::VersionControl))
    };
    let is_served = |path: &Path| {
        real_paths.iter().any(|top| path.strip_prefix(top).is_ok_and(|inside| !inside.ancestors().any(is_private)))
    };
    // A skill file may be a symlink to another skill's, or to a file that this skill ships under its own name.
    let is_allowed_target = || match (root.kind, file.starts_with(&skill)) {
        (RootKind::Archive, _) => true,
        (RootKind::Folder, true) => checker.load(root).files.get(&paths::relative(&file, &skill)).is_some(),
        _ => paths::name_of(&file) == SKILL_FILE,
    };
    is_served(&skill) && is_served(&file) && (!tree.is_symlink(&root.file) || is_allowed_target())
}

impl Catalog {
    /// Runs `job` on each skill, and collects the results that it gives.
    pub fn filter_map<T: Send>(&self, job: impl Fn(Skill) -> Option<T> + Sync) -> Vec<T> {
        parallel::map(&self.roots, |root| job(self.checker.load(root))).into_iter().flatten().flatten().collect()
    }

    /// The skill with this name. If there is none, the skill with this folder name or path.
    pub fn named(&self, name: &str) -> Result<Skill> {
        let is_called = |root: &Root| paths::name_of(root.path()) == name || paths::display(root.path()) == name;
        let mut skills = self.filter_map(|skill| (skill.name() == name || is_called(&skill.root)).then_some(skill));
        if skills.iter().any(|skill| skill.name() == name) {
            skills.retain(|skill| skill.name() == name);
        }
        // Copies for several hosts are one skill.
        skills.dedup_by(|a, b| a.text() == b.text());
        if skills.len() > 1 {
            let paths = words::list(skills.iter().map(|skill| quote(&paths::display(skill.root.path()))));
            bail!("several skills are named {}; give one of {paths} as the name", quote(name));
        }
        match skills.pop() {
            Some(skill) => Ok(skill),
            None if self.refused.iter().any(is_called) => bail!(not_served(name)),
            None => bail!("unknown skill {}; call list_skills to see the names", quote(name)),
        }
    }

    /// The skill that holds a path, or else the skills below it. The path starts at the working directory or a served
    /// folder.
    pub fn at(&self, written: &str) -> Result<Vec<Root>> {
        let bases = [paths::working_directory()].into_iter().chain(self.served_paths.iter().map(PathBuf::as_path));
        let candidates = bases.map(|base| paths::absolute(&base.join(written)));
        for path in candidates.filter(|path| {
            self.served_paths.iter().any(|top| path.starts_with(top)) && self.checker.tree().exists(path)
        }) {
            let contains_path = |root: &&Root| path.starts_with(root.path());
            if self.refused.iter().any(|root| contains_path(&root)) {
                bail!(not_served(written));
            }
            let below = self.roots.iter().filter(|root| root.path().starts_with(&path));
            let roots: Vec<Root> = match self.roots.iter().rfind(contains_path) {
                Some(enclosing) => vec![enclosing.clone()],
                None => below.cloned().collect(),
            };
            if !roots.is_empty() {
                return Ok(roots);
            }
        }
        bail!("no served skill is at {}", quote(written))
    }
}

fn not_served(written: &str) -> anyhow::Error {
    anyhow!("{} is not served: it is behind a symlink to something other than a served skill", quote(written))
}
