//! The files on disk, as a clean Linux checkout of the same working tree has them.
//!
//! Git's settings and the disk can change line endings, executable bits, symlinks and the letter case of a path. This
//! source undoes that, so one commit gives the same findings and archives everywhere. It lists each folder once, and
//! answers from that list which files exist.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use super::disk::{self, Disk};
use super::error::NotCheckedOut;
use super::git::{self, Repository, Tracked};
use super::source::{FileKind, FileSource, MAX_SYMLINKS, Metadata, too_many_symlinks};
use crate::{limits, paths};

#[derive(Debug)]
pub struct Checkout {
    /// Real paths. Outside a repository, only the folders at or below these are a part of the project.
    tops: HashSet<PathBuf>,
    /// By each path that has led to them.
    folders: RwLock<HashMap<OsString, Arc<Folder>>>,
}

#[derive(Debug)]
struct Folder {
    real: PathBuf,
    /// The repository whose top folder this is, valid or not.
    own_repository: Option<Arc<Repository>>,
    /// The nearest valid repository.
    repository: Option<Arc<Repository>>,
    /// The folders above a project may be huge or mounted on demand, so the disk answers for them.
    is_in_project: bool,
    /// Sorted by name.
    entries: OnceLock<Result<Vec<FolderEntry>, Arc<io::Error>>>,
    lack: Option<NotCheckedOut>,
}

#[derive(Debug)]
struct FolderEntry {
    name: OsString,
    kind: FileKind,
    /// Whether it is in git's index, and not on disk.
    is_sparse: bool,
}

/// What a path leads to, with every symlink followed.
struct Resolved {
    real: PathBuf,
    kind: FileKind,
    /// The folder that holds a file.
    folder: Arc<Folder>,
}

impl Checkout {
    pub fn new(tops: impl IntoIterator<Item = PathBuf>) -> Self {
        let tops = tops.into_iter().filter_map(|top| Disk.canonicalize(&top).ok()).collect();
        Self { tops, folders: RwLock::default() }
    }

    fn known(&self, path: &Path) -> Option<Arc<Folder>> {
        self.folders.read().unwrap_or_else(PoisonError::into_inner).get(path.as_os_str()).cloned()
    }

    fn remember(&self, path: &Path, folder: Arc<Folder>) -> Arc<Folder> {
        self.folders.write().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_insert(folder).clone()
    }

    /// `symlinks` is the number that have led to `path`.
    fn folder(&self, path: &Path, symlinks: usize) -> io::Result<Arc<Folder>> {
        if let Some(known) = self.known(path) {
            return Ok(known);
        }
        let mut missing = Vec::new();
        let mut above = path;
        let mut folder = loop {
            match (self.known(above), above.parent()) {
                (Some(known), _) => break known,
                (None, Some(parent)) => missing.push(std::mem::replace(&mut above, parent)),
                (None, None) => {
                    break self.remember(above, self.open(Disk.canonicalize(&paths::absolute(above))?, None));
                }
            }
        };
        for step in missing.into_iter().rev() {
            let inner = match step.components().next_back() {
                Some(Component::Normal(name)) => self.enter(&folder, name, symlinks)?,
                Some(Component::ParentDir) => self.folder(folder.real.parent().unwrap_or(&folder.real), symlinks)?,
                _ => folder,
            };
            folder = self.remember(step, inner);
        }
        Ok(folder)
    }

    fn enter(&self, above: &Folder, name: &OsStr, symlinks: usize) -> io::Result<Arc<Folder>> {
        let path = above.real.join(name);
        match above.kind_of(name)? {
            _ if symlinks > MAX_SYMLINKS => Err(too_many_symlinks()),
            FileKind::Symlink => self.folder(&above.real.join(above.link_target(name)?), symlinks + 1),
            // Only the disk knows the real name of a folder above the project.
            FileKind::Folder => match if above.is_in_project { path.clone() } else { Disk.canonicalize(&path)? } {
                real if real != path => self.folder(&real, symlinks + 1),
                real => Ok(self.known(&real).unwrap_or_else(|| self.remember(&path, self.open(real, Some(above))))),
            },
            FileKind::File | FileKind::Other => Err(io::ErrorKind::NotADirectory.into()),
        }
    }

