//! A file source together with its ignore rules.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use gix_index::entry::Mode;

use super::disk::Disk;
use super::ignore::{Filter, IgnoreCache, Purpose};
use super::listed::Listed;
use super::memory::Memory;
use super::overlay::Overlay;
use super::source::FileSource;
use crate::paths;

/// Something that git has, and that its checkout lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotCheckedOut {
    Submodule,
    /// Git wrote the target's path into a regular file.
    Symlink,
}

/// The files that one run sees. It remembers ignore files and git's index, so make a new one after files change.
#[derive(Clone, Debug)]
pub struct FileTree {
    source: Arc<dyn FileSource>,
    ignores: Arc<IgnoreCache>,
}

impl FileTree {
    pub fn disk() -> Self {
        Self::new(Disk)
    }

    /// The disk, for a run that creates, renames and removes nothing. Each folder in `top` is listed only once.
    pub fn unchanging_disk(top: &Path) -> Self {
        match Disk.canonicalize(top) {
            Ok(real) => Self::new(Listed::new(Arc::new(Disk), &real)),
            Err(_) => Self::disk(),
        }
    }

    pub fn new(source: impl FileSource + 'static) -> Self {
        Self { source: Arc::new(source), ignores: Arc::default() }
    }

    /// This tree with some files replaced or added. Ignore files that were already read stay as they were.
    pub fn with_changes(&self, changes: Memory) -> Self {
        Self { source: Arc::new(Overlay { changes, base: self.source.clone() }), ignores: self.ignores.clone() }
    }

    pub fn source(&self) -> Arc<dyn FileSource> {
        self.source.clone()
    }

    /// Says what git ignores below `folder`, for a search for skills. The folder itself counts as not ignored.
    pub fn search_filter(&self, folder: &Path) -> Filter<'_> {
        Filter::new(&*self.source, &self.ignores, folder, Purpose::Search)
    }

    /// Says what is left out of a bundle below `folder`. `skill_file` is `None` for a folder of shared files.
    pub fn bundle_filter(&self, folder: &Path, skill_file: Option<&str>) -> Filter<'_> {
        Filter::new(&*self.source, &self.ignores, folder, Purpose::Bundle { skill_file })
    }

    /// What is not checked out at or below `folder`, by the path from there.
    pub fn not_checked_out(&self, folder: &Path) -> Vec<(String, NotCheckedOut)> {
        let filter = self.search_filter(folder);
        let Some(repository) = filter.repository() else { return Vec::new() };
        let mut found = Vec::new();
        for (path, mode) in repository.links_in(filter.real_top()) {
            let below = paths::join("", &paths::relative(path, filter.real_top()));
            if *mode == Mode::SYMLINK {
                if !repository.has_symlinks && !self.is_symlink(path) && self.is_file(path) {
                    found.push((below, NotCheckedOut::Symlink));
                }
            } else if self.list(path, 1).is_ok_and(|entries| entries.is_empty()) {
                found.push((below, NotCheckedOut::Submodule));
            } else if !below.is_empty() && !self.is_symlink(path) && self.exists(&path.join(".git")) {
                let inner = self.not_checked_out(path).into_iter();
                found.extend(inner.map(|(path, kind)| (paths::join(&below, &path), kind)));
            }
        }
        found
    }
}

impl Deref for FileTree {
    type Target = dyn FileSource;

    fn deref(&self) -> &Self::Target {
        &*self.source
    }
}
