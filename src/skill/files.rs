//! The files that make up a skill, and those that are left out of it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use walkdir::WalkDir;

use super::file::{File, Unread};
use crate::base::{atomic, checksums, limits, paths, source, words};
use crate::discover::{ARCHIVE_EXTENSIONS, IgnoreFile, Kind, Root, SKILL_FILE};

#[derive(Clone, Debug, Default)]
pub struct Files {
    /// What ships, sorted by path.
    pub kept: Vec<File>,
    pub left_out: Vec<LeftOut>,
    /// Folders and entries that could not be listed.
    pub unread: Vec<(String, Unread)>,
}

#[derive(Clone, Debug)]
pub struct LeftOut {
    pub path: String,
    pub is_folder: bool,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    VersionControl,
    Cache,
    Environment,
    Evals,
    PackOutput,
    Tooling,
    Ignored(IgnoreFile),
    Config,
    LinkOutside,
    DanglingLink,
    NotAFile,
    PluginManifest,
}

impl Reason {
    pub fn describe(self) -> &'static str {
        match self {
            Self::VersionControl => "version control",
            Self::Cache => "cache or system file",
            Self::Environment => "may hold secrets",
            Self::Evals => "evaluations",
            Self::PackOutput => "output of pack",
            Self::Tooling => "skillcheck's own file",
            Self::Ignored(IgnoreFile::Git) => "ignored by .gitignore",
            Self::Ignored(IgnoreFile::Skill) => "ignored by .skillignore",
            Self::Config => "excluded by skillcheck.toml",
            Self::LinkOutside => "symlink that leaves the skill",
            Self::DanglingLink => "symlink that leads nowhere",
            Self::NotAFile => "not a regular file",
            Self::PluginManifest => "plugin manifest",
        }
    }

    /// Why no skill ships a file or folder at this path, if none does.
    pub fn by_name(path: &str, is_folder: bool) -> Option<Self> {
        let name = paths::file_name(path);
        let is_sample = || paths::has_extension(name, &["example", "sample", "template", "dist", "tpl"]);
        Some(match name {
            ".git" | ".hg" | ".svn" | ".jj" | ".gitignore" | ".gitattributes" | ".gitmodules" => Self::VersionControl,
            "node_modules" | "__pycache__" | "__MACOSX" | ".DS_Store" | "Thumbs.db" | "desktop.ini" | ".venv"
            | ".tox" | ".pytest_cache" | ".mypy_cache" | ".ruff_cache" | ".ipynb_checkpoints" | ".cache" => Self::Cache,
            ".env" | ".envrc" => Self::Environment,
            ".skillignore" | "skillcheck.toml" | "skillcheck-baseline.json" => Self::Tooling,
            "evals" if is_folder && path == name => Self::Evals,
            _ if name.starts_with(".env.") && !is_sample() => Self::Environment,
            _ if name.starts_with("._") || paths::has_extension(name, &["pyc", "pyo", "swp"]) => Self::Cache,
            _ if name.starts_with(atomic::TEMPORARY_PREFIX) => Self::Tooling,
            _ => return None,
        })
    }
}

impl Files {
    pub fn of(mut kept: Vec<File>) -> Self {
        kept.sort_by(|a, b| a.path.cmp(&b.path));
        Self { kept, ..Self::default() }
    }

    /// Lists the skill's folder. The skill file itself is the caller's to add, as it is kept whatever it is.
    pub fn list(root: &Root) -> Self {
        let mut files = Self::default();
        if let Err(error) = files.add_all(root) {
            return Self { unread: vec![(String::new(), error.into())], ..Self::default() };
        }
        files.kept.sort_by(|a, b| a.path.cmp(&b.path));
        files.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        files.unread.sort_by(|a, b| a.0.cmp(&b.0));
        files.mark_inner_skills();
        let spent = Arc::default();
        files.kept.iter_mut().for_each(|file| file.mark_listed(&spent));
        files
    }

