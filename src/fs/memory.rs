//! Files in memory: the entries of a zip, or an editor's buffers and planned fixes on top of another source.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git::Repository;
use super::source::{FileKind, FileSource, Metadata};
use crate::limits;

/// A folder exists if a file is below it. There are no symlinks.
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<PathBuf, Content>);

#[derive(Clone, Debug)]
struct Content {
    bytes: Arc<[u8]>,
    is_executable: bool,
}

impl Memory {
    pub fn insert(&mut self, path: PathBuf, bytes: impl Into<Arc<[u8]>>, is_executable: bool) {
        self.0.insert(path, Content { bytes: bytes.into(), is_executable });
    }

    /// The same files, with their relative paths put below `folder`.
    pub fn moved_into(self, folder: &Path) -> Self {
        Self(self.0.into_iter().map(|(path, content)| (folder.join(path), content)).collect())
    }

    fn files_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let following = self.0.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        following.map(|(path, _)| path).take_while(move |path| path.starts_with(folder))
    }
}

impl FromIterator<(PathBuf, Vec<u8>)> for Memory {
    fn from_iter<T: IntoIterator<Item = (PathBuf, Vec<u8>)>>(files: T) -> Self {
        Self(
            files
                .into_iter()
                .map(|(path, bytes)| (path, Content { bytes: bytes.into(), is_executable: false }))
                .collect(),
        )
    }
}

impl FileSource for Memory {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        match self.0.contains_key(path) {
            true => Ok(FileKind::File),
            false => self.files_below(path).next().map(|_| FileKind::Folder).ok_or(io::ErrorKind::NotFound.into()),
        }
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let Content { bytes, is_executable } = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Metadata { size: bytes.len() as u64, is_executable: Some(*is_executable) })
    }

    fn read_link(&self, _: &Path) -> io::Result<PathBuf> {
        Err(io::ErrorKind::InvalidInput.into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.kind(path).map(|_| path.to_owned())
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let bytes = &self.0.get(path).ok_or(io::ErrorKind::NotFound)?.bytes;
        if bytes.len() as u64 > limit {
            return Err(limits::too_large(bytes.len() as u64, limit));
        }
        Ok(bytes.to_vec())
    }

    fn list(&self, folder: &Path, max: usize) -> io::Result<Vec<(OsString, FileKind)>> {
        let entries = self.files_below(folder).filter_map(|file| {
            let mut parts = file.strip_prefix(folder).ok()?.iter();
            Some((parts.next()?, if parts.next().is_some() { FileKind::Folder } else { FileKind::File }))
        });
        let mut entries: Vec<_> = entries.collect();
        entries.dedup_by_key(|(name, _)| *name);
        if entries.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(entries.into_iter().take(max).map(|(name, kind)| (name.to_owned(), kind)).collect())
    }
}

#[derive(Debug)]
pub struct Overlay {
    pub changes: Memory,
    pub base: Arc<dyn FileSource>,
}

impl FileSource for Overlay {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.changes.kind(path).or_else(|_| self.base.kind(path))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        match (self.changes.metadata(path), self.base.metadata(path)) {
            (Ok(changed), Ok(base)) => {
                let is_executable = base.is_executable.map(|was| was || changed.is_executable == Some(true));
                Ok(Metadata { is_executable, ..changed })
            }
            (changed, base) => base.or_else(|error| changed.or(Err(error))),
        }
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.base.read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.base.canonicalize(path).or_else(|error| match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if self.changes.exists(path) => Ok(self.canonicalize(folder)?.join(name)),
            _ => Err(error),
        })
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if self.changes.is_file(path) { self.changes.read(path, limit) } else { self.base.read(path, limit) }
    }

    fn list(&self, folder: &Path, max: usize) -> io::Result<Vec<(OsString, FileKind)>> {
        let Ok(changed) = self.changes.list(folder, max) else { return self.base.list(folder, max) };
        let mut entries = if self.base.is_dir(folder) { self.base.list(folder, max)? } else { Vec::new() };
        entries.extend(changed.into_iter().filter(|(name, _)| !self.base.has_entry(&folder.join(name))));
        entries.truncate(max);
        Ok(entries)
    }

    fn repository_at(&self, folder: &Path) -> Option<Arc<Repository>> {
        self.base.repository_at(folder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::source::Next;

    fn memory(files: &[(&str, &str)]) -> Memory {
        files.iter().map(|(path, text)| (PathBuf::from(path), text.as_bytes().to_vec())).collect()
    }

    #[test]
    fn changes_replace_and_add_files_and_a_skipped_folder_stays_skipped() {
        let base = Arc::new(memory(&[("/a/one", "old"), ("/a/skip/two", ""), ("/ab", "")]));
        let overlay = Overlay { base, changes: memory(&[("/a/one", "new"), ("/a/skip/3", ""), ("/a/new/four", "")]) };
        let mut seen = Vec::new();
        overlay.walk(Path::new("/a"), &mut |entry| {
            let path = &entry.unwrap().path;
            seen.push(path.clone());
            if path.ends_with("skip") { Next::Skip } else { Next::Continue }
        });
        assert_eq!(seen, ["/a/one", "/a/skip", "/a/new", "/a/new/four"].map(PathBuf::from));
        assert_eq!(overlay.read(Path::new("/a/one"), 10).unwrap(), b"new");
    }
}
