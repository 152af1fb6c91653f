//! Searches a folder tree for skill files and plugin manifests.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{io, mem};

use foldhash::HashMap;

use super::link_text;
use super::locate::Locations;
use super::location::is_host_folder;
use super::root::RootKind;
use super::skill_files::{is_candidate, is_skills_folder, skill_files};
use crate::config::Config;
use crate::fs::{FileKind, FileTree, Next, ReadError};
use crate::hosts::Targets;
use crate::package::SKILL_FILE;
use crate::package::plugin::ManifestFile;
use crate::paths;

/// Searched only if the user names them.
const SKIPPED_FOLDERS: [&str; 3] = [".git", "node_modules", "__MACOSX"];
/// A symlink may lead anywhere on the disk, so the search behind one is short.
const MAX_DEPTH_BEHIND_LINK: usize = 4;
const MAX_LINKS_IN_A_ROW: usize = 3;

/// One path to a skill. Symlinks may give a skill several.
pub struct Hit {
    /// The SKILL.md, or the file that was meant to be one.
    pub file: PathBuf,
    pub kind: RootKind,
    /// `file` with the symlinks of its folders resolved. It is the same for every path to the skill.
    pub real_file: PathBuf,
    pub behind_link: bool,
    /// Whether the user gave the path of this very file.
    pub is_named: bool,
}

/// The folders that a symlink has led to, each with the link's meaning for hosts, and whether skills were there.
pub type FollowedLinks = HashMap<(PathBuf, String, Targets), bool>;

#[derive(Default)]
pub struct Search {
    pub hits: Vec<Hit>,
    pub manifests: Vec<ManifestFile>,
    /// The files that may be a part of a plugin.
    pub parts: Vec<PathBuf>,
    /// Paths that could not be searched, and why.
    pub unreadable: BTreeMap<PathBuf, ReadError>,
    /// Symlinks that lead nowhere, and that may or may not have been skills.
    pub dangling_links: Vec<PathBuf>,
    /// Folders that are too far behind a symlink to be searched.
    pub too_deep: Vec<PathBuf>,
    /// Whether a symlink leads to skills. If an earlier search found them, they are not among these hits.
    pub has_linked_skills: bool,
    /// Symlinks to folders that are still to be followed, each with its target.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Search {
    /// Searches `top`, and skips what `config` excludes.
    pub fn run(
        tree: &FileTree,
        locations: &mut Locations,
        top: &Path,
        config: Option<&Config>,
        followed: &mut FollowedLinks,
    ) -> Self {
        let mut search = Self::default();
        search.walk(tree, top, config, false);
        // What else a checkout lacks may be any library.
        search
            .unreadable
            .retain(|path, error| error.lack.is_none() || may_hold_skill(path) || locations.is_plugin(path));
        search.follow_links(tree, locations, config, followed);
        search
    }

    pub fn follow_links(
        &mut self,
        tree: &FileTree,
        locations: &mut Locations,
        config: Option<&Config>,
        followed: &mut FollowedLinks,
    ) {
        for _ in 0..MAX_LINKS_IN_A_ROW {
            let mut links = mem::take(&mut self.links);
            links.sort();
            for (link, target) in links {
                // A second link to a folder adds nothing, unless it offers the skills to another host.
                let is_special = is_host_folder(&link) || is_skills_folder(&link);
                let name = if is_special { paths::name_of(&link).to_owned() } else { String::new() };
                let has_skills = followed.entry((target, name, locations.locate(&link).targets)).or_insert_with(|| {
                    let before = self.hits.len();
                    self.walk(tree, &link, config, true);
                    self.hits.len() > before
                });
                self.has_linked_skills |= *has_skills;
            }
        }
    }

    pub fn append(&mut self, mut other: Self) {
        self.hits.append(&mut other.hits);
        self.manifests.append(&mut other.manifests);
        self.parts.append(&mut other.parts);
        self.unreadable.append(&mut other.unreadable);
        self.dangling_links.append(&mut other.dangling_links);
        self.too_deep.append(&mut other.too_deep);
    }

