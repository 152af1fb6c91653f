//! Options as written, to resolved settings.

mod file;
mod options;
mod patterns;
mod settings;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;

pub use file::{Config, SharedFiles, parse_targets, unknown_rule};
use options::Options;
pub use settings::{Flags, Settings};

use crate::paths;

pub const FILE_NAME: &str = "skillcheck.toml";

#[cfg(test)]
pub fn json_schema() -> schemars::Schema {
    schemars::schema_for!(Options)
}

/// Which config file a run uses.
#[derive(Clone, Debug, Default)]
pub enum Lookup {
    /// For each skill, the nearest one at or above its folder.
    #[default]
    Nearest,
    File(PathBuf),
    Isolated,
}

/// The config for each folder; every file is read once.
pub struct Configs {
    flags: Flags,
    rules: Vec<&'static str>,
    /// What holds where no file is found, or everywhere if none is looked for.
    fallback: Arc<Config>,
    searches: bool,
    by_folder: HashMap<OsString, Arc<Config>>,
}

impl Configs {
    /// `rules` are the names that a config may use.
    pub fn new(lookup: &Lookup, flags: Flags, rules: Vec<&'static str>) -> Result<Self> {
        let mut fallback = Config::new(paths::working_directory(), Options::default(), &flags, &rules)?;
        if let Lookup::File(path) = lookup {
            fallback = Config::read(&paths::absolute(path), &flags, &rules)?;
        }
        let searches = matches!(lookup, Lookup::Nearest);
        Ok(Self { flags, rules, fallback: Arc::new(fallback), searches, by_folder: HashMap::default() })
    }

    pub fn for_folder(&mut self, folder: &Path) -> Result<Arc<Config>> {
        self.for_listed_folder(folder, true)
    }

    /// As [`Configs::for_folder`], for a caller that knows whether the folder `may_have_own` file.
    pub fn for_listed_folder(&mut self, folder: &Path, may_have_own: bool) -> Result<Arc<Config>> {
        if !self.searches {
            return Ok(self.fallback.clone());
        }
        if let Some(known) = self.by_folder.get(folder.as_os_str()) {
            return Ok(known.clone());
        }
        let own = may_have_own.then(|| folder.join(FILE_NAME)).filter(|file| file.symlink_metadata().is_ok());
        let config = match (own, folder.parent()) {
            (Some(file), _) => Arc::new(Config::read(&file, &self.flags, &self.rules)?),
            (None, Some(parent)) => self.for_folder(parent)?,
            (None, None) => self.fallback.clone(),
        };
        self.by_folder.insert(folder.into(), config.clone());
        Ok(config)
    }

    /// The baseline that a config names for `path`. One that names none leaves its skills in the one named above it.
    pub fn baseline(&mut self, path: &Path) -> Option<PathBuf> {
        match self.for_folder(path) {
            Ok(config) if Arc::ptr_eq(&config, &self.fallback) => config.baseline(),
            Ok(config) => config.baseline().or_else(|| self.baseline(config.folder.parent()?)),
            Err(_) => self.baseline(path.parent()?),
        }
    }
}
