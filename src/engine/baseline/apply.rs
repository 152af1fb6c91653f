//! Picks the baseline for each skill, and applies the baselines to a run.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::entries::Baseline;
use super::file;
use crate::config::{Config, Configs};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::report::{BaselineResult, Report};
use crate::fs::FileSource;
use crate::hosts::Targets;
use crate::package::SKILL_FILE;
use crate::package::discover::{Found, Root};
use crate::paths;
use crate::rules::{self, Check};

pub const DEFAULT_FILE: &str = "skillcheck-baseline.json";

#[derive(Clone, Default)]
pub enum BaselineChoice {
    /// The one that each skill's config names, if any.
    #[default]
    Configured,
    File(PathBuf),
    Off,
}

pub struct Baselines {
    choice: BaselineChoice,
    writes: bool,
    target_flag: Option<Targets>,
}

impl Baselines {
    pub fn new(choice: BaselineChoice, writes: bool, target_flag: Option<Targets>) -> Self {
        Self { choice, writes, target_flag }
    }

    pub fn files(&self, configs: &mut Configs, found: &Found) -> BTreeSet<PathBuf> {
        let mut files: BTreeSet<_> = found.searched.iter().filter_map(|path| self.named_for(configs, path)).collect();
        files.extend(found.roots.iter().filter_map(|root| self.file_for(configs, root.path())));
        files
    }

    /// The baseline that a flag or a config names for `path`.
    fn named_for(&self, configs: &mut Configs, path: &Path) -> Option<PathBuf> {
        match &self.choice {
            BaselineChoice::Configured => configs.baseline(path),
            BaselineChoice::File(file) => Some(paths::absolute(file)),
            BaselineChoice::Off => None,
        }
    }

    fn file_for(&self, configs: &mut Configs, path: &Path) -> Option<PathBuf> {
        match self.named_for(configs, path) {
            None if self.writes => Some(paths::absolute(DEFAULT_FILE.as_ref())),
            file => file,
        }
    }

    /// Writes the baselines if that was asked for, and removes the findings that they hold from `report`.
    pub fn apply(&self, source: &dyn FileSource, configs: &mut Configs, found: &Found, report: &mut Report) {
        let mut by_file: BTreeMap<PathBuf, Vec<Diagnostic>> =
            self.files(configs, found).into_iter().map(|file| (file, Vec::new())).collect();
        for diagnostic in mem::take(&mut report.diagnostics) {
            match self.file_for(configs, diagnostic.skill.as_ref().unwrap_or(&diagnostic.file)) {
                Some(file) => by_file.entry(file).or_default().push(diagnostic),
                None => report.diagnostics.push(diagnostic),
            }
        }
        if by_file.is_empty() {
            return;
        }
        // A run that failed has not seen every finding, so it records none and reports no entry as stale.
        let is_complete = report.failures.is_empty();
        let records = self.writes && is_complete;
        let wrote_unnamed = records && found.roots.iter().any(|root| self.named_for(configs, root.path()).is_none());
        let mut result = BaselineResult { wrote_unnamed, ..BaselineResult::default() };
        let mut scope = CheckedScope::new(source, found, self.target_flag, configs);
        for (path, mut diagnostics) in by_file {
            let mut load = || -> Result<Baseline> {
                let mut baseline =
                    if self.writes { file::read_or_start(source, &path) } else { file::read(source, &path) }?;
                if records {
                    baseline.record(&diagnostics, &mut scope);
                    file::write(&baseline)?;
                    result.written.push((path.clone(), diagnostics.len()));
                    result.written_secrets +=
                        diagnostics.iter().filter(|it| it.rule.name == rules::EXPOSED_SECRET.name).count();
                }
                Ok(baseline)
            };
            match load() {
                Ok(baseline) => baseline.filter(&mut diagnostics, &mut scope, &mut result),
                Err(error) => result.errors.push(format!("{error:#}")),
            }
            report.diagnostics.extend(diagnostics);
        }
        if !is_complete {
            result.stale.clear();
        }
        report.sort();
        report.baseline = Some(result);
    }
}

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
            manifests: found.manifests.iter().map(|(it, _)| it.file.as_path()).collect(),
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
