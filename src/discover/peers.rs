//! Makes a run on some skills find in them what a run on their whole repository finds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::{Found, Kind, Root, discover};
use crate::config::Configs;
use crate::paths;

impl Found {
    /// Adds the other skills of each root's set, and gives each root the place that the wider search shows.
    /// `named` are the absolute paths that were searched already.
    pub fn add_peers(&mut self, named: &[PathBuf], configs: &mut Configs) {
        let named: HashSet<&Path> = named.iter().map(PathBuf::as_path).collect();
        let folders = self.roots.iter().filter(|root| root.kind == Kind::Folder);
        let projects: BTreeSet<&Path> = folders
            .filter_map(|root| paths::repository_root(root.path()).or(root.location.set.folder.as_deref()))
            .filter(|project| !project.ancestors().any(|above| named.contains(above)))
            .collect();
        // What is wrong elsewhere in the project, such as a broken config, is not this run's failure.
        let wider = projects.into_iter().filter_map(|project| discover(&[project.to_owned()], configs).ok());
        let mut others: BTreeMap<PathBuf, Root> =
            wider.flat_map(|found| found.roots).map(|root| (root.file.clone(), root)).collect();
        let mut sets = BTreeSet::new();
        for root in &mut self.roots {
            if let Some(same) = others.remove(&root.file) {
                sets.insert(same.location.set.clone());
                root.location = same.location;
            }
        }
        self.peers = others.into_values().filter(|other| sets.contains(&other.location.set)).collect();
    }
}