    /// Fails if what the skill holds cannot be told.
    fn add_all(&mut self, root: &Root) -> io::Result<()> {
        // Each folder's entries, ignore files first, are listed before any of its subfolders is entered.
        let mut pending = vec![(root.path().to_owned(), String::new(), root.ignores.clone(), false)];
        let mut entries_seen = 0;
        while let Some((folder, prefix, ignores, behind_link)) = pending.pop() {
            let listed = WalkDir::new(&folder).min_depth(1).max_depth(1).into_iter().take(limits::SKILL_FILES + 1);
            let entries = match listed.collect::<Result<Vec<_>, _>>() {
                Ok(entries) => entries,
                Err(error) => {
                    self.unread.extend(error.into_io_error().map(|error| (prefix, error.into())));
                    continue;
                }
            };
            entries_seen += entries.len();
            if entries_seen > limits::SKILL_FILES {
                return Err(source::over_limit(format!("it holds over {} files", words::number(limits::SKILL_FILES))));
            }
            if prefix.split('/').count() > limits::FOLDER_DEPTH {
                return Err(too_deep());
            }
            let holds = |name: &str| entries.iter().any(|entry| entry.file_name() == name);
            let packed = if holds(checksums::FILE) { pack_output(&folder) } else { HashSet::new() };
            let is_output = |name: &str| packed.contains(name) || name.starts_with('.');
            if !prefix.is_empty()
                && !packed.is_empty()
                && entries.iter().all(|entry| is_output(paths::name_of(entry.path())))
            {
                self.left_out.push(LeftOut { path: prefix, is_folder: true, reason: Reason::PackOutput });
                continue;
            }
            let present = IgnoreFile::ALL.into_iter().filter(|kind| holds(kind.name()));
            let ignores = present.fold(ignores, |ignores, kind| ignores.with(kind, &folder));
            let unread = ignores.unread().filter(|(file, _)| prefix.is_empty() || file.starts_with(&folder));
            self.unread.extend(unread.map(|(file, error)| (paths::relative(file, root.path()), error.into())));
            for entry in entries {
                let name = entry.file_name().to_string_lossy();
                let path = if prefix.is_empty() { name.to_string() } else { format!("{prefix}/{name}") };
                if prefix.is_empty() && entry.path() == root.file {
                    continue;
                }
                let is_link = entry.file_type().is_symlink();
                let kind = if is_link {
                    entry.path().metadata().ok().map(|found| found.file_type())
                } else {
                    Some(entry.file_type())
                };
                let is_folder = kind.is_some_and(|kind| kind.is_dir());
                let reason = Reason::by_name(&path, is_folder)
                    .or_else(|| packed.contains(&*name).then_some(Reason::PackOutput))
                    .or_else(|| ignores.leaves_out(entry.path(), is_folder).map(Reason::Ignored))
                    .or_else(|| root.config.pack_exclude.matches(entry.path(), is_folder).then_some(Reason::Config))
                    .or_else(|| if is_link { link_fault(root, entry.path(), behind_link && is_folder) } else { None })
                    .or_else(|| (!is_folder && !kind.is_some_and(|kind| kind.is_file())).then_some(Reason::NotAFile));
                if let Some(reason) = reason {
                    self.left_out.push(LeftOut { path, is_folder, reason });
                } else if entry.file_name().to_str().is_none() {
                    self.unread.push((path, Unread { cause: "its name is not UTF-8".into(), is_over_limit: false }));
                } else if is_folder {
                    pending.push((entry.into_path(), path, ignores.clone(), behind_link || is_link));
                } else {
                    let mut file = File::on_disk(path, entry.into_path());
                    file.is_link = behind_link || is_link;
                    self.kept.push(file);
                }
            }
        }
        Ok(())
    }

    /// Adds a file that only an editor has so far, if it lies in the skill and would ship.
    pub(super) fn add_unsaved(&mut self, root: &Root, disk: &Path) {
        let path = paths::relative(disk, root.path());
        let is_new = disk.starts_with(root.path()) && disk.symlink_metadata().is_err();
        let is_left_out = || Reason::by_name(&path, false).is_some() || self.leaving_out(&path).is_some();
        if root.kind == Kind::Folder && is_new && !is_left_out() {
            self.put(File::on_disk(path, disk.to_owned()));
            self.mark_inner_skills();
        }
    }

