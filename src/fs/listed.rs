//! Lists each folder once, and answers from that which files it does not have.
//!
//! A run walks the same folders several times, and most of its other questions are about files that are not there.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;

use crate::fs::source::{FileKind, FileSource, Metadata, Visitor, walk_by_listing};

/// Sorted by name, ignoring ASCII case.
type Entries = Arc<[(OsString, FileKind)]>;

#[derive(Debug)]
pub struct Listed {
    base: Arc<dyn FileSource>,
    /// A real path. Only the folders at or below it are remembered, and none that is behind a symlink.
    top: PathBuf,
    folders: RwLock<HashMap<OsString, Entries>>,
}

enum Answer {
    Found(FileKind),
    Absent,
    Unknown,
}

impl Listed {
    pub fn new(base: Arc<dyn FileSource>, top: &Path) -> Self {
        Self { base, top: top.to_owned(), folders: RwLock::default() }
    }

    /// The folder's entries, or else what is known about the paths in it.
    fn entries(&self, folder: &Path) -> Result<Entries, Answer> {
        if let Some(known) = self.folders.read().unwrap_or_else(PoisonError::into_inner).get(folder.as_os_str()) {
            return Ok(known.clone());
        }
        match self.find(folder) {
            Answer::Found(FileKind::Folder) => {}
            Answer::Absent => return Err(Answer::Absent),
            _ => return Err(Answer::Unknown),
        }
        let mut entries = self.base.list(folder, usize::MAX).map_err(|_| Answer::Unknown)?;
        entries.sort_by(|a, b| folded(&a.0).cmp(folded(&b.0)));
        let entries = Entries::from(entries);
        self.folders.write().unwrap_or_else(PoisonError::into_inner).insert(folder.into(), entries.clone());
        Ok(entries)
    }

    fn find(&self, path: &Path) -> Answer {
        if path.as_os_str() == self.top.as_os_str() {
            return Answer::Found(FileKind::Folder);
        }
        let mut parts = path.components();
        let Some(Component::Normal(name)) = parts.next_back() else { return Answer::Unknown };
        // Only a folder can be named with `/` or `/.` at the end.
        if !path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()) {
            return Answer::Unknown;
        }
        let entries = match self.entries(parts.as_path()) {
            Ok(entries) => entries,
            Err(answer) => return answer,
        };
        let first = entries.partition_point(|(known, _)| folded(known).lt(folded(name)));
        let mut similar = entries[first..].iter().take_while(|(known, _)| known.eq_ignore_ascii_case(name)).peekable();
        // Some file systems ignore case, or how an accent is encoded.
        if similar.peek().is_none() && name.is_ascii() {
            return Answer::Absent;
        }
        similar.find(|(known, _)| known == name).map_or(Answer::Unknown, |(_, kind)| Answer::Found(*kind))
    }
}

fn folded(name: &OsStr) -> impl Iterator<Item = u8> {
    name.as_encoded_bytes().iter().map(u8::to_ascii_lowercase)
}

impl FileSource for Listed {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        match self.find(path) {
            Answer::Absent => Err(io::ErrorKind::NotFound.into()),
            _ => self.base.metadata(path),
        }
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        match self.find(path) {
            Answer::Found(FileKind::Symlink) | Answer::Unknown => self.base.read_link(path),
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        match self.find(path) {
            Answer::Found(FileKind::File | FileKind::Folder) => Ok(path.components().collect()),
            _ => self.base.canonicalize(path),
        }
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.find(path) {
            Answer::Absent => Err(io::ErrorKind::NotFound.into()),
            _ => self.base.read(path, limit),
        }
    }

    fn list(&self, folder: &Path, max: usize) -> io::Result<Vec<(OsString, FileKind)>> {
        match self.entries(folder) {
            Ok(entries) => Ok(entries.iter().take(max).cloned().collect()),
            Err(_) => self.base.list(folder, max),
        }
    }

    fn walk(&self, folder: &Path, visit: Visitor) {
        walk_by_listing(self, folder, 1, visit);
    }
}
