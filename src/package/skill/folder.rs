//! Lists a skill's folder, and separates the files that ship from those that are left out.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{io, mem};

use foldhash::{HashMap, HashSet};

use super::file::{File, Reader};
use super::files::Files;
use super::local_files;
use crate::config::Config;
use crate::fs::{DirEntry, FileKind, FileSource, FileTree, Filter, IgnoreFile, Next, checksums, zip};
use crate::package::SKILL_FILE;
use crate::package::discover::{ARCHIVE_EXTENSIONS, Root, RootKind};
use crate::package::left_out::{INSTALLED, LeftOut, Reason};
use crate::text::words;
use crate::{limits, paths};

/// The files of a skill that is not an archive. The skill file is always among them, whatever it is.
pub(super) fn list_skill(tree: &FileTree, root: &Root) -> Files {
    let reader = Reader::new(tree.source());
    let name = paths::name_of(&root.file);
    let main = File::new(name.to_owned(), root.file.clone(), &reader);
    if root.kind != RootKind::Folder {
        return Files::new(vec![main]);
    }
    let mut files =
        Lister::new(tree, &root.config, root.path(), root.alias.as_ref(), Some(name), reader).list(vec![main.clone()]);
    files.put(main);
    files
}

/// The files of a plugin or of a `pack.include` entry, with paths from `from`. A single file has the empty path.
pub fn list_shared_files(tree: &FileTree, config: &Config, from: &Path) -> Files {
    let reader = Reader::new(tree.source());
    if !tree.is_dir(from) {
        return Files::new(vec![File::new(String::new(), from.to_owned(), &reader)]);
    }
    Lister::new(tree, config, from, None, None, reader).list(Vec::new())
}

/// Every file below `folder` in an archive, apart from those in the folders that `is_skipped` accepts.
pub fn list_archived(source: &Arc<dyn FileSource>, folder: &Path, is_skipped: impl Fn(&Path) -> bool) -> Files {
    let (reader, mut files) = (Reader::new(source.clone()), Vec::new());
    source.walk(folder, &mut |entry| match entry {
        Ok(entry) if entry.kind == FileKind::File => {
            files.push(File::new(paths::relative(&entry.path, folder), entry.path.clone(), &reader));
            Next::Continue
        }
        Ok(entry) if !is_skipped(&entry.path) => Next::Continue,
        _ => Next::Skip,
    });
    Files::new(files)
}

struct Lister<'a> {
    tree: &'a FileTree,
    config: &'a Config,
    alias: Option<&'a (PathBuf, Arc<Config>)>,
    top: &'a Path,
    skill_file: Option<&'a str>,
    filter: Filter<'a>,
    reader: Arc<Reader>,
    files: Files,
    links: Vec<String>,
    /// The files that ship only if another file needs them.
    local: Vec<File>,
    /// The files that `pack` wrote, for each folder that has a list of checksums.
    pack_outputs: HashMap<PathBuf, HashSet<String>>,
    entry_count: usize,
}

impl<'a> Lister<'a> {
    fn new(
        tree: &'a FileTree,
        config: &'a Config,
        top: &'a Path,
        alias: Option<&'a (PathBuf, Arc<Config>)>,
        skill_file: Option<&'a str>,
        reader: Arc<Reader>,
    ) -> Self {
        let (files, links, local, pack_outputs, entry_count) = Default::default();
        let link = alias
            .map(|(path, _)| path.as_path())
            .filter(|path| tree.canonicalize(path).is_ok_and(|real| real != *path));
        let filter = tree.bundle_filter(top, link.unwrap_or(top), skill_file);
        Self { tree, config, alias, top, skill_file, filter, reader, files, links, local, pack_outputs, entry_count }
    }

    fn list(mut self, known: Vec<File>) -> Files {
        self.files.kept = known;
        let listed = self.walk().and_then(|()| {
            local_files::keep_needed(&mut self.files, mem::take(&mut self.local));
            self.resolve_links()
        });
        if let Err(error) = listed {
            return Files::unreadable(error);
        }
        let ignore_files =
            self.filter.unreadable().map(|(file, error)| (paths::relative(file, self.top), error.into()));
        self.files.unreadable.extend(ignore_files);
        self.files.sort();
        self.files.mark_inner_skills();
        self.files
    }

