//! Finds the config that applies in each folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;

use super::file::Config;
use super::options::ConfigOptions;
use super::settings::{Flags, RuleNames};
use crate::fs::FileSource;
use crate::paths;

pub const FILE_NAME: &str = paths::CONFIG_FILE;

/// Which config file a run uses.
#[derive(Clone, Debug, Default)]
pub enum Lookup {
    /// For each skill, the nearest one at or above its folder.
    #[default]
    Nearest,
    File(PathBuf),
    Isolated,
}

/// The config for each folder. Each file is read once.
pub struct Configs {
    source: Arc<dyn FileSource>,
    flags: Flags,
    rules: Arc<RuleNames>,
    /// Applies where no file is found, or everywhere if the lookup is not `Nearest`.
    fallback: Arc<Config>,
    searches: bool,
    by_folder: HashMap<PathBuf, Arc<Config>>,
}

impl Configs {
    /// `rules` are the names that a config may use.
    pub fn new(source: Arc<dyn FileSource>, lookup: &Lookup, flags: Flags, rules: RuleNames) -> Result<Self> {
        let rules = Arc::new(rules);
        // Always built, so that a mistake in the flags is not reported as one in a file.
        let mut fallback = Config::new(Path::new(""), ConfigOptions::default(), Default::default(), &flags, &rules)?;
        if let Lookup::File(path) = lookup {
            fallback = Config::read(&*source, &paths::absolute(path), &flags, &rules)?;
        }
        let searches = matches!(lookup, Lookup::Nearest);
        Ok(Self { source, flags, rules, fallback: Arc::new(fallback), searches, by_folder: HashMap::default() })
    }

    pub fn for_file(&mut self, file: &Path) -> Result<Arc<Config>> {
        self.for_folder(file.parent().unwrap_or(file))
    }

    pub fn for_folder(&mut self, folder: &Path) -> Result<Arc<Config>> {
        if !self.searches {
            return Ok(self.fallback.clone());
        }
        if let Some(known) = self.by_folder.get(folder) {
            return Ok(known.clone());
        }
        let file = folder.join(FILE_NAME);
        let config = match folder.parent() {
            _ if self.source.has_entry(&file) => {
                Arc::new(Config::read(&*self.source, &file, &self.flags, &self.rules)?)
            }
            Some(parent) => self.for_folder(parent)?,
            None => self.fallback.clone(),
        };
        self.by_folder.insert(folder.to_owned(), config.clone());
        Ok(config)
    }

    /// The file above `config` whose house rules or `strict` do not apply there, because `config` extends no file.
    pub fn dropped_policy(&mut self, config: &Config) -> Option<PathBuf> {
        let above = self.for_folder(config.folder.parent().filter(|_| config.options.extend.is_none())?).ok()?;
        let is_policy = |key: &str| {
            key.starts_with("policy.") || key.starts_with("limits.") || (key == "strict" && above.options.strict)
        };
        above.origins.keys().find(|key| is_policy(key) && !config.origins.contains_key(*key))?;
        let repository = self.source.repository_root(&config.folder);
        repository.is_none_or(|top| above.folder.starts_with(top)).then(|| above.folder.join(FILE_NAME))
    }

    /// The baseline that a config names for `path`. If the nearest config names none, the one above it is used.
    pub fn baseline(&mut self, path: &Path) -> Option<PathBuf> {
        match self.for_folder(path) {
            Ok(config) if Arc::ptr_eq(&config, &self.fallback) => config.baseline(),
            Ok(config) => config.baseline().or_else(|| self.baseline(config.folder.parent()?)),
            Err(_) => self.baseline(path.parent()?),
        }
    }
}
