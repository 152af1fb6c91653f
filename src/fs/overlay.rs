//! Files in memory on top of another source.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git::Repository;
use super::memory::Memory;
use super::source::{FileKind, FileSource, Metadata};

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