    fn walk(&mut self) -> io::Result<()> {
        let (tree, top) = (self.tree, self.top);
        let mut result = Ok(());
        tree.walk(top, &mut |entry| match entry {
            Ok(entry) => self.visit(entry).unwrap_or_else(|error| {
                result = Err(error);
                Next::Stop
            }),
            Err(failure) => {
                let path = paths::join("", &paths::relative(&failure.path, top));
                self.files.unreadable.push((path, failure.error.into()));
                Next::Continue
            }
        });
        result
    }

    fn visit(&mut self, entry: &DirEntry) -> io::Result<Next> {
        self.count_entry()?;
        let path = paths::relative(&entry.path, self.top);
        if self.skill_file == Some(&path) {
            return Ok(Next::Skip);
        }
        let is_folder =
            entry.kind == FileKind::Folder || (entry.kind == FileKind::Symlink && self.tree.is_dir(&entry.path));
        let reason = Reason::by_name(&path, is_folder)
            .filter(|_| {
                !INSTALLED.contains(&paths::file_name(&path)) || self.filter.is_tracked(&entry.path) != Some(true)
            })
            .or_else(|| self.as_pack_output(entry))
            .or_else(|| self.filter.excludes(&entry.path, entry.kind).map(Reason::Ignored))
            .or_else(|| self.by_config(&entry.path, is_folder));
        match (reason, entry.kind) {
            (Some(reason), _) => self.files.left_out.push(LeftOut { path, is_folder, reason }),
            (None, FileKind::Other) => self.files.left_out.push(LeftOut { path, is_folder, reason: Reason::NotAFile }),
            _ if paths::name_of(&entry.path).is_empty() => {
                self.files.unreadable.push((path, io::Error::other("its name is not UTF-8").into()));
            }
            (None, FileKind::File) if self.is_local(&path) => {
                self.local.push(File::new(path, entry.path.clone(), &self.reader))
            }
            (None, FileKind::Symlink) if self.is_local(&path) => {
                self.files.left_out.push(LeftOut { path, is_folder, reason: Reason::Local })
            }
            (None, FileKind::File) => self.files.kept.push(File::new(path, entry.path.clone(), &self.reader)),
            (None, FileKind::Symlink) => self.links.push(path),
            (None, FileKind::Folder) if entry.depth > limits::FOLDER_DEPTH => return Err(limits::too_deep()),
            (None, FileKind::Folder) => return Ok(Next::Continue),
        }
        Ok(Next::Skip)
    }

    fn is_local(&mut self, path: &str) -> bool {
        let mut steps = paths::folders_above(path).map(|folder| (folder, true)).chain([(path, false)]);
        local_files::has_local_name(path)
            && self.filter.is_tracked(&self.top.join(path)) == Some(false)
            && !steps.any(|(step, is_folder)| self.filter.is_included(&self.top.join(step), is_folder))
    }

    fn count_entry(&mut self) -> io::Result<()> {
        self.entry_count += 1;
        if self.entry_count > limits::SKILL_FILES {
            return Err(limits::over_limit(format!("it contains over {} files", words::number(limits::SKILL_FILES))));
        }
        Ok(())
    }

    fn by_config(&self, path: &Path, is_folder: bool) -> Option<Reason> {
        let excludes_alias = |(top, config): &(PathBuf, Arc<Config>)| {
            config.pack_exclude.matches(&top.join(path.strip_prefix(self.top).unwrap_or(path)), is_folder)
        };
        let is_excluded = self.config.pack_exclude.matches(path, is_folder) || self.alias.is_some_and(excludes_alias);
        is_excluded.then_some(Reason::Config)
    }

    /// Recognises what `pack` wrote: a skill's archive that is in the list of checksums beside it, or a folder with
    /// nothing else. What git tracks is the author's.
    fn as_pack_output(&mut self, entry: &DirEntry) -> Option<Reason> {
        let name = paths::name_of(&entry.path);
        let is_output = if entry.kind == FileKind::Folder {
            let tree = self.tree;
            let packed = self.packed_in(&entry.path);
            let is_packed = |name: &str| {
                let is_listing = name == checksums::INDEX_FILE || name.ends_with(checksums::ENTRY_SUFFIX);
                packed.contains(name) || is_listing || Reason::by_name(name, false).is_some()
            };
            let list = || tree.list(&entry.path, limits::SKILL_FILES).unwrap_or_default();
            !packed.is_empty() && list().iter().all(|(name, _)| name.to_str().is_some_and(is_packed))
        } else {
            let may_be_output = name == checksums::FILE || paths::has_extension(name, &ARCHIVE_EXTENSIONS);
            may_be_output && self.packed_in(entry.path.parent()?).contains(name)
        };
        (is_output && self.filter.is_tracked(&entry.path) != Some(true)).then_some(Reason::PackOutput)
    }

