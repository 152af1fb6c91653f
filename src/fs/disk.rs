//! The files on disk.

use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::source::{DirEntry, FileKind, FileSource, Metadata, Next, Visitor, WalkError};
use crate::limits;

#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl FileSource for Disk {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = fs::metadata(path)?;
        #[cfg(unix)]
        let is_executable = Some(std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0);
        #[cfg(not(unix))]
        let is_executable = None;
        Ok(Metadata { kind: file_kind(metadata.file_type()), size: metadata.len(), is_executable })
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        // dunce leaves out Windows' `\\?\` prefix, with which the path would be below no other.
        dunce::canonicalize(path)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        // Checked before opening, because opening a named pipe waits for a writer.
        let Metadata { kind, size, .. } = self.metadata(path)?;
        if kind != FileKind::File {
            return Err(io::Error::other("not a regular file"));
        }
        if size > limit {
            return Err(limits::too_large(size, limit));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        File::open(path)?.take(size).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A walk would also open each folder among the entries.
    fn list(&self, folder: &Path, max: usize) -> io::Result<Vec<(OsString, FileKind)>> {
        let entries = fs::read_dir(folder)?.take(max);
        entries.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), file_kind(entry.file_type()?))))).collect()
    }

    fn walk(&self, folder: &Path, visit: Visitor) {
        let mut entries = WalkDir::new(folder).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let (next, is_folder) = match entry {
                Ok(entry) => {
                    let (kind, depth) = (file_kind(entry.file_type()), entry.depth());
                    (visit(Ok(&DirEntry { path: entry.into_path(), kind, depth })), kind == FileKind::Folder)
                }
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    let error = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                    (visit(Err(WalkError { path, error })), false)
                }
            };
            match next {
                Next::Stop => return,
                Next::Skip if is_folder => entries.skip_current_dir(),
                Next::Skip | Next::Continue => {}
            }
        }
    }
}

fn file_kind(file_type: FileType) -> FileKind {
    if file_type.is_file() {
        FileKind::File
    } else if file_type.is_dir() {
        FileKind::Folder
    } else if file_type.is_symlink() {
        FileKind::Symlink
    } else {
        FileKind::Other
    }
}