    fn mark_inner_skills(&mut self) {
        let inner = self.kept.iter().filter(|file| paths::file_name(&file.path) == SKILL_FILE);
        let folders: HashSet<String> =
            inner.map(|file| paths::parent(&file.path).to_owned()).filter(|folder| !folder.is_empty()).collect();
        for file in self.kept.iter_mut().filter(|_| !folders.is_empty()) {
            file.in_inner_skill = file.path.match_indices('/').any(|(at, _)| folders.contains(&file.path[..at]));
        }
    }

    /// Adds `file`, in place of any other at its path.
    pub fn put(&mut self, file: File) {
        match self.kept.binary_search_by(|kept| kept.path.cmp(&file.path)) {
            Ok(index) => self.kept[index] = file,
            Err(index) => self.kept.insert(index, file),
        }
    }

    pub fn index_of(&self, path: &str) -> Option<usize> {
        self.kept.binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.index_of(path).map(|index| &self.kept[index])
    }

    /// The indices of the files below `folder`.
    pub fn under(&self, folder: &str) -> std::ops::Range<usize> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let start = self.kept.partition_point(|file| file.path < prefix);
        start..start + self.kept[start..].partition_point(|file| file.path.starts_with(&prefix))
    }

    /// The entry that keeps `path` out, be it the path's own or a folder's above it.
    pub fn leaving_out(&self, path: &str) -> Option<&LeftOut> {
        let mut ways = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
        ways.find_map(|way| self.left_out.binary_search_by(|entry| entry.path.as_str().cmp(way)).ok())
            .map(|index| &self.left_out[index])
    }
}

pub(super) fn too_deep() -> io::Error {
    source::over_limit(format!("its folders nest over {} deep", limits::FOLDER_DEPTH))
}

/// The names of what `pack` wrote in `folder`, as its list of checksums tells them.
fn pack_output(folder: &Path) -> HashSet<String> {
    let listed = checksums::read(folder).unwrap_or_default().into_keys();
    let mut names: HashSet<String> = listed.filter(|name| paths::has_extension(name, &ARCHIVE_EXTENSIONS)).collect();
    names.extend((!names.is_empty()).then(|| checksums::FILE.to_owned()));
    names
}

/// Why the symlink at `link` is not stored as its content.
fn link_fault(root: &Root, link: &Path, is_second_folder_link: bool) -> Option<Reason> {
    let (Ok(target), Ok(skill)) = (fs::canonicalize(link), fs::canonicalize(root.path())) else {
        return Some(Reason::DanglingLink);
    };
    if !target.starts_with(&skill) {
        return Some(Reason::LinkOutside);
    }
    if is_second_folder_link || link.parent().and_then(|folder| fs::canonicalize(folder).ok())?.starts_with(&target) {
        return Some(Reason::NotAFile);
    }
    // A link must not carry in what is left out under its own name.
    let inside = paths::relative(&target, &skill);
    let folders = inside.match_indices('/').map(|(at, _)| (&inside[..at], true));
    folders.chain([(inside.as_str(), target.is_dir())]).find_map(|(path, is_folder)| {
        let disk = root.path().join(path);
        let above = disk.ancestors().skip(1).take_while(|above| above.starts_with(root.path())).collect::<Vec<_>>();
        let add = |ignores: crate::discover::Ignores, folder: &Path| {
            IgnoreFile::ALL.into_iter().fold(ignores, |all, kind| all.with(kind, folder))
        };
        Reason::by_name(path, is_folder)
            .or_else(|| {
                above
                    .into_iter()
                    .rev()
                    .fold(root.ignores.clone(), add)
                    .leaves_out(&disk, is_folder)
                    .map(Reason::Ignored)
            })
            .or_else(|| root.config.pack_exclude.matches(&disk, is_folder).then_some(Reason::Config))
    })
}
