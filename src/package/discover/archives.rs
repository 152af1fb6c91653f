//! Finds the skills in a plugin's archive, and the archives in a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::found::Found;
use super::locate::Locations;
use super::named::ARCHIVE_EXTENSIONS;
use super::root::{Root, RootKind};
use super::search::{FollowedLinks, Search};
use crate::config::Config;
use crate::fs::zip;
use crate::fs::zip::OtherEntries;
use crate::fs::{FileKind, FileSource, FileTree, Next};
use crate::hosts::Target;
use crate::limits;
use crate::package::SKILL_FILE;
use crate::package::left_out::LeftOut;
use crate::package::plugin::{CODEX_PATH, PLUGIN_PATH};
use crate::paths;

/// A plugin in an archive. It has nothing around it, and every file in it ships.
#[derive(Debug)]
pub struct PluginArchive {
    /// The entries, below the archive's path.
    pub tree: FileTree,
    /// The plugin's root in `tree`.
    pub folder: PathBuf,
    pub config: Arc<Config>,
    /// The folders of the skills that are checked as skills.
    pub skills: BTreeSet<PathBuf>,
    pub other_entries: OtherEntries,
    /// What `pack` left out beside the skills; `None` for an archive that it is not about to ship.
    pub left_out: Option<Vec<LeftOut>>,
}

impl PluginArchive {
    /// The plugin's root among the entries of a zip: the top, or the one folder there. `None` if the zip is one skill.
    pub(super) fn folder_in(names: &[String]) -> Option<&str> {
        let has = |folder: &str, path: &str| names.contains(&paths::join(folder, path));
        let is_plugin = |folder: &&str| [PLUGIN_PATH, CODEX_PATH].iter().any(|manifest| has(folder, manifest));
        let wrapper = names.first().and_then(|name| name.split('/').next()).filter(|folder| !has(folder, SKILL_FILE));
        [Some(""), wrapper].into_iter().flatten().find(is_plugin)
    }

    /// The skills that the plugin holds. `self.skills` is filled in.
    pub fn search(mut self) -> Result<Found> {
        let mut locations = Locations::new(&*self.tree);
        let mut search = Search::run(&self.tree, &mut locations, &self.folder, None, &mut FollowedLinks::default());
        // A sample plugin inside it is only some of its files.
        search.manifests.clear();
        let mut found = Found::new(search, &mut locations, &mut |_| Ok(self.config.clone()))?;
        found.searched.push(self.folder.clone());
        found.skip_unshipped();
        found.roots.retain(|Root { location, .. }| {
            let is_in_claude_plugin = location.plugin_name.is_some() && location.plugin.as_ref() == Some(&self.folder);
            (is_in_claude_plugin || location.codex_plugin.as_ref() == Some(&self.folder))
                && !location.is_reference_file()
        });
        found.roots.retain(|root| root.kind == RootKind::Folder);
        self.skills = found.roots.iter().map(|root| root.path().to_owned()).collect();
        let archive = Arc::new(self);
        for root in &mut found.roots {
            root.archive = Some(archive.clone());
            // Of the hosts that read this plugin's folder, only Claude Code installs it from a zip.
            if root.location.plugin_name.is_some() {
                root.location.targets = Target::ClaudeCode.into();
            }
        }
        Ok(Found { roots: found.roots, archives: vec![archive], ..Found::default() })
    }
}

/// The archives directly in `folder`, sorted. Empty if there is a skill's source in it or below it, or might be.
pub fn archives_in(source: &dyn FileSource, folder: &Path) -> Vec<PathBuf> {
    let mut archives = Vec::new();
    for (name, _) in source.list(folder, usize::MAX).unwrap_or_default() {
        let path = folder.join(name);
        let name = paths::name_of(&path);
        if !name.starts_with('.') && paths::has_extension(name, &ARCHIVE_EXTENSIONS) && !source.is_dir(&path) {
            archives.push(path);
        }
    }
    if archives.is_empty() || may_have_sources(source, folder) {
        return Vec::new();
    }
    archives.sort();
    archives
}

fn may_have_sources(source: &dyn FileSource, folder: &Path) -> bool {
    let mut found = false;
    source.walk(folder, &mut |entry| {
        let Ok(entry) = entry else {
            found = true;
            return Next::Stop;
        };
        let name = paths::name_of(&entry.path);
        found |=
            name.eq_ignore_ascii_case(SKILL_FILE) || (entry.kind == FileKind::Symlink && source.is_dir(&entry.path));
        match name {
            _ if found => Next::Stop,
            // `pack --as index` writes there.
            ".well-known" => Next::Skip,
            _ => Next::Continue,
        }
    });
    found
}

/// A download may have any name, so without the extension of an archive, the content decides.
pub fn is_archive(source: &dyn FileSource, path: &Path) -> bool {
    let has_entries = || source.read(path, limits::SKILL_BYTES).is_ok_and(|bytes| !zip::names(&bytes).is_empty());
    paths::has_extension(paths::name_of(path), &ARCHIVE_EXTENSIONS) || (source.is_file(path) && has_entries())
}
