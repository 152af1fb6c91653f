//! The files that make up a skill, and those that are left out of it.

use std::io;
use std::ops::Range;

use foldhash::HashSet;

use super::file::File;
use crate::fs::ReadError;
use crate::package::SKILL_FILE;
use crate::package::left_out::LeftOut;
use crate::paths;

/// Each list is sorted by path.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// The files that are packed and uploaded.
    pub kept: Vec<File>,
    pub left_out: Vec<LeftOut>,
    /// Folders, entries and ignore files that could not be read. The empty path is the whole skill.
    pub unreadable: Vec<(String, ReadError)>,
}

impl Files {
    pub fn new(kept: Vec<File>) -> Self {
        let mut files = Self { kept, ..Self::default() };
        files.sort();
        files
    }

    /// For a skill that could not be listed at all.
    pub(super) fn unreadable(error: io::Error) -> Self {
        Self { unreadable: vec![(String::new(), error.into())], ..Self::default() }
    }

    /// Restores the order after entries were added.
    pub fn sort(&mut self) {
        self.kept.sort_by(|a, b| a.path.cmp(&b.path));
        self.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        self.left_out.dedup_by(|a, b| a.path == b.path);
        self.unreadable.sort_by(|a, b| a.0.cmp(&b.0));
    }

    pub(super) fn mark_inner_skills(&mut self) {
        let skill_files = self.kept.iter().filter(|file| paths::file_name(&file.path) == SKILL_FILE);
        let folders: HashSet<String> = skill_files.map(|file| paths::parent(&file.path).to_owned()).collect();
        for file in &mut self.kept {
            file.in_inner_skill = paths::folders_above(&file.path).any(|folder| folders.contains(folder));
        }
    }

    /// Removes each file for which `why` returns an entry. The entry is for the file, or for a folder above it.
    pub fn leave_out(&mut self, why: impl Fn(&File) -> Option<LeftOut>) {
        for file in std::mem::take(&mut self.kept) {
            match why(&file) {
                Some(entry) => self.left_out.push(entry),
                None => self.kept.push(file),
            }
        }
        self.sort();
    }

    /// Adds `file`, and replaces any other at its path.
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
    pub fn under(&self, folder: &str) -> Range<usize> {
        range_under(&self.kept, |file| &file.path, folder)
    }

    /// The file at `path`, or the files below the folder at `path`.
    pub fn at_or_under(&self, path: &str) -> &[File] {
        self.get(path).map_or_else(|| &self.kept[self.under(path)], std::slice::from_ref)
    }

    pub fn left_out_under(&self, folder: &str) -> &[LeftOut] {
        &self.left_out[range_under(&self.left_out, |entry| &entry.path, folder)]
    }

    /// The entry of `left_out` for `path`, or for a folder above it.
    pub fn left_out_entry(&self, path: &str) -> Option<&LeftOut> {
        let mut steps = paths::folders_above(path).chain([path]);
        let index =
            steps.find_map(|step| self.left_out.binary_search_by(|entry| entry.path.as_str().cmp(step)).ok())?;
        Some(&self.left_out[index])
    }
}

fn range_under<T>(sorted: &[T], path_of: fn(&T) -> &String, folder: &str) -> Range<usize> {
    let prefix = if folder.is_empty() { String::new() } else { [folder, "/"].concat() };
    let start = sorted.partition_point(|item| *path_of(item) < prefix);
    start..start + sorted[start..].partition_point(|item| path_of(item).starts_with(&prefix))
}
