//! Options as written, to resolved settings.

mod file;
mod options;
mod patterns;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;

pub use file::{Config, SharedFiles, parse_targets, unknown_rule};
use options::Options;
pub use settings::{Flags, Settings};

use crate::base::paths;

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
    by_folder: HashMap<PathBuf, Arc<Config>>,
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
        if !self.searches {
            return Ok(self.fallback.clone());
        }
        if let Some(known) = self.by_folder.get(folder) {
            return Ok(known.clone());
        }
        let file = folder.join(FILE_NAME);
        let config = match folder.parent() {
            _ if file.symlink_metadata().is_ok() => Arc::new(Config::read(&file, &self.flags, &self.rules)?),
            Some(parent) => self.for_folder(parent)?,
            None => self.fallback.clone(),
        };
        self.by_folder.insert(folder.to_owned(), config.clone());
        Ok(config)
    }
}
