//! The open files, and what the linter says of the skills that they belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::Result;
use gen_lsp_types::Uri;

use super::document::Document;
use super::uri;
use crate::config::{Configs, Flags, Lookup};
use crate::discover::{self, Found, InstallLocation, Root, SKILL_FILE};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{self, Peer, baseline};
use crate::skill::{Overlay, Skill};
use crate::watch::Interest;
use crate::{paths, report, rules};

#[derive(Default)]
pub struct Workspace {
    pub documents: BTreeMap<PathBuf, Document>,
    /// By the file that shows them.
    pub findings: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// What stands in the way of a check, such as a broken config.
    pub failures: BTreeSet<String>,
    found: Found,
    /// What only a search of the whole project shows, kept from the last survey.
    places: BTreeMap<PathBuf, InstallLocation>,
    peers: Vec<Peer>,
}

impl Workspace {
    /// Looks again at the projects around the open skills, and says what to watch.
    pub fn survey(&mut self) -> Result<Interest> {
        let mut configs = configs()?;
        self.find_skills(&mut configs);
        self.found.add_peers(&[], &mut configs);
        self.places = self.found.roots.iter().map(|root| (root.file.clone(), root.location.clone())).collect();
        self.peers = engine::read_peers(&self.found);

        let mut interest = Interest::default();
        for root in &self.found.roots {
            interest.add_skill(root);
            interest.add(root.location.set.folder.clone());
            interest.add(configs.baseline(root.path()));
        }
        interest.add(self.found.peers.iter().map(|peer| peer.path().to_owned()));
        interest.add(self.documents.keys().filter_map(|file| Some(file.parent()?.to_owned())));
        Ok(interest)
    }

    fn find_skills(&mut self, configs: &mut Configs) {
        (self.found, self.failures) = Default::default();
        for file in self.documents.keys() {
            let is_unsaved = paths::name_of(file) == SKILL_FILE && file.symlink_metadata().is_err();
            match if is_unsaved {
                discover::unsaved(file, configs)
            } else {
                discover::owners(slice::from_ref(file), configs)
            } {
                Ok(found) => self.found.roots.extend(found.roots),
                Err(error) => drop(self.failures.insert(format!("{error:#}"))),
            }
        }
        self.found.roots.sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        self.found.roots.dedup_by(|a, b| a.path() == b.path());
    }

    /// Checks every open skill, reading it and its config afresh.
    pub fn check(&mut self) -> Result<()> {
        let mut configs = configs()?;
        self.find_skills(&mut configs);
        for root in &mut self.found.roots {
            root.location = self.places.get(&root.file).unwrap_or(&root.location).clone();
        }
        let mut report = engine::run_beside(&self.found, &self.overlay(), &self.peers);
        baseline::leave_out_known(&mut report, &self.found, &mut configs);
        self.findings.clear();
        for diagnostic in report::shown(&report.diagnostics) {
            // An editor has no place for a finding about a folder.
            let is_file = self.documents.contains_key(&diagnostic.file) || diagnostic.file.is_file();
            let stand_in = self.root_of(&diagnostic.file).filter(|_| !is_file).map(|root| &root.file);
            let file = stand_in.unwrap_or(&diagnostic.file).clone();
            self.findings.entry(file).or_default().push(diagnostic.clone());
        }
        self.failures.extend(report.failures);
        Ok(())
    }

    /// The skill that `file` is part of, as the editor has it.
    pub fn skill_of(&self, file: &Path) -> Option<Skill> {
        self.root_of(file).map(|root| Skill::load_with(root, &self.overlay()))
    }

    pub fn root_of(&self, file: &Path) -> Option<&Root> {
        self.found.roots.iter().rfind(|root| file.starts_with(root.path()))
    }

    pub fn uri_of(&self, file: &Path) -> Uri {
        self.documents.get(file).map_or_else(|| uri::of(file), |document| document.uri.clone())
    }

    fn overlay(&self) -> Overlay {
        let in_skills = self.documents.iter().filter(|(file, _)| self.root_of(file).is_some());
        in_skills.map(|(file, document)| (file.clone(), document.bytes(file))).collect()
    }
}

fn configs() -> Result<Configs> {
    Configs::new(&Lookup::Nearest, Flags::default(), rules::names())
}