    fn open(&self, real: PathBuf, above: Option<&Folder>) -> Arc<Folder> {
        let repository = above.and_then(|above| above.repository.clone());
        let is_in_project = above.is_some_and(|above| above.is_in_project) || self.tops.contains(&real);
        let on_disk = is_in_project.then(|| Disk.list(&real, usize::MAX));
        let may_be_repository = match &on_disk {
            Some(Ok(entries)) => entries.iter().any(|(name, _)| name == ".git"),
            _ => true,
        };
        let own = (may_be_repository && Disk.exists(&real.join(".git"))).then(|| Arc::new(Repository::open(&real)));
        let mut folder = Folder {
            repository: own.clone().filter(|own| own.is_valid).or(repository),
            is_in_project: is_in_project || own.is_some(),
            own_repository: own,
            real,
            entries: OnceLock::new(),
            lack: None,
        };
        if let Some(on_disk) = on_disk {
            if on_disk.as_ref().map_or(true, Vec::is_empty) {
                folder.lack = folder.find_lack();
            }
            folder.entries = folder.as_in_git(on_disk).into();
        }
        Arc::new(folder)
    }

    /// The folder that holds the entry at `path`, and its name. `None` for a path that can only be a folder.
    fn split<'a>(&self, path: &'a Path, symlinks: usize) -> io::Result<Option<(Arc<Folder>, &'a OsStr)>> {
        let mut parts = path.components();
        match parts.next_back() {
            Some(Component::Normal(name)) if path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()) => {
                Ok(Some((self.folder(parts.as_path(), symlinks)?, name)))
            }
            _ => Ok(None),
        }
    }

    fn resolve(&self, path: &Path, symlinks: usize) -> io::Result<Resolved> {
        if let Some((folder, name)) = self.split(path, symlinks)? {
            match folder.kind_of(name)? {
                _ if symlinks > MAX_SYMLINKS => return Err(too_many_symlinks()),
                FileKind::Symlink => return self.resolve(&folder.real.join(folder.link_target(name)?), symlinks + 1),
                FileKind::Folder if !folder.is_in_project => {}
                kind => return Ok(Resolved { real: folder.real.join(name), kind, folder }),
            }
        }
        let folder = self.folder(path, symlinks)?;
        Ok(Resolved { real: folder.real.clone(), kind: FileKind::Folder, folder })
    }
}

impl Folder {
    fn entries(&self) -> Result<&[FolderEntry], &Arc<io::Error>> {
        self.entries.get_or_init(|| self.as_in_git(Disk.list(&self.real, usize::MAX))).as_deref()
    }

    fn as_in_git(&self, on_disk: io::Result<Vec<(OsString, FileKind)>>) -> Result<Vec<FolderEntry>, Arc<io::Error>> {
        let repository = self.repository.as_deref();
        let sparse = repository.filter(|it| it.is_sparse).and_then(|it| Some((it, it.index().ok()?)));
        let on_disk = match on_disk {
            Err(error) if sparse.is_some() && error.kind() == io::ErrorKind::NotFound => Vec::new(),
            listed => listed?,
        };
        let entry = |(name, kind): (OsString, FileKind)| {
            let is_link = |it: &Repository| {
                !it.has_symlinks && it.tracked(&self.real.join(&name)).is_some_and(Tracked::is_symlink)
            };
            let kind = if kind == FileKind::File && repository.is_some_and(is_link) { FileKind::Symlink } else { kind };
            let composed = name.to_str().filter(|_| repository.is_some_and(|it| it.names.are_composed));
            let composed = composed.map(|name| name.nfc().collect::<String>().into());
            FolderEntry { name: composed.unwrap_or(name), kind, is_sparse: false }
        };
        let mut entries: Vec<FolderEntry> = on_disk.into_iter().map(entry).collect();
        if let Some((repository, index)) = sparse {
            let depth = self.real.components().count() - repository.root.components().count();
            for tracked in index.below(&self.real).filter(|tracked| tracked.is_sparse()) {
                let path = tracked.path();
                let mut parts = path.iter().skip(depth);
                let Some(name) = parts.next() else { continue };
                let is_folder = parts.next().is_some() || tracked.is_folder() || tracked.is_submodule();
                let kind = if is_folder { FileKind::Folder } else { FileKind::File };
                entries.push(FolderEntry { name: name.to_owned(), kind, is_sparse: true });
            }
        }
        // The sort is stable, so what is on disk wins.
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries.dedup_by(|a, b| a.name == b.name);
        Ok(entries)
    }

    /// For a folder with nothing in it on disk.
    fn find_lack(&self) -> Option<NotCheckedOut> {
        let index = self.repository.as_ref()?.index().ok()?;
        if index.get(&self.real).is_some_and(Tracked::is_submodule) {
            return Some(NotCheckedOut::Submodule);
        }
        let is_this_folder = |tracked: Tracked| tracked.is_folder() && self.real.ends_with(tracked.path());
        index.below(&self.real).next().is_some_and(is_this_folder).then_some(NotCheckedOut::Sparse)
    }

