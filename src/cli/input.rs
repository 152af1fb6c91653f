//! The arguments that say which skills a command is for.

use std::path::PathBuf;

use anyhow::Result;

use super::print;
use crate::config::{Configs, Flags, Lookup};
use crate::discover::{self, Found, Root};
use crate::skill::Skill;
use crate::text::safe::safe;
use crate::text::words;
use crate::{parallel, paths, rules};

#[derive(clap::Args)]
pub struct Input {
    /// Repositories, skill folders, files inside skills, or .zip and .skill archives [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use this config file, not the nearest skillcheck.toml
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

    pub fn configs(&self, flags: Flags) -> Result<Configs> {
        let lookup = match &self.config {
            Some(file) => Lookup::File(file.clone()),
            None if self.isolated => Lookup::Isolated,
            None => Lookup::Nearest,
        };
        Configs::new(&lookup, flags, rules::names())
    }

    pub fn find(&self, flags: Flags) -> Result<Found> {
        self.find_with(&mut self.configs(flags)?)
    }

    pub fn find_with(&self, configs: &mut Configs) -> Result<Found> {
        let found = discover::discover(&self.paths(), configs)?;
        if !found.skipped.is_empty() {
            let files = words::list(found.skipped.iter().map(|file| paths::display(file)));
            print::note(&safe!("Passed over {}: excluded, or not part of a skill.", files));
        }
        Ok(found)
    }
}

/// What `job` makes of each skill, and a failure for each skill that met a bug of ours.
pub fn each_skill<T: Send>(roots: &[Root], job: impl Fn(&Skill) -> T + Sync) -> (Vec<T>, Vec<String>) {
    let (mut results, mut failures) = (Vec::new(), Vec::new());
    for (root, result) in roots.iter().zip(parallel::map(roots, |root| job(&Skill::load(root)))) {
        match result {
            Ok(result) => results.push(result),
            Err(bug) => failures.push(format!("{}: {bug}", paths::display(root.path()))),
        }
    }
    (results, failures)
}
