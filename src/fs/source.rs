//! The interface through which all files are read.

use std::ffi::OsString;
use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git::Repository;
use crate::limits;
use crate::text::source::{Encoding, Source};

/// In one path. Linux gives up after as many.
pub const MAX_SYMLINKS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Symlink,
    /// A pipe, a socket or a device.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub size: u64,
    /// `None` if neither the disk nor git knows.
    pub is_executable: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct DirEntry {
    pub path: PathBuf,
    /// A symlink is not followed.
    pub kind: FileKind,
    /// 1 for an entry directly in the folder where the walk started.
    pub depth: usize,
}

/// A folder that could not be listed.
#[derive(Debug)]
pub struct WalkError {
    pub path: PathBuf,
    pub error: io::Error,
}

/// How a walk goes on after an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Continue,
    /// Do not enter this folder. For any other entry, the same as `Continue`.
    Skip,
    Stop,
}

pub type Visitor<'a> = &'a mut dyn FnMut(Result<&DirEntry, WalkError>) -> Next;

/// A tree of files: on disk, in memory, or one on top of the other.
pub trait FileSource: Debug + Send + Sync {
    /// Follows symlinks.
    fn kind(&self, path: &Path) -> io::Result<FileKind>;

    /// For a regular file. Follows symlinks.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// The target of a symlink, as it is written. Fails for anything else.
    fn read_link(&self, path: &Path) -> io::Result<PathBuf>;

    /// The path with every symlink resolved.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;

    /// Reads a regular file. One of over `limit` bytes fails with [`io::ErrorKind::FileTooLarge`].
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// The SHA-256 of a regular file of any size.
    fn sha256(&self, path: &Path) -> io::Result<String> {
        self.read(path, u64::MAX).map(|bytes| crate::text::digest::sha256(&bytes))
    }

    /// The names and kinds of up to `max` entries of `folder`, in no fixed order.
    fn list(&self, folder: &Path, max: usize) -> io::Result<Vec<(OsString, FileKind)>>;

    /// Visits everything below `folder`, each folder before its contents. Symlinks below it are not followed.
    fn walk(&self, folder: &Path, visit: Visitor) {
        walk_by_listing(&|folder| self.list(folder, usize::MAX), folder, 1, visit);
    }

    fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.kind(path).is_ok_and(|kind| kind == FileKind::File)
    }

    fn is_dir(&self, path: &Path) -> bool {
        self.kind(path).is_ok_and(|kind| kind == FileKind::Folder)
    }

    fn is_symlink(&self, path: &Path) -> bool {
        self.read_link(path).is_ok()
    }

    /// Like `exists`, but also true for a symlink that leads nowhere.
    fn has_entry(&self, path: &Path) -> bool {
        self.exists(path) || self.is_symlink(path)
    }

    /// Reads and decodes a file of up to [`limits::TEXT_FILE_BYTES`].
    fn read_source(&self, path: &Path) -> io::Result<Source> {
        self.read(path, limits::TEXT_FILE_BYTES).map(Source::decode)
    }

    /// Reads a file that is useless unless all of it decodes, such as a config.
    fn read_text(&self, path: &Path, limit: u64) -> io::Result<String> {
        let source = Source::decode(self.read(path, limit)?);
        match source.encoding {
            Encoding::Utf8 | Encoding::Utf16 => Ok(source.text),
            Encoding::InvalidUtf8(_) | Encoding::Binary => Err(io::Error::other("not UTF-8 text; save it as UTF-8")),
        }
    }

    /// Whether `path` is from an earlier commit. Git tracked it then, whatever its index says now.
    fn was_tracked(&self, _path: &Path) -> bool {
        false
    }

    /// The repository whose top folder is `folder`.
    fn repository_at(&self, _folder: &Path) -> Option<Arc<Repository>> {
        None
    }

    /// A path that the user typed, in the letter case that the disk has.
    fn as_stored(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// The nearest folder at or above `path` that holds `.git`.
    fn repository_root<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().find(|folder| self.exists(&folder.join(".git")))
    }
}

pub fn too_many_symlinks() -> io::Error {
    io::Error::other("too many levels of symbolic links")
}

type List<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<(OsString, FileKind)>>;

/// `depth` is that of the entries of `folder`.
fn walk_by_listing(list: List, folder: &Path, depth: usize, visit: Visitor) -> Next {
    let entries = match list(folder) {
        Ok(entries) => entries,
        Err(error) => return visit(Err(WalkError { path: folder.to_owned(), error })),
    };
    for (name, kind) in entries {
        let entry = DirEntry { path: folder.join(name), kind, depth };
        let mut next = visit(Ok(&entry));
        if next == Next::Continue && kind == FileKind::Folder {
            next = walk_by_listing(list, &entry.path, depth + 1, visit);
        }
        if next == Next::Stop {
            return next;
        }
    }
    Next::Continue
}
