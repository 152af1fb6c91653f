//! Which files differ between an earlier tree and the current one.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use foldhash::{HashMap, HashSet};

use super::objects::Blob;
use super::source::{Earlier, OldNode};
use crate::fs::{FileKind, FileSource, FileTree, IgnoreFile, Next};
use crate::paths;

/// What was at a path.
#[derive(Clone, Debug)]
pub enum OldEntry {
    File { content: Content, is_executable: bool },
    Symlink(PathBuf),
}

#[derive(Clone, Debug)]
pub enum Content {
    Blob(Blob),
    Copy(Arc<dyn FileSource>, PathBuf),
}

impl Content {
    pub fn size(&self) -> u64 {
        match self {
            Self::Blob(blob) => blob.size().unwrap_or(0),
            Self::Copy(source, path) => source.metadata(path).map_or(0, |metadata| metadata.size),
        }
    }

    pub fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        match self {
            Self::Blob(blob) => blob.read(limit),
            Self::Copy(source, path) => source.read(path, limit),
        }
    }
}

/// All its paths are absolute.
pub struct Difference {
    current: FileTree,
    top: PathBuf,
    /// `None` for a file that was added.
    changed: BTreeMap<PathBuf, Option<OldEntry>>,
    old_folders: HashSet<PathBuf>,
    /// Changed or not, because one that did not change may lead to a file that did.
    old_symlinks: Vec<(PathBuf, PathBuf)>,
    /// Submodules that changed, but whose files are not on this machine.
    pub unread_submodules: Vec<PathBuf>,
}

impl Difference {
    /// `old` is everything that was below `top`, `present` is what is there now, and `same` says which are equal.
    pub(super) fn new(
        current: &FileTree,
        top: &Path,
        old: Vec<(PathBuf, OldEntry)>,
        same: &[bool],
        present: HashMap<PathBuf, FileKind>,
    ) -> Self {
        let (changed, old_folders, old_symlinks, unread_submodules) = Default::default();
        let (current, top) = (current.clone(), top.to_owned());
        let mut difference = Self { current, top, changed, old_folders, old_symlinks, unread_submodules };
        let mut added = present;
        let mut unchanged = HashSet::default();
        for ((path, entry), is_same) in old.into_iter().zip(same) {
            added.remove(&path);
            difference.add_old(&path, &entry);
            if *is_same {
                unchanged.insert(path);
            } else {
                difference.changed.insert(path, Some(entry));
            }
        }
        difference.changed.extend(added.into_keys().map(|path| (path, None)));
        difference.add_newly_ignored(&unchanged);
        difference
    }

    fn add_old(&mut self, path: &Path, entry: &OldEntry) {
        for folder in path.ancestors().skip(1) {
            if self.old_folders.contains(folder) {
                break;
            }
            self.old_folders.insert(folder.to_owned());
        }
        if let OldEntry::Symlink(target) = entry {
            self.old_symlinks.push((path.to_owned(), target.clone()));
        }
    }

    /// A change must not hide a new file with a `.gitignore` line that it also adds.
    fn add_newly_ignored(&mut self, unchanged: &HashSet<PathBuf>) {
        let is_gitignore = |path: &Path| path.ends_with(IgnoreFile::GITIGNORE);
        if self.paths().any(is_gitignore) {
            let present = files_below(&self.undo(is_gitignore), &self.top);
            for path in present.into_keys().filter(|path| !unchanged.contains(path)) {
                self.changed.entry(path).or_insert(None);
            }
        }
    }

    /// The files and symlinks that were added, removed or changed, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.changed.keys().map(PathBuf::as_path)
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.changed.contains_key(path)
    }

    pub fn current(&self) -> &FileTree {
        &self.current
    }

    /// The current files, with the changes undone at each path that `is_undone` accepts.
    pub fn undo(&self, is_undone: impl Fn(&Path) -> bool) -> FileTree {
        let is_all = self.paths().all(&is_undone);
        let mut nodes: HashMap<PathBuf, OldNode> = HashMap::default();
        let mut restored_folders = BTreeSet::new();
        for (path, entry) in self.changed.iter().filter(|(path, _)| is_undone(path)) {
            if let Some(entry) = entry {
                nodes.insert(path.clone(), OldNode::Entry(entry.clone()));
                restored_folders.extend(path.ancestors().skip(1).take_while(|folder| *folder != self.top));
                continue;
            }
            // A folder that is new goes too, unless it may hold other changes that stay.
            let is_new = |above: &&Path| *above != self.top && !self.old_folders.contains(*above);
            let outermost = if is_all { path.ancestors().take_while(is_new).last() } else { None };
            nodes.entry(outermost.unwrap_or(path).to_owned()).or_insert(OldNode::Absent);
        }
        for folder in restored_folders {
            let is_gone = !self.current.is_dir(folder) || self.current.is_symlink(folder);
            nodes.insert(folder.to_owned(), OldNode::Folder { is_gone });
        }
        for (link, target) in self.old_symlinks.iter().filter(|(link, _)| !self.contains(link)) {
            nodes.insert(link.clone(), OldNode::Entry(OldEntry::Symlink(target.clone())));
        }
        FileTree::new(Earlier::new(self.current.source(), nodes))
    }

    /// Fails if a file was needed that git does not have. What was compared with it cannot be trusted.
    pub fn require_complete(&self) -> Result<()> {
        for (path, entry) in &self.changed {
            if let Some(OldEntry::File { content: Content::Blob(blob), .. }) = entry
                && let Some(command) = blob.fetch_command_if_missed()
            {
                bail!("this clone lacks the earlier content of {}; fetch it with `{command}`", paths::display(path));
            }
        }
        Ok(())
    }
}

/// The files and symlinks below `top` that git does not ignore.
pub(super) fn files_below(tree: &FileTree, top: &Path) -> HashMap<PathBuf, FileKind> {
    let mut filter = tree.search_filter(top);
    let mut files = HashMap::default();
    tree.walk(top, &mut |entry| {
        // The search for skills reports a folder that cannot be read.
        let Ok(entry) = entry else { return Next::Continue };
        if entry.path.ends_with(".git") || filter.excludes(&entry.path, entry.kind).is_some() {
            return Next::Skip;
        }
        if matches!(entry.kind, FileKind::File | FileKind::Symlink) {
            files.insert(entry.path.clone(), entry.kind);
        }
        Next::Continue
    });
    files
}
