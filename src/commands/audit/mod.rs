//! Examines a stranger's folder or archive.
//!
//! It does its own search, because discovery obeys config and ignore files, which the stranger wrote.

mod examine;
mod folders;
pub mod report;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::config::{Configs, Flags, Lookup};
use crate::engine::diagnostic::{self, Diagnostic};
use crate::fs::{FileSource, zip};
use crate::inspect::capabilities::{Capability, plugin_folder_of};
use crate::package::discover;
use crate::package::{SKILL_FILE, plugin};
use crate::{limits, parallel, paths, rules};
use folders::FolderSearch;

#[derive(Default)]
pub struct Audit {
    pub parts: Vec<Part>,
    /// The findings of the safety rules, which nothing has suppressed.
    pub diagnostics: Vec<Diagnostic>,
    pub not_examined: Vec<Skipped>,
    pub failures: Vec<String>,
}

/// A folder, with the files that are in no other part inside it.
pub struct Part {
    pub folder: PathBuf,
    pub name: String,
    pub role: PartKind,
    /// Whether it is a skill whose skill file could not be read.
    pub is_unread: bool,
    pub capabilities: Vec<Capability>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PartKind {
    Plugin,
    Skill,
    /// The files that belong to no skill and no plugin.
    OtherFiles,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub why: String,
    pub path: PathBuf,
}

impl Skipped {
    fn new(path: &Path, why: impl ToString) -> Self {
        Self { why: why.to_string(), path: path.to_owned() }
    }
}

impl Audit {
    /// A path that cannot be audited is among the failures, and does not stop the others.
    pub fn new(files: &Arc<dyn FileSource>, named: &[PathBuf]) -> Self {
        let mut audit = Self::default();
        for path in named.iter().map(|path| paths::absolute(path)) {
            if let Err(error) = audit.add(files, &path) {
                audit.failures.push(format!("{error:#}"));
            }
        }
        audit.parts.sort_by(|a, b| (a.role, &a.folder).cmp(&(b.role, &b.folder)));
        diagnostic::sort(&mut audit.diagnostics);
        audit.not_examined.sort();
        audit.not_examined.dedup();
        audit
    }

    fn add(&mut self, files: &Arc<dyn FileSource>, path: &Path) -> Result<()> {
        let cannot_read = || format!("cannot read {}", paths::display(path));
        files.kind(path).with_context(cannot_read)?;

        if files.is_dir(path) {
            self.add_folder(files, path)
        } else if discover::is_archive(&**files, path) {
            let unpacked = files.read(path, limits::SKILL_BYTES).and_then(|bytes| zip::unpack(&bytes));
            let unpacked = unpacked.with_context(cannot_read)?;
            self.add_other_entries(path, &unpacked.other_entries);
            self.add_folder(&(Arc::new(unpacked.files.moved_into(path)) as Arc<dyn FileSource>), path)
        } else if let Some(folder) = plugin_folder_of(path).or(path.parent().filter(|_| folders::is_skill_file(path))) {
            self.add_folder(files, folder)
        } else {
            bail!("cannot audit {}: name a folder, a {SKILL_FILE}, or a .zip or .skill archive", paths::display(path))
        }
    }

    fn add_folder(&mut self, files: &Arc<dyn FileSource>, top: &Path) -> Result<()> {
        let mut listing = FolderSearch::new(&**files, top);
        self.not_examined.append(&mut listing.skipped);
        self.failures.append(&mut listing.failures);
        if listing.folders.iter().all(|folder| folder.role == PartKind::OtherFiles) {
            bail!("no skill in {}: it contains no {SKILL_FILE} and no plugin", paths::display(top));
        }
        listing.leave_out_application(&**files, top);
        self.not_examined.append(&mut listing.skipped);
        let is_plugin = |folder: &&Path| files.exists(&folder.join(plugin::PLUGIN_PATH));
        let around = top.ancestors().skip(1).find(is_plugin);
        self.not_examined.extend(around.map(|folder| Skipped::new(folder, "the plugin around it")));

        let config =
            Configs::new(files.clone(), &Lookup::Isolated, Flags::default(), rules::for_config())?.for_folder(top)?;
        let results = parallel::map(&listing.folders, |folder| examine::examine(files, top, folder, &config));
        for (folder, result) in listing.folders.iter().zip(results) {
            match result {
                Ok(examined) => {
                    let is_listed = examined.part.role == PartKind::Skill || !examined.part.capabilities.is_empty();
                    self.parts.extend(is_listed.then_some(examined.part));
                    self.diagnostics.extend(examined.diagnostics);
                    self.not_examined.extend(examined.skipped);
                }
                Err(bug) => self.failures.push(format!("{}: {bug}", paths::display(&folder.path))),
            }
        }
        Ok(())
    }

    fn add_other_entries(&mut self, archive: &Path, entries: &zip::OtherEntries) {
        for (names, why) in [
            (&entries.unsafe_names, "would unpack outside the archive's folder"),
            (&entries.repeated_names, "another entry has the same name"),
            (&entries.symlinks, "symlink in an archive"),
        ] {
            let path = |name: &str| archive.join(name.trim_start_matches(['/', '\\']));
            self.not_examined.extend(names.iter().map(|name| Skipped::new(&path(name), why)));
        }
        if entries.has_macos_folder {
            self.not_examined.push(Skipped::new(&archive.join("__MACOSX"), "macOS metadata"));
        }
    }
}