    fn walk(&mut self, tree: &FileTree, top: &Path, config: Option<&Config>, behind_link: bool) {
        let mut filter = tree.search_filter(top);
        let real_top = filter.real_top().to_owned();
        let real = |path: &Path| real_top.join(path.strip_prefix(top).unwrap_or(path));
        let is_excluded = |path: &Path, is_folder| config.is_some_and(|config| config.exclude.matches(path, is_folder));
        let mut candidates: BTreeMap<OsString, Vec<String>> = BTreeMap::new();
        tree.walk(top, &mut |entry| {
            let entry = match entry {
                Ok(entry) => entry,
                Err(failure) => {
                    if !behind_link || may_hold_skill(&failure.path) {
                        self.unreadable.insert(failure.path, failure.error.into());
                    }
                    return Next::Continue;
                }
            };
            let (path, name) = (&entry.path, paths::name_of(&entry.path));
            if entry.kind != FileKind::Folder && is_candidate(path) {
                candidates.entry(path.parent().unwrap_or(top).into()).or_default().push(name.to_owned());
            }
            if entry.kind != FileKind::Folder && !behind_link && paths::has_extension(name, &["json", "md"]) {
                match ManifestFile::at(&**tree, path) {
                    Some(manifest) => self.manifests.push(manifest),
                    None if name != SKILL_FILE => self.parts.push(path.clone()),
                    None => {}
                }
            }
            if entry.kind == FileKind::File && is_folder_link_as_text(tree, path) && !is_excluded(path, true) {
                self.unreadable
                    .insert(path.clone(), io::Error::other("it is a symlink that git checked out as text").into());
            }
            if matches!(entry.kind, FileKind::File | FileKind::Other)
                || SKIPPED_FOLDERS.contains(&name)
                || is_excluded(path, true)
                || filter.excludes(path, entry.kind).is_some()
            {
                return Next::Skip;
            }
            if behind_link && entry.depth > MAX_DEPTH_BEHIND_LINK {
                if entry.kind == FileKind::Folder && may_hold_skill(top) {
                    self.too_deep.push(real(path));
                }
                return Next::Skip;
            }
            if entry.kind == FileKind::Symlink {
                self.add_link(tree, path, &real(path));
            }
            Next::Continue
        });
        for (folder, files) in candidates {
            let (folder, names) = (Path::new(&folder), files.iter().map(String::as_str).collect::<Vec<_>>());
            for (name, kind) in skill_files(&**tree, folder, &names) {
                let file = folder.join(name);
                // The skill in the folder that the user named is checked even if git ignores it.
                let is_ignored = folder != top && filter.excludes(&file, FileKind::File).is_some();
                if !is_ignored && !is_excluded(&file, false) {
                    self.hits.push(Hit { real_file: real(&file), file, kind, behind_link, is_named: false });
                }
            }
        }
    }

    pub fn add_link(&mut self, tree: &FileTree, link: &Path, real_link: &Path) {
        match tree.canonicalize(link) {
            // A link to a folder above itself would be a loop.
            Ok(target) if tree.is_dir(&target) && !real_link.starts_with(&target) => {
                self.links.push((link.to_owned(), target));
            }
            Ok(_) => {}
            Err(_) if paths::has_extension(paths::name_of(link), &["md"]) => self.dangling_links.push(link.to_owned()),
            Err(error) if may_hold_skill(link) => {
                let is_dangling = error.kind() == io::ErrorKind::NotFound;
                let error = if is_dangling { io::Error::other("it is a symlink that leads nowhere") } else { error };
                self.unreadable.insert(link.to_owned(), error.into());
            }
            Err(_) => self.dangling_links.push(link.to_owned()),
        }
    }
}

/// Whether a folder at `path` would be a skill, a category of skills, a skills folder or a host's folder.
pub fn may_hold_skill(path: &Path) -> bool {
    is_host_folder(path) || path.ancestors().take(3).any(is_skills_folder)
}

/// Whether `file` stands where a skill's folder or a skills folder should be, and holds only the path to one.
fn is_folder_link_as_text(tree: &FileTree, file: &Path) -> bool {
    let is_folder_target =
        |text: String| link_text::is_link_target(&text, file, Some(&**tree)) && tree.is_dir(&file.with_file_name(text));
    file.extension().is_none()
        && file.ancestors().take(2).any(is_skills_folder)
        && tree.read_text(file, link_text::MAX_BYTES).is_ok_and(is_folder_target)
}
