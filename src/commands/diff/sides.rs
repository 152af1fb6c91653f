//! Finds the skills before and after the change.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::base::DiffInput;
use super::settings;
use crate::engine::{Checker, Options};
use crate::fs::FileTree;
use crate::package::SKILL_FILE;
use crate::package::discover::{Found, Root};
use crate::package::skill::Skill;
use crate::paths;

pub struct Side {
    pub tree: FileTree,
    pub found: Found,
}

impl Side {
    fn new(tree: FileTree, path: &Path, options: &Options) -> Result<Self> {
        let found = Checker::new(tree.clone(), options.clone())?.discover_existing(&[path.to_owned()])?;
        Ok(Self { tree, found })
    }

    pub fn root(&self, path: &Path) -> Option<&Root> {
        let roots = &self.found.roots;
        roots.get(roots.binary_search_by(|root| root.path().as_os_str().cmp(path.as_os_str())).ok()?)
    }

    pub fn load(&self, root: &Root) -> Skill {
        Skill::load(&self.tree, root)
    }
}

pub struct Sides {
    pub old: Side,
    pub new: Side,
    /// The new files with the old configs and ignore files, if those changed. It shows what the change would hide.
    pub unhidden: Option<Side>,
}

impl Sides {
    pub fn new(input: &DiffInput, options: &Options) -> Result<Self> {
        let DiffInput { difference, path, .. } = input;
        let side = |tree| Side::new(tree, path, options);
        let is_config = |file: &Path| settings::is_config(file, options);
        let old = || {
            // A change may repair a config, or add the one that `--config` names.
            side(difference.undo(|_| true)).or_else(|_| side(difference.undo(|file| !is_config(file))))
        };
        let (old, new) = rayon::join(old, || side(difference.current().clone()));
        let (new, old) = (new?, old.context("before the change")?);
        if !old.tree.exists(path) {
            new.tree.kind(path).with_context(|| format!("cannot read {}", paths::display(path)))?;
        }
        let can_hide = |file: &Path| is_config(file) || settings::is_ignore_file(file);
        let mut unhidden = None;
        if difference.paths().any(can_hide) {
            let without_config = |_| side(difference.undo(settings::is_ignore_file));
            unhidden = Some(side(difference.undo(can_hide)).or_else(without_config)?);
        }
        let is_empty = |side: &Side| side.found.roots.is_empty() && side.found.manifests.is_empty();
        if is_empty(&old) && is_empty(&new) && unhidden.as_ref().is_none_or(is_empty) {
            bail!(
                "no skill in {}, before or after: it contains no {SKILL_FILE}, or only ignored and excluded ones",
                paths::display(path)
            );
        }
        Ok(Self { old, new, unhidden })
    }

    /// The skills after the change, each with the side that finds it.
    pub fn new_roots(&self) -> Vec<(&Side, &Root)> {
        let mut roots: Vec<_> = self.new.found.roots.iter().map(|root| (&self.new, root)).collect();
        if let Some(side) = &self.unhidden {
            let hidden = side.found.roots.iter().filter(|root| self.new.root(root.path()).is_none());
            roots.extend(hidden.map(|root| (side, root)));
        }
        roots
    }
}
