//! Lists every file below a folder, and gives each to the nearest skill or plugin. No ignore rule applies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::{PartKind, Skipped};
use crate::fs::{DirEntry, FileKind, FileSource, Next};
use crate::inspect::capabilities::{self, plugin_folder_of};
use crate::package::skill::mentions;
use crate::package::{SKILL_FILE, discover, plugin};
use crate::paths;

pub struct Folder {
    pub path: PathBuf,
    pub role: PartKind,
    /// Its SKILL.md, or the file that was meant as one.
    pub skill_file: Option<PathBuf>,
    /// Sorted. Symlinks are among them, wherever they lead.
    pub files: Vec<PathBuf>,
}

#[derive(Default)]
pub struct FolderSearch {
    pub folders: Vec<Folder>,
    pub skipped: Vec<Skipped>,
    pub failures: Vec<String>,
}

impl FolderSearch {
    pub fn new(source: &dyn FileSource, top: &Path) -> Self {
        let mut listing = Self::default();
        let mut files = Vec::new();
        source.walk(top, &mut |entry| {
            match entry.map(|entry| (entry, why_skipped(entry))) {
                Ok((entry, Some(why))) => {
                    listing.skipped.push(Skipped::new(&entry.path, why));
                    return Next::Skip;
                }
                Ok((entry, None)) if entry.kind == FileKind::Folder => {}
                Ok((entry, None)) => files.push(entry.path.clone()),
                Err(failure) => {
                    listing.failures.push(format!("cannot read {}: {}", paths::display(&failure.path), failure.error));
                    listing.skipped.push(Skipped::new(&failure.path, failure.error));
                }
            }
            Next::Continue
        });
        files.sort();
        listing.folders = group(source, top, &files);
        listing
    }

    /// A project that only uses skills has them all in its hosts' folders. Its other files count if those name them.
    pub fn leave_out_application(&mut self, source: &dyn FileSource, top: &Path) {
        let is_for_agents = |path: &Path| capabilities::is_agent_file(&paths::relative(path, top));
        let mut manifests =
            plugin::PLUGIN_PATHS.into_iter().chain([plugin::MARKETPLACE_PATH, plugin::Component::Hooks.default_path()]);
        let is_package = |folder: &Folder| {
            if folder.path == top { folder.role == PartKind::Skill } else { !is_for_agents(&folder.path) }
        };
        if self.folders.iter().any(is_package) || manifests.any(|name| source.exists(&top.join(name))) {
            return;
        }
        let files = self.folders.iter().flat_map(|folder| &folder.files).filter(|file| is_for_agents(file));
        let texts: Vec<String> = files.filter_map(|file| source.read_source(file).ok()).map(|it| it.text).collect();
        let named: HashSet<&str> =
            texts.iter().flat_map(|text| mentions::scan(text, 0)).map(|it| paths::file_name(it.text)).collect();
        let (declared, _) = capabilities::of_plugin(source, top);
        let started = capabilities::started_scripts(source, top, &declared);
        let is_run = |file: &Path| {
            started.contains(file) || declared.iter().any(|it| capabilities::is_run_by(it, &paths::relative(file, top)))
        };
        for folder in self.folders.iter_mut().filter(|folder| folder.path == top) {
            let count = folder.files.len();
            folder.files.retain(|file| is_for_agents(file) || named.contains(paths::name_of(file)) || is_run(file));
            if folder.files.len() < count {
                self.skipped.push(Skipped::new(top, "the project's own files, which no skill or hook names"));
            }
        }
    }
}

pub fn is_skill_file(file: &Path) -> bool {
    paths::name_of(file).eq_ignore_ascii_case(SKILL_FILE)
}

fn why_skipped(entry: &DirEntry) -> Option<&'static str> {
    // A skill's folder may have any name.
    let is_skill = || entry.path.parent().is_some_and(|parent| parent.ends_with("skills"));
    match (entry.kind, paths::name_of(&entry.path)) {
        (FileKind::Other, _) => Some("not a regular file"),
        (FileKind::Folder, ".git" | ".hg" | ".svn" | ".jj") if !is_skill() => Some("version control"),
        (FileKind::Folder, "node_modules" | ".venv") if !is_skill() => Some("installed packages"),
        _ => None,
    }
}

/// A skill with a misnamed file counts, because it loads once the file is renamed.
fn skill_files<'a>(source: &dyn FileSource, files: &'a [PathBuf]) -> BTreeMap<&'a Path, PathBuf> {
    let mut names: BTreeMap<&Path, Vec<&str>> = BTreeMap::new();
    for file in files {
        names.entry(file.parent().unwrap_or(file)).or_default().push(paths::name_of(file));
    }
    let found = names.into_iter().filter_map(|(folder, names)| {
        let exact = names.iter().copied().find(|name| name.eq_ignore_ascii_case(SKILL_FILE));
        Some((folder, folder.join(exact.or_else(|| discover::misnamed_skill_file(source, folder, &names))?)))
    });
    found.collect()
}

fn group(source: &dyn FileSource, top: &Path, files: &[PathBuf]) -> Vec<Folder> {
    let plugins = files.iter().filter_map(|file| plugin_folder_of(file)).map(|folder| (folder, PartKind::Plugin));
    let skill_files = skill_files(source, files);
    let skills = skill_files.keys().map(|folder| (*folder, PartKind::Skill));
    let mut folders: BTreeMap<&Path, Folder> = BTreeMap::new();
    // A later role replaces an earlier one.
    for (path, role) in [(top, PartKind::OtherFiles)].into_iter().chain(plugins).chain(skills) {
        // `top` may be a plugin's `hooks` folder, for example.
        let path = if path.starts_with(top) { path } else { top };
        let skill_file = skill_files.get(path).cloned();
        folders.insert(path, Folder { path: path.to_owned(), role, skill_file, files: Vec::new() });
    }
    for file in files {
        let nearest = file.ancestors().skip(1).find(|above| folders.contains_key(above));
        if let Some(folder) = nearest.and_then(|path| folders.get_mut(path)) {
            folder.files.push(file.clone());
        }
    }
    folders.into_values().collect()
}
