//! Works out which skills each path that the user names selects.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use foldhash::HashMap;

use super::archives::PluginArchive;
use super::found::{Found, SkipReason};
use super::locate::Locations;
use super::root::Root;
use super::root::RootKind;
use super::search::may_hold_skill;
use super::search::{FollowedLinks, Hit, Search};
use super::skill_files::{is_candidate, skill_files};
use crate::config::Configs;
use crate::fs::git::Index;
use crate::fs::{FileKind, FileTree, zip};
use crate::package::SKILL_FILE;
use crate::package::plugin::ManifestFile;
use crate::{limits, paths};

pub const ARCHIVE_EXTENSIONS: [&str; 2] = ["zip", "skill"];
const UNSUPPORTED_ARCHIVE_EXTENSIONS: [&str; 20] = [
    "tar", "gz", "tgz", "bz2", "tbz", "tbz2", "xz", "txz", "zst", "tzst", "lz", "lz4", "lzma", "7z", "rar", "cab",
    "zipx", "plugin", "jar", "z",
];

/// One search, over any number of paths.
pub struct Discovery<'a> {
    tree: &'a FileTree,
    configs: &'a mut Configs,
    locations: Locations<'a>,
    search: Search,
    followed_links: FollowedLinks,
    searched: Vec<PathBuf>,

    skipped: Vec<(PathBuf, SkipReason)>,
    archives: Vec<PluginArchive>,
    /// The skill files of each folder above a named file. A hook may name thousands of files in the same folders.
    skill_files: HashMap<PathBuf, Vec<(PathBuf, RootKind)>>,
}

impl<'a> Discovery<'a> {
    pub fn new(tree: &'a FileTree, configs: &'a mut Configs) -> Self {
        let (search, followed_links, searched, skipped, archives, skill_files) = Default::default();
        Self {
            tree,
            configs,
            locations: Locations::new(&**tree),
            search,
            followed_links,
            searched,
            skipped,
            archives,
            skill_files,
        }
    }

    /// Adds the skills in or around a path that the user typed. Returns false for a folder with no skill.
    pub fn add_path(&mut self, written: &Path) -> Result<bool> {
        let path = self.tree.as_stored(&paths::absolute(written));
        self.searched.push(path.clone());
        // A dangling symlink inside a skill is that skill's finding. Anywhere else, it is a missing path.
        let is_folder = match self.tree.kind(&path) {
            Err(_) if self.tree.is_symlink(&path) && self.owner(&path).is_some() => false,
            kind => kind.with_context(|| format!("cannot read {}", written.display()))? == FileKind::Folder,
        };
        if is_folder {
            return self.add_folder(&path);
        }
        let name = paths::name_of(&path);
        // A download may have any name, so the content decides.
        let bytes =
            if paths::has_extension(name, &["md"]) { None } else { self.tree.read(&path, limits::SKILL_BYTES).ok() };
        let (bytes, has_extension) = (bytes.unwrap_or_default(), paths::has_extension(name, &ARCHIVE_EXTENSIONS));
        let entries = zip::names(&bytes);
        if let Some(folder) = PluginArchive::folder_in(&entries)
            && let Ok(unpacked) = zip::unpack(&bytes)
        {
            let (tree, folder) =
                (FileTree::new(unpacked.files.moved_into(&path)), paths::normalize(&path.join(folder)));
            let (config, other_entries) = (self.configs.for_file(&path)?, unpacked.other_entries);
            self.archives.push(PluginArchive {
                tree,
                folder,
                config,
                skills: BTreeSet::new(),
                other_entries,
                left_out: None,
            });
            return Ok(true);
        }
        if has_extension || entries.iter().any(|entry| paths::file_name(entry).eq_ignore_ascii_case(SKILL_FILE)) {
            let (real_file, kind) = (path.clone(), RootKind::Archive);
            self.search.hits.push(Hit { real_file, file: path, kind, behind_link: false, is_named: true });
            return Ok(true);
        }
        let has_owner = self.add_changed_file(&path)?;
        if paths::has_extension(name, &UNSUPPORTED_ARCHIVE_EXTENSIONS) || zip::other_format(&bytes).is_some() {
            if !has_owner && !self.is_excluded(&path)? {
                bail!("cannot read {}: only .zip and .skill archives are read; unpack it first", written.display());
            }
            self.skipped.push((path, SkipReason::UnsupportedArchive));
        } else if !has_owner {
            self.skipped.push((path, SkipReason::NotInSkill));
        }
        Ok(true)
    }

    /// Adds the skill or manifest that the absolute path `file` belongs to. The file need not exist. Returns false if
    /// it belongs to none.
    pub fn add_changed_file(&mut self, file: &Path) -> Result<bool> {
        if self.is_excluded(file)? {
            return Ok(false);
        }
        let manifest = ManifestFile::at(&**self.tree, file).or_else(|| self.locations.part(file));
        let manifest = manifest.filter(|_| self.tree.has_entry(file));
        let is_manifest = manifest.is_some();
        self.search.manifests.extend(manifest);
        match self.owner(file) {
            Some(hit) if !self.is_excluded(&hit.file)? => self.search.hits.push(hit),
            _ => return Ok(is_manifest),
        }
        Ok(true)
    }

