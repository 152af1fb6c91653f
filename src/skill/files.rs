//! The files that make up a skill, and those that are left out of it.

use std::path::Path;

use foldhash::HashSet;

use super::file::{File, Unread};
use super::folder;
pub use super::left_out::{LeftOut, Reason};
use crate::discover::{Kind, Root, SKILL_FILE};
use crate::paths;

#[derive(Clone, Debug, Default)]
pub struct Files {
    /// What ships, sorted by path.
    pub kept: Vec<File>,
    pub left_out: Vec<LeftOut>,
    /// Folders and entries that could not be listed.
    pub unread: Vec<(String, Unread)>,
}

impl Files {
    pub fn new(mut kept: Vec<File>) -> Self {
        kept.sort_by(|a, b| a.path.cmp(&b.path));
        Self { kept, ..Self::default() }
    }

    /// For a skill of which nothing can be told.
    pub(super) fn unreadable(error: std::io::Error) -> Self {
        Self { unread: vec![(String::new(), error.into())], ..Self::default() }
    }

    /// Lists the skill's folder. The skill file itself is the caller's to add, as it is kept whatever it is.
    pub fn list(root: &Root) -> Self {
        let mut files = folder::list(root).unwrap_or_else(Self::unreadable);
        files.kept.sort_by(|a, b| a.path.cmp(&b.path));
        files.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        files.unread.sort_by(|a, b| a.0.cmp(&b.0));
        files.mark_inner_skills();
        files
    }

    /// Adds a file that only an editor has so far, if it lies in the skill and would ship.
    pub(super) fn add_unsaved(&mut self, root: &Root, disk: &Path) {
        let path = paths::relative(disk, root.path());
        let is_new = disk.starts_with(root.path()) && disk.symlink_metadata().is_err();
        let is_left_out = || Reason::by_name(&path, false).is_some() || self.leaving_out(&path).is_some();
        if root.kind == Kind::Folder && is_new && !is_left_out() {
            self.put(File::on_disk(path, disk.to_owned()));
            self.mark_inner_skills();
        }
    }

    fn mark_inner_skills(&mut self) {
        let inner = self.kept.iter().filter(|file| paths::file_name(&file.path) == SKILL_FILE);
        let folders: HashSet<String> =
            inner.map(|file| paths::parent(&file.path).to_owned()).filter(|folder| !folder.is_empty()).collect();
        for file in self.kept.iter_mut().filter(|_| !folders.is_empty()) {
            file.in_inner_skill = paths::folders_above(&file.path).any(|folder| folders.contains(folder));
        }
    }

    /// Adds `file`, in place of any other at its path.
    pub fn put(&mut self, file: File) {
        match self.kept.binary_search_by(|kept| kept.path.cmp(&file.path)) {
            Ok(index) => self.kept[index] = file,
            Err(index) => self.kept.insert(index, file),
        }
    }

    pub fn index_of(&self, path: &str) -> Option<usize> {
        self.kept.binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.index_of(path).map(|index| &self.kept[index])
    }

    /// The indices of the files below `folder`.
    pub fn under(&self, folder: &str) -> std::ops::Range<usize> {
        let prefix = if folder.is_empty() { String::new() } else { [folder, "/"].concat() };
        let start = self.kept.partition_point(|file| file.path < prefix);
        start..start + self.kept[start..].partition_point(|file| file.path.starts_with(&prefix))
    }

    /// The entry that keeps `path` out, be it the path's own or a folder's above it.
    pub fn leaving_out(&self, path: &str) -> Option<&LeftOut> {
        let mut ways = paths::folders_above(path).chain([path]);
        ways.find_map(|way| self.left_out.binary_search_by(|entry| entry.path.as_str().cmp(way)).ok())
            .map(|index| &self.left_out[index])
    }
}
