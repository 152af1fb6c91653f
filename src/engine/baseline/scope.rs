//! What a run checked. An entry can be stale only if the run checked its file and rule.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::config::{Config, Configs};
use crate::fs::FileSource;
use crate::hosts::Targets;
use crate::package::SKILL_FILE;
use crate::package::discover::{Found, Root};
use crate::rules::{self, Check};

pub struct CheckedScope<'a> {
    pub target_flag: Option<Targets>,
    source: &'a dyn FileSource,
    searched: HashSet<&'a Path>,
    skills: HashMap<&'a Path, &'a Root>,
    manifests: HashSet<&'a Path>,
    configs: &'a mut Configs,
}

impl<'a> CheckedScope<'a> {
    pub fn new(
        source: &'a dyn FileSource,
        found: &'a Found,
        target_flag: Option<Targets>,
        configs: &'a mut Configs,
    ) -> Self {
        Self {
            target_flag,
            source,
            searched: found.searched.iter().map(PathBuf::as_path).collect(),
            skills: found.roots.iter().map(|root| (root.path(), root)).collect(),
            manifests: found.manifests.iter().map(|(file, _)| file.as_path()).collect(),
            configs,
        }
    }

    /// Whether the run would have reported a finding of this rule in `file`, which may no longer exist.
    pub fn covers(&mut self, file: &Path, rule: &str) -> bool {
        // A rule that no longer exists counts as run everywhere, so its entries become stale.
        let rule = rules::find(rule);
        let runs =
            |config: &Config, file| rule.is_none_or(|rule| config.settings(file).runs(rule.name, rule.is_default));
        let is_skill =
            |folder: &&Path| self.skills.contains_key(folder) || self.source.exists(&folder.join(SKILL_FILE));
        let is_manifest_rule = rule.is_some_and(|rule| matches!(rule.check, Check::Manifest(_)));
        if !is_manifest_rule && let Some(folder) = file.ancestors().find(is_skill) {
            let Some(root) = self.skills.get(folder) else { return false };
            let is_excluded = |file| root.config.exclude.matches(file, false);
            let file = if file == folder { &root.file } else { file };
            return runs(&root.config, file) && (!is_excluded(file) || is_excluded(&root.file));
        }
        // If the file still exists, or an archive that holds it does, the search skipped it.
        let is_gone = || !file.ancestors().any(|path| self.source.is_file(path));
        let is_searched = file.ancestors().any(|above| self.searched.contains(above));
        let was_checked = self.manifests.contains(file) || (is_searched && is_gone());
        was_checked && self.configs.for_folder(file).is_ok_and(|config| runs(&config, file))
    }
}
