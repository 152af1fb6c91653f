//! The files on disk, exactly as a host on this machine sees them.

use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use walkdir::WalkDir;

use super::source::{DirEntry, FileKind, FileSource, Metadata, Next, Visitor, WalkError};
use crate::{limits, paths};

#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl FileSource for Disk {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Ok(file_kind(fs::metadata(path)?.file_type()))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = fs::metadata(path)?;
        #[cfg(unix)]
        let is_executable = Some(std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0);
        #[cfg(not(unix))]
        let is_executable = None;
        Ok(Metadata { size: metadata.len(), is_executable })
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        // dunce leaves out Windows' `\\?\` prefix, with which the path would be below no other.
        dunce::canonicalize(path)
    }

    fn sha256(&self, path: &Path) -> io::Result<String> {
        size_of_regular_file(path)?;
        crate::text::digest::sha256_of_stream(File::open(path)?)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let size = size_of_regular_file(path)?;
        if size > limit {
            return Err(limits::too_large(size, limit));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        File::open(path)?.take(size).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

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

/// Fails for anything else. Call it before opening, because opening a named pipe waits for a writer.
fn size_of_regular_file(path: &Path) -> io::Result<u64> {
    let metadata = fs::metadata(path)?;
    if metadata.is_file() { Ok(metadata.len()) } else { Err(io::Error::other("not a regular file")) }
}

/// A symlink is not followed.
pub(super) fn entry_kind(path: &Path) -> io::Result<FileKind> {
    Ok(file_kind(fs::symlink_metadata(path)?.file_type()))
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

/// The path to `file` through the symlink by which the user's shell entered the working directory, if there is one.
pub fn as_entered(file: &Path) -> Option<PathBuf> {
    static ENTERED: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let (entered, real) = (PathBuf::from(std::env::var_os("PWD")?), paths::working_directory());
        (entered.is_absolute() && entered != real && Disk.canonicalize(&entered).ok()? == real).then_some(entered)
    });
    let mut steps = ENTERED.as_ref()?.ancestors().zip(paths::working_directory().ancestors());
    let (entered, real) = steps.find(|(_, real)| file.starts_with(real))?;
    let file_there = entered.join(file.strip_prefix(real).ok()?);
    (entered != real && Disk.canonicalize(entered).ok()? == real).then_some(file_there)
}
