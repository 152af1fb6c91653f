//! The open files, and the findings for the skills that they belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::Result;
use gen_lsp_types::Uri;

use super::document::Document;
use super::uri;
use crate::discover::{Found, Root};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{Checker, Options, Peers};
use crate::fs::FileTree;
use crate::report;
use crate::skill::Skill;
use crate::watch::WatchList;

#[derive(Default)]
pub struct Workspace {
    pub documents: BTreeMap<PathBuf, Document>,
    /// By the file that shows them.
    pub findings: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// What prevents a check, such as a broken config.
    pub failures: BTreeSet<String>,
    found: Found,
    /// Kept from the last rescan, because searching whole projects is too slow for each edit.
    peers: Peers,
}

impl Workspace {
    /// Searches the projects around the open skills again, and returns what to watch.
    pub fn rescan(&mut self) -> Result<WatchList> {
        let mut checker = self.find_skills()?;
        self.peers = checker.find_peers(&mut self.found);
        let mut watched = WatchList::default();
        for root in &self.found.roots {
            watched.add_skill(checker.tree(), root);
            watched.add(root.location.set.folder.clone());
        }
        watched.add(checker.baseline_files(&self.found));
        watched.add(self.peers.roots().map(|peer| peer.path().to_owned()));
        watched.add(self.documents.keys().filter_map(|file| Some(file.parent()?.to_owned())));
        Ok(watched)
    }

    /// Checks every open skill. Its files and its config are read again.
    pub fn check(&mut self) -> Result<()> {
        let mut checker = self.find_skills()?;
        self.peers.update_locations(&mut self.found.roots);
        let report = checker.check(&self.found, &self.peers);
        self.findings.clear();
        for diagnostic in report::within_limit(&report.diagnostics) {
            // An editor cannot show a finding about a folder, so it goes on the skill file.
            let file = match self.root_of(&diagnostic.file) {
                Some(root) if !checker.tree().is_file(&diagnostic.file) => &root.file,
                _ => &diagnostic.file,
            };
            self.findings.entry(file.clone()).or_default().push(diagnostic.clone());
        }
        self.failures.extend(report.failures.iter().chain(report.baseline_errors()).cloned());
        Ok(())
    }

    /// The skill that `file` is part of, as the editor has it.
    pub fn skill_of(&self, file: &Path) -> Option<Skill> {
        self.root_of(file).map(|root| Skill::load(&self.tree(), root))
    }

    pub fn root_of(&self, file: &Path) -> Option<&Root> {
        self.found.roots.iter().rfind(|root| file.starts_with(root.path()))
    }

    pub fn uri_of(&self, file: &Path) -> Uri {
        self.documents.get(file).map_or_else(|| uri::from_path(file), |document| document.uri.clone())
    }

    /// The disk, with the editor's buffers on top.
    pub fn tree(&self) -> FileTree {
        let disk = FileTree::disk();
        disk.with_changes(
            self.documents.iter().map(|(file, document)| (file.clone(), document.bytes(&*disk, file))).collect(),
        )
    }

    /// Finds the skills of the open files, and returns the checker that found them.
    fn find_skills(&mut self) -> Result<Checker> {
        let mut checker = Checker::new(self.tree(), Options::default())?;
        self.found = Found::default();
        self.failures.clear();
        // One file at a time, so that a broken config affects only the files below it.
        for file in self.documents.keys() {
            match checker.discover_owners(slice::from_ref(file)) {
                Ok(found) => self.found.roots.extend(found.roots),
                Err(error) => {
                    self.failures.insert(format!("{error:#}"));
                }
            }
        }
        self.found.roots.sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        self.found.roots.dedup_by(|a, b| a.path() == b.path());
        Ok(checker)
    }
}