    /// Adds the skills that are installed with `roots` in the repository at `top`, and every tracked path to those. It takes
    /// from git's index what a search of the whole repository would find.
    pub fn add_around(&mut self, top: &Path, index: &Index, roots: &[&Root]) -> Result<()> {
        self.searched.push(top.to_owned());
        let sets: BTreeSet<Option<&Path>> = roots.iter().map(|root| root.location.set.folder.as_deref()).collect();
        // Of a plugin at the top, only its skills are searched, and not the project around them.
        let is_spread = sets.iter().any(|set| set.is_none_or(|folder| top.starts_with(folder)));
        for folder in sets.iter().flatten().filter(|folder| !top.starts_with(folder)) {
            self.add_folder(folder)?;
        }
        for root in roots {
            self.add_changed_file(&root.file)?;
        }
        let config = self.configs.for_folder(top)?;
        let mut behind_links = Search::default();
        for entry in index.entries().filter(|it| it.is_symlink() || (is_spread && it.has_name(SKILL_FILE))) {
            let path = top.join(entry.path());
            let leads_to_root = |target: PathBuf| roots.iter().any(|root| root.path().starts_with(&target));
            if path.iter().any(|name| name == "node_modules") || config.exclude.matches(&path, true) {
                continue;
            }
            if entry.has_name(SKILL_FILE) {
                self.add_changed_file(&path)?;
            } else if may_hold_skill(&path) || self.tree.canonicalize(&path).is_ok_and(leads_to_root) {
                behind_links.add_link(self.tree, &path, &path);
            }
        }
        behind_links.follow_links(self.tree, &mut self.locations, Some(&config), &mut self.followed_links);
        self.search.append(behind_links);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Found> {
        for file in std::mem::take(&mut self.search.parts) {
            if let Some(part) = self.locations.part(&file)
                && !self.is_excluded(&file)?
                && self.tree.search_filter(&part.folder).excludes(&file, FileKind::File).is_none()
            {
                self.search.manifests.push(part);
            }
        }
        let mut found = Found::new(self.search, &mut self.locations, &mut |file| self.configs.for_file(file))?;
        found.searched = self.searched;
        found.skipped.extend(self.skipped);
        found.skip_unshipped();
        self.archives.sort_by(|a, b| a.folder.cmp(&b.folder));
        self.archives.dedup_by(|a, b| a.folder == b.folder);
        for archive in self.archives {
            let inside = archive.search()?;
            found.roots.extend(inside.roots);
            found.archives.extend(inside.archives);
        }
        if !found.archives.is_empty() {
            found.roots.sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        }
        Ok(found)
    }

    fn add_folder(&mut self, folder: &Path) -> Result<bool> {
        let config = self.configs.for_folder(folder)?;
        // Naming an excluded folder switches its config's excludes off.
        let skill_file = folder.join(SKILL_FILE);
        let is_excluded_skill =
            folder != config.folder && config.exclude.matches(&skill_file, false) && self.tree.exists(&skill_file);
        let excludes = if is_excluded_skill || config.exclude.matches(folder, true) { None } else { Some(&*config) };
        let mut search = Search::run(self.tree, &mut self.locations, folder, excludes, &mut self.followed_links);
        let has_earlier_skills = search.hits.is_empty() && search.has_linked_skills;
        // A config further down may exclude more.
        for hit in std::mem::take(&mut search.hits) {
            let nearest = self.configs.for_file(&hit.file)?;
            if nearest.folder == config.folder || !nearest.exclude.matches(&hit.file, false) {
                search.hits.push(hit);
            }
        }
        if search.hits.is_empty() && !has_earlier_skills {
            if let Some((path, error)) = search.unreadable.first_key_value() {
                bail!("cannot read {}: {error}", paths::display(path));
            }
            // In a repository that is one skill, a mistyped or emptied folder must not pass as that skill.
            let repository = self.tree.repository_root(folder);
            let may_select = |hit: &Hit| hit.file.parent() != repository || folder == paths::working_directory();
            search.hits.extend(self.owner(folder).filter(may_select));
        }
        let has_skill = !search.hits.is_empty() || has_earlier_skills;
        self.search.append(search);
        Ok(has_skill)
    }

    fn is_excluded(&mut self, file: &Path) -> Result<bool> {
        Ok(self.configs.for_file(file)?.exclude.matches(file, false))
    }

    /// The nearest skill that holds `path`, within its repository.
    fn owner(&mut self, path: &Path) -> Option<Hit> {
        let tree = self.tree;
        for folder in path.ancestors().skip(1) {
            let files = self.skill_files.entry(folder.to_owned()).or_insert_with(|| skill_files_in(tree, folder));
            if let Some((file, kind)) = files.iter().find(|(file, kind)| *kind == RootKind::Folder || file == path) {
                let real_folder = tree.canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
                let real_file = real_folder.join(paths::name_of(file));
                return Some(Hit { file: file.clone(), kind: *kind, real_file, behind_link: false, is_named: false });
            }
            if tree.has_entry(&folder.join(".git")) {
                break;
            }
        }
        None
    }
}

fn skill_files_in(tree: &FileTree, folder: &Path) -> Vec<(PathBuf, RootKind)> {
    let entries = tree.list(folder, usize::MAX).unwrap_or_default();
    let files = entries.iter().filter(|(name, kind)| *kind != FileKind::Folder && is_candidate(&folder.join(name)));
    let names: Vec<&str> = files.filter_map(|(name, _)| name.to_str()).collect();
    skill_files(&**tree, folder, &names).into_iter().map(|(name, kind)| (folder.join(name), kind)).collect()
}
