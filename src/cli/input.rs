//! The arguments that say which skills a command is for.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::print;
use crate::config::{Flags, Lookup};
use crate::discover::{Found, SkipReason};
use crate::engine::{Checker, Options};
use crate::fs::FileTree;
use crate::paths;
use crate::text::safe::safe;
use crate::text::words;

#[derive(clap::Args)]
pub struct Input {
    /// Repositories, skill folders, files inside skills, or .zip and .skill archives [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use this config file instead of the nearest skillcheck.toml
    #[arg(long, value_name = "FILE", help_heading = "Configuration")]
    config: Option<PathBuf>,
    /// Use no config file
    #[arg(long, conflicts_with = "config", help_heading = "Configuration")]
    isolated: bool,
}

impl Input {
    pub fn paths(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() { vec![".".into()] } else { self.paths.clone() }
    }

    /// The paths as given, with no default.
    pub fn named(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn config_file(&self) -> Option<&PathBuf> {
        self.config.as_ref()
    }

    pub fn lookup(&self) -> Lookup {
        match &self.config {
            Some(file) => Lookup::File(file.clone()),
            None if self.isolated => Lookup::Isolated,
            None => Lookup::Nearest,
        }
    }

    /// The skills at the paths, and the checker that found them.
    pub fn find(&self, flags: Flags) -> Result<(Checker, Found)> {
        let mut checker =
            Checker::new(FileTree::disk(), Options { lookup: self.lookup(), flags, ..Options::default() })?;
        let found = self.find_with(&mut checker)?;
        Ok((checker, found))
    }

    /// Also tells the user which paths were skipped.
    pub fn find_with(&self, checker: &mut Checker) -> Result<Found> {
        let found = checker.discover(&self.paths())?;
        let mut skipped: BTreeMap<SkipReason, Vec<String>> = BTreeMap::new();
        for (path, reason) in &found.skipped {
            skipped.entry(*reason).or_default().push(paths::display(path));
        }
        for (reason, paths) in skipped {
            print::note(&safe!("Skipped {}: {}.", words::list(paths), reason.describe()));
        }
        Ok(found)
    }
}
