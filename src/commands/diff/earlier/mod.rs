//! The files as they were before a change: in a git revision, in another folder, or in an archive.
//!
//! Only what differs is kept, and all else is read from the current files. So both sides have the same paths, and what
//! belongs to no commit, such as an ignored file, is the same on both.

mod difference;
mod objects;
mod revision;
mod source;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::fs::{FileKind, FileTree};
use crate::limits;
use difference::{Content, OldEntry, files_below};

pub use difference::Difference;
pub use revision::from_revision;

/// The folder `from` in `copy` is taken as what the folder `top` of `current` was. Both are real paths.
pub fn from_copy(copy: &FileTree, from: &Path, current: &FileTree, top: &Path) -> Difference {
    let (mut earlier, mut present) = rayon::join(|| files_below(copy, from), || files_below(current, top));
    // One side may be kept inside the other, and is then not a part of it.
    if from != top {
        earlier.retain(|path, _| !(top.starts_with(from) && path.starts_with(top)));
        present.retain(|path, _| !(from.starts_with(top) && path.starts_with(from)));
    }
    let entry = |(path, kind): (PathBuf, FileKind)| {
        let here = top.join(path.strip_prefix(from).ok()?);
        if kind == FileKind::Symlink {
            return Some((here, OldEntry::Symlink(copy.read_link(&path).ok()?)));
        }
        let is_executable = copy.metadata(&path).is_ok_and(|metadata| metadata.is_executable == Some(true));
        Some((here, OldEntry::File { content: Content::Copy(copy.source(), path), is_executable }))
    };
    let old: Vec<(PathBuf, OldEntry)> = earlier.into_iter().filter_map(entry).collect();
    let same: Vec<bool> = old.par_iter().map(|(path, old)| is_same(current, path, old)).collect();
    Difference::new(current, top, old, &same, present)
}

fn is_same(current: &FileTree, path: &Path, old: &OldEntry) -> bool {
    match old {
        OldEntry::Symlink(target) => current.read_link(path).is_ok_and(|now| now == *target),
        OldEntry::File { content, is_executable } => {
            let Ok(now) = current.metadata(path) else { return false };
            let limit = limits::SKILL_BYTES;
            now.size == content.size()
                && now.is_executable.is_none_or(|now| now == *is_executable)
                && !current.is_symlink(path)
                && match content {
                    Content::Copy(copy, old) if now.size > limit => {
                        copy.sha256(old).is_ok_and(|old| current.sha256(path).is_ok_and(|new| new == old))
                    }
                    _ => current.read(path, limit).ok() == content.read(limit).ok(),
                }
        }
    }
}