    fn entry(&self, name: &OsStr) -> Option<&FolderEntry> {
        let entries = self.entries().ok()?;
        Some(&entries[entries.binary_search_by(|entry| entry.name.as_os_str().cmp(name)).ok()?])
    }

    /// A symlink is not followed.
    fn kind_of(&self, name: &OsStr) -> io::Result<FileKind> {
        if !self.is_in_project || self.entries().is_err() {
            return disk::entry_kind(&self.real.join(name));
        }
        self.entry(name).map(|entry| entry.kind).ok_or(io::ErrorKind::NotFound.into())
    }

    /// Where there are no symlinks, git writes the target into a regular file.
    fn link_target(&self, name: &OsStr) -> io::Result<PathBuf> {
        let link = self.real.join(name);
        let as_text = |_| Disk.read(&link, limits::PATTERN_FILE_BYTES).map(|bytes| git::program::path_from(&bytes));
        Disk.read_link(&link).map(|target| dunce::simplified(&target).to_owned()).or_else(as_text)
    }
}

impl Resolved {
    fn explain(&self, error: io::Error) -> io::Error {
        let entry = self.real.file_name().and_then(|name| self.folder.entry(name));
        if entry.is_some_and(|entry| entry.is_sparse) { io::Error::other(NotCheckedOut::Sparse) } else { error }
    }

    fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        let bytes = Disk.read(&self.real, limit).map_err(|error| self.explain(error))?;
        let is_converted = self.folder.repository.as_ref().is_some_and(|it| it.has_converted(&self.real, &bytes));
        Ok(if is_converted { git::with_lf(&bytes) } else { bytes })
    }
}

impl FileSource for Checkout {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        match self.split(path, 0)?.map(|(folder, name)| folder.kind_of(name)).transpose()? {
            None | Some(FileKind::Symlink) => Ok(self.resolve(path, 0)?.kind),
            Some(kind) => Ok(kind),
        }
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let file = self.resolve(path, 0)?;
        let mut metadata = Disk.metadata(&file.real).map_err(|error| file.explain(error))?;
        let Some(repository) = &file.folder.repository else { return Ok(metadata) };
        if !repository.has_executable_bits {
            metadata.is_executable = repository.tracked(&file.real).map(Tracked::is_executable);
        }
        if repository.writes_crlf
            && let Ok(bytes) = file.read(limits::SKILL_BYTES)
        {
            metadata.size = bytes.len() as u64;
        }
        Ok(metadata)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        match self.split(path, 0)? {
            Some((folder, name)) if folder.kind_of(name)? == FileKind::Symlink => folder.link_target(name),
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.resolve(path, 0)?.real)
    }

    fn sha256(&self, path: &Path) -> io::Result<String> {
        Disk.sha256(&self.resolve(path, 0)?.real)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.resolve(path, 0)?.read(limit)
    }

    fn list(&self, folder: &Path, max: usize) -> io::Result<Vec<(OsString, FileKind)>> {
        let folder = self.folder(folder, 0)?;
        match (folder.lack, folder.entries()) {
            (Some(lack), _) => Err(io::Error::other(lack)),
            (_, Err(error)) => Err(io::Error::new(error.kind(), error.clone())),
            (_, Ok(entries)) => Ok(entries.iter().take(max).map(|entry| (entry.name.clone(), entry.kind)).collect()),
        }
    }

    fn repository_at(&self, folder: &Path) -> Option<Arc<Repository>> {
        self.folder(folder, 0).ok()?.own_repository.clone()
    }

    fn as_stored(&self, path: &Path) -> PathBuf {
        let mut stored = PathBuf::new();
        for part in path.components() {
            let other_name = match part {
                Component::Normal(name) => self.folder(&stored, 0).ok().and_then(|folder| folder.stored_name(name)),
                _ => None,
            };
            stored.push(other_name.as_deref().unwrap_or(part.as_os_str()));
        }
        stored
    }
}

impl Folder {
    /// The entry that a disk which ignores letter case takes `typed` for, if it has another name.
    fn stored_name(&self, typed: &OsStr) -> Option<OsString> {
        if self.is_in_project && self.entry(typed).is_some() {
            return None;
        }

        let (upper, lower) = (typed.to_str()?.to_uppercase(), paths::folded(typed.to_str()?));
        let ignores_case = [&upper, &lower].iter().all(|name| Disk.has_entry(&self.real.join(name)));
        if upper == lower || !ignores_case || self.entry(typed).is_some() {
            return None;
        }
        let mut names = self.entries().ok()?.iter().map(|entry| &entry.name);
        names.find(|name| name.to_str().is_some_and(|name| paths::folded(name) == lower)).cloned()
    }
}
