//! Files that exist only in memory: the entries of a zip, an editor's buffers, or fixes that are not written yet.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
