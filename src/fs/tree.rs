//! A file source together with its ignore rules.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checkout::Checkout;
use super::disk::Disk;
use super::ignore::{Filter, IgnoreCache, Purpose};
use super::memory::{Memory, Overlay};
use super::source::FileSource;
use crate::paths;

/// The files that one run sees. It remembers folders, ignore files and git's index, so make a new one after files change.
#[derive(Clone, Debug)]
pub struct FileTree {
    source: Arc<dyn FileSource>,
    ignores: Arc<IgnoreCache>,
}

impl FileTree {
    /// The working tree around the `named` paths. It does not see the files that are created or renamed later.
    pub fn checkout(named: &[PathBuf]) -> Self {
        let tops = named.iter().flat_map(|path| match Disk.is_dir(path) {
            true => vec![path.clone()],
            false => vec![paths::working_directory().to_owned(), paths::absolute(path).with_file_name("")],
        });
        Self::new(Checkout::new(tops.collect::<BTreeSet<_>>()))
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
        Filter::new(&*self.source, &self.ignores, folder, folder, Purpose::Search)
    }

    /// Says what is left out of a bundle below `folder`. The ignore files above `link` apply too, if that is a symlink
    /// to the folder. `skill_file` is `None` for a folder that is no skill.
    pub fn bundle_filter(&self, folder: &Path, link: &Path, skill_file: Option<&str>) -> Filter<'_> {
        Filter::new(&*self.source, &self.ignores, folder, link, Purpose::Bundle { skill_file })
    }
}

impl Deref for FileTree {
    type Target = dyn FileSource;

    fn deref(&self) -> &Self::Target {
        &*self.source
    }
}
