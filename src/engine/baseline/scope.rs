//! What a run looked at. Only there does it show that a fault is gone.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::config::{Config, Configs};
use crate::discover::{Found, Root, SKILL_FILE};
use crate::rules::{self, Check};
use crate::target::Targets;

pub struct Scope<'a> {
    pub(super) target_flag: Option<Targets>,
    named: HashSet<&'a Path>,
    skills: HashMap<&'a Path, &'a Root>,
    manifests: HashSet<&'a Path>,
    configs: &'a mut Configs,
}

impl<'a> Scope<'a> {
    /// `named` are the absolute paths in which `found` was searched for.
    pub fn new(named: &'a [PathBuf], found: &'a Found, target_flag: Option<Targets>, configs: &'a mut Configs) -> Self {
        Self {
            target_flag,
            named: named.iter().map(PathBuf::as_path).collect(),
            skills: found.roots.iter().map(|root| (root.path(), root)).collect(),
            manifests: found.manifests.iter().map(|(file, _)| file.as_path()).collect(),
            configs,
        }
    }

    /// Whether the run would have reported a fault of this rule in `file`, which may no longer exist.
    pub(super) fn covers(&mut self, file: &Path, rule: &str) -> bool {
        // A rule that no longer exists finds nothing anywhere.
        let rule = rules::find(rule);
        let runs =
            |config: &Config, file| rule.is_none_or(|rule| config.settings(file).runs(rule.name, rule.is_default));
        let is_skill = |folder: &&Path| self.skills.contains_key(folder) || folder.join(SKILL_FILE).exists();
        let is_of_manifest = rule.is_some_and(|rule| matches!(rule.check, Check::Manifest(_)));
        if let Some(folder) = file.ancestors().find(is_skill).filter(|_| !is_of_manifest) {
            return self.skills.get(folder).is_some_and(|root| {
                let is_excluded = |file| root.config.exclude.matches(file, false);
                let file = if file == folder { &root.file } else { file };
                runs(&root.config, file) && (!is_excluded(file) || is_excluded(&root.file))
            });
        }
        // A file that is still there, or an archive around it, was passed over by the search.
        let is_searched = self.manifests.contains(file)
            || (file.ancestors().any(|above| self.named.contains(above)) && !file.ancestors().any(Path::is_file));
        is_searched && self.configs.for_folder(file).is_ok_and(|config| runs(&config, file))
    }
}
