//! Files that exist only in memory: the entries of a zip, an editor's buffers, or fixes that are not written yet.

use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::source::{DirEntry, FileKind, FileSource, Metadata, Next, Visitor};
use crate::limits;

/// A folder exists if a file is below it. There are no symlinks.
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<PathBuf, Content>);

#[derive(Clone, Debug)]
struct Content {
    bytes: Vec<u8>,
    is_executable: bool,
}

impl Memory {
    pub fn insert(&mut self, path: PathBuf, bytes: Vec<u8>, is_executable: bool) {
        self.0.insert(path, Content { bytes, is_executable });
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
        Self(files.into_iter().map(|(path, bytes)| (path, Content { bytes, is_executable: false })).collect())
    }
}

impl FileSource for Memory {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        if let Some(Content { bytes, is_executable }) = self.0.get(path) {
            return Ok(Metadata {
                kind: FileKind::File,
                size: bytes.len() as u64,
                is_executable: Some(*is_executable),
            });
        }
        match self.files_below(path).next() {
            Some(_) => Ok(Metadata { kind: FileKind::Folder, size: 0, is_executable: None }),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn read_link(&self, _: &Path) -> io::Result<PathBuf> {
        Err(io::ErrorKind::InvalidInput.into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.metadata(path).map(|_| path.to_owned())
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let bytes = &self.0.get(path).ok_or(io::ErrorKind::NotFound)?.bytes;
        if bytes.len() as u64 > limit {
            return Err(limits::too_large(bytes.len() as u64, limit));
        }
        Ok(bytes.clone())
    }

    fn walk(&self, folder: &Path, visit: Visitor) {
        let mut visited: HashMap<&Path, Next> = HashMap::default();
        for file in self.files_below(folder) {
            let steps: Vec<&Path> = file.ancestors().take_while(|step| *step != folder).collect();
            for (index, step) in steps.into_iter().rev().enumerate() {
                let kind = if step == file { FileKind::File } else { FileKind::Folder };
                let entry = DirEntry { path: step.to_owned(), kind, depth: index + 1 };
                match visited.entry(step).or_insert_with(|| visit(Ok(&entry))) {
                    Next::Continue => {}
                    Next::Skip => break,
                    Next::Stop => return,
                }
            }
        }
    }
}
