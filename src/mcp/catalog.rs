//! The skills that are served. Every tool finds its skill here, and opens no path that a client wrote.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::bad_call::BadCall;
use crate::config::{Configs, Flags};
use crate::discover::{self, Kind, Root, SKILL_FILE};
use crate::skill::Skill;
use crate::skill::files::Reason;
use crate::text::words::{self, quote};
use crate::{parallel, paths};

/// What the command line says to serve.
pub struct Source {
    pub paths: Vec<PathBuf>,
    pub configs: Box<dyn Fn(Flags) -> Result<Configs> + Send + Sync>,
}

/// The skills as they are on disk at one call.
pub struct Catalog {
    /// Sorted by path.
    pub roots: Vec<Root>,
    /// Skills behind a symlink that leads to something not served.
    pub withheld: Vec<Root>,
    pub configs: Configs,
    tops: Vec<PathBuf>,
}

impl Source {
    pub(super) fn catalog(&self, flags: Flags) -> Result<Catalog> {
        let mut configs = (self.configs)(flags)?;
        let existing: Vec<PathBuf> = self.paths.iter().filter(|path| path.exists()).cloned().collect();
        let found = discover::search(&existing, &mut configs, |_| Ok(()))?;
        let mut tops: Vec<PathBuf> = self.paths.iter().map(|path| paths::absolute(path)).collect();
        // A file inside a skill stands for that skill, as it does for every command.
        let holders = found.roots.iter().map(Root::path).filter(|skill| tops.iter().any(|top| top.starts_with(skill)));
        tops.extend(holders.map(Path::to_owned).collect::<Vec<_>>());
        let real_tops: Vec<PathBuf> = tops.iter().flat_map(fs::canonicalize).collect();
        let (roots, withheld) = found.roots.into_iter().partition(|root| stays_within(root, &real_tops));
        Ok(Catalog { roots, withheld, configs, tops })
    }
}

fn stays_within(root: &Root, real_tops: &[PathBuf]) -> bool {
    let (Ok(skill), Ok(file)) = (fs::canonicalize(root.path()), fs::canonicalize(&root.file)) else { return false };
    let is_private = |part: &Path| {
        matches!(Reason::by_name(paths::name_of(part), true), Some(Reason::Environment | Reason::VersionControl))
    };
    let is_served = |path: &Path| {
        real_tops.iter().any(|top| path.strip_prefix(top).is_ok_and(|inside| !inside.ancestors().any(is_private)))
    };
    // A linked skill file may be another skill's, or a file that this one ships under its own name.
    let is_fit_target = || match (root.kind, file.starts_with(&skill)) {
        (Kind::Archive, _) => true,
        (Kind::Folder, true) => Skill::load(root).files.get(&paths::relative(&file, &skill)).is_some(),
        _ => paths::name_of(&file) == SKILL_FILE,
    };
    is_served(&skill) && is_served(&file) && (!root.is_symlink() || is_fit_target())
}

impl Catalog {
    /// What `job` makes of each skill that it can read.
    pub fn each<T: Send>(&self, job: impl Fn(Skill) -> Option<T> + Sync) -> Vec<T> {
        parallel::map(&self.roots, |root| job(Skill::load(root))).into_iter().flatten().flatten().collect()
    }

    /// The skill of this name, or else in a folder of this name or at this path.
    pub fn named(&self, name: &str) -> Result<Skill> {
        let is_called = |root: &Root| paths::name_of(root.path()) == name || paths::display(root.path()) == name;
        let mut skills = self.each(|skill| (skill.name() == name || is_called(&skill.root)).then_some(skill));
        if skills.iter().any(|skill| skill.name() == name) {
            skills.retain(|skill| skill.name() == name);
        }
        // Copies for several hosts are one skill.
        skills.dedup_by(|a, b| a.text() == b.text());
        if skills.len() > 1 {
            let paths = words::list(skills.iter().map(|skill| quote(&paths::display(skill.root.path()))));
            bail!(BadCall(format!("several skills are named {}; give one of {paths} as the name", quote(name))));
        }
        match skills.pop() {
            Some(skill) => Ok(skill),
            None if self.withheld.iter().any(is_called) => bail!(withheld(name)),
            None => bail!(BadCall(format!("unknown skill {}; list_skills has the names", quote(name)))),
        }
    }

    /// The skill that holds a path, or else the skills below it. It starts at the working directory or a served folder.
    pub fn at(&self, written: &str) -> Result<Vec<Root>> {
        let bases = [paths::working_directory()].into_iter().chain(self.tops.iter().map(PathBuf::as_path));
        let ways = bases.map(|base| paths::absolute(&base.join(written)));
        for path in ways.filter(|path| self.tops.iter().any(|top| path.starts_with(top)) && path.exists()) {
            let holds = |root: &&Root| path.starts_with(root.path());
            if self.withheld.iter().any(|root| holds(&root)) {
                bail!(withheld(written));
            }
            let below = self.roots.iter().filter(|root| root.path().starts_with(&path));
            let roots: Vec<Root> = match self.roots.iter().rfind(holds) {
                Some(holder) => vec![holder.clone()],
                None => below.cloned().collect(),
            };
            if !roots.is_empty() {
                return Ok(roots);
            }
        }
        bail!(BadCall(format!("no served skill is at {}", quote(written))))
    }
}

fn withheld(written: &str) -> BadCall {
    BadCall(format!("{} is not served: it is behind a symlink to something other than a served skill", quote(written)))
}