    fn packed_in(&mut self, folder: &Path) -> &HashSet<String> {
        self.pack_outputs.entry(folder.to_owned()).or_insert_with(|| {
            let holds_skill = |name: &String| {
                let entries = zip::names(&self.tree.read(&folder.join(name), limits::SKILL_BYTES).unwrap_or_default());
                entries.iter().any(|entry| paths::file_name(entry) == SKILL_FILE)
            };
            let listed = checksums::read(&**self.tree, folder).unwrap_or_default().into_keys();
            let mut names: HashSet<_> =
                listed.filter(|name| paths::has_extension(name, &ARCHIVE_EXTENSIONS)).filter(holds_skill).collect();
            if !names.is_empty() {
                names.insert(checksums::FILE.to_owned());
            }
            names
        })
    }

    /// A symlink that stays inside the skill is stored as its content. Only content that is kept under its own name
    /// can be reached this way.
    fn resolve_links(&mut self) -> io::Result<()> {
        let links = mem::take(&mut self.links);
        let (folder_links, file_links): (Vec<_>, _) =
            links.into_iter().partition(|link| self.tree.is_dir(&self.top.join(link)));
        // Links to files go first, as a linked folder may hold some. A link to a folder inside it is not followed.
        for (links, is_folder) in [(file_links, false), (folder_links.clone(), true)] {
            if links.is_empty() {
                continue;
            }
            self.files.sort();
            let mut listed = self.files.clone();
            if is_folder {
                let not_followed = |path: &String| LeftOut { path: path.clone(), is_folder, reason: Reason::NotAFile };
                listed.left_out.extend(folder_links.iter().map(not_followed));
                listed.sort();
            }
            for link in links {
                match self.link_target(&link, &listed) {
                    Ok(target) => self.copy(&listed, &target, &link)?,
                    Err(reason) => self.files.left_out.push(LeftOut { path: link, is_folder, reason }),
                }
            }
        }
        Ok(())
    }

    /// The path inside the skill that `link` leads to, or why the link is left out.
    fn link_target(&self, link: &str, listed: &Files) -> Result<String, Reason> {
        let real = self.tree.canonicalize(&self.top.join(link)).map_err(|_| Reason::DanglingLink)?;
        if !real.starts_with(self.filter.real_top()) {
            return Err(Reason::LinkOutside);
        }
        let target = paths::join("", &paths::relative(&real, self.filter.real_top()));
        match listed.left_out_entry(&target) {
            Some(entry) => Err(entry.reason),
            // A link to a folder above itself would be a loop.
            None if paths::is_under(link, &target) => Err(Reason::NotAFile),
            None => Ok(target),
        }
    }

    /// Adds the file or folder `target` again, as `link`.
    fn copy(&mut self, listed: &Files, target: &str, link: &str) -> io::Result<()> {
        let renamed = |path: &str| [link, &path[target.len()..]].concat();
        for file in listed.at_or_under(target) {
            self.count_entry()?;
            let path = renamed(&file.path);
            if let Some(entry) = self.excluded_behind_link(link, &path) {
                self.files.left_out.push(entry);
                continue;
            }
            let mut copy = File::new(path.clone(), self.top.join(path), &self.reader);
            copy.is_link = true;
            self.files.kept.push(copy);
        }
        for entry in listed.left_out_under(target) {
            self.count_entry()?;
            self.files.left_out.push(LeftOut { path: renamed(&entry.path), ..*entry });
        }
        Ok(())
    }

    /// A `.skillignore` or the config may name a file by its path through the link.
    fn excluded_behind_link(&mut self, link: &str, path: &str) -> Option<LeftOut> {
        let steps = paths::folders_above(path).map(|folder| (folder, true)).chain([(path, false)]);
        steps.filter(|(step, _)| step.len() > link.len()).find_map(|(step, is_folder)| {
            let absolute = self.top.join(step);
            let reason =
                match self.filter.excludes(&absolute, if is_folder { FileKind::Folder } else { FileKind::File }) {
                    Some(kind @ IgnoreFile::Skill) => Reason::Ignored(kind),
                    // Git knows the file by its real path only.
                    _ => self.by_config(&absolute, is_folder)?,
                };
            Some(LeftOut { path: step.to_owned(), is_folder, reason })
        })
    }
}
