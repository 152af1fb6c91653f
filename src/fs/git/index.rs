//! Git's index: the tracked files, each with its mode and content.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gix_ignore::glob::pattern::Case;
use gix_index::entry::stat::Options;
use gix_index::entry::{Flags, Mode, Stat};
use gix_index::{Entry, File, hash};
use unicode_normalization::UnicodeNormalization;

use super::{UnreadableRules, program};
use crate::fs::patterns::slash_bytes;
use crate::limits;

#[derive(Debug)]
pub struct Index {
    root: PathBuf,
    names: NameRules,
    /// `None` before the first `git add`.
    file: Option<File>,
    /// Each entry's comparable path, with its position in `file`. Sorted.
    keys: OnceLock<Vec<(Vec<u8>, usize)>>,
}

/// How a name on disk is compared with one in the index.
#[derive(Clone, Copy, Debug)]
pub struct NameRules {
    pub case: Case,
    /// macOS lists accented names decomposed, and git stores them composed.
    pub are_composed: bool,
}

/// One tracked file, symlink or submodule. A sparse index also has entries for whole folders.
#[derive(Clone, Copy)]
pub struct Tracked<'a> {
    file: &'a File,
    entry: &'a Entry,
}

impl Index {
    /// gix reads the disk by itself, because a split index is in two files.
    pub(super) fn read(root: &Path, path: &Path, hash: hash::Kind, names: NameRules) -> Result<Self, UnreadableRules> {
        let mut index = Self { root: root.to_owned(), names, file: None, keys: OnceLock::new() };
        if path.is_file() {
            let options =
                gix_index::decode::Options { alloc_limit_bytes: Some(limits::GIT_INDEX_BYTES), ..Default::default() };
            let file = File::at(path, hash, true, options).map_err(|it| UnreadableRules::damaged(path, "index", it))?;

            index.file = Some(file);
        }
        Ok(index)
    }

    pub fn entries(&self) -> impl Iterator<Item = Tracked<'_>> {
        self.file.iter().flat_map(|file| file.entries().iter().map(move |entry| Tracked { file, entry }))
    }

    pub fn get(&self, path: &Path) -> Option<Tracked<'_>> {
        let key = self.key(path);
        self.starting_with(key.clone()).next().filter(|(found, _)| *found == key).map(|(_, tracked)| tracked)
    }

    /// The entries below `folder`, at any depth.
    pub fn below(&self, folder: &Path) -> impl Iterator<Item = Tracked<'_>> + use<'_> {
        let mut prefix = self.key(folder);
        if !prefix.is_empty() {
            prefix.push(b'/');
        }
        self.starting_with(prefix).map(|(_, tracked)| tracked)
    }

    /// Whether `path` is tracked, or is a folder that holds a tracked file.
    pub fn tracks(&self, path: &Path) -> bool {
        self.get(path).is_some() || self.below(path).next().is_some()
    }

    fn starting_with(&self, prefix: Vec<u8>) -> impl Iterator<Item = (&[u8], Tracked<'_>)> + use<'_> {
        let keys = self.keys.get_or_init(|| {
            let mut keys: Vec<_> =
                self.entries().map(|it| self.names.key(it.entry.path(it.file).to_vec())).zip(0..).collect();
            keys.sort_unstable();
            keys
        });
        let following = keys[keys.partition_point(|(key, _)| *key < prefix)..].iter();
        following.take_while(move |(key, _)| key.starts_with(&prefix)).filter_map(|(key, position)| {
            let file = self.file.as_ref()?;
            Some((key.as_slice(), Tracked { file, entry: file.entries().get(*position)? }))
        })
    }

    fn key(&self, path: &Path) -> Vec<u8> {
        self.names.key(slash_bytes(path.strip_prefix(&self.root).unwrap_or(path)))
    }
}

impl NameRules {
    fn key(self, mut path: Vec<u8>) -> Vec<u8> {
        if self.case == Case::Fold {
            path.make_ascii_lowercase();
        }
        match str::from_utf8(&path) {
            Ok(text) if self.are_composed => text.nfc().collect::<String>().into_bytes(),
            _ => path,
        }
    }
}

impl Tracked<'_> {
    /// From the top of the repository.
    pub fn path(self) -> PathBuf {
        program::path_from(self.entry.path(self.file))
    }

    pub fn has_name(self, name: &str) -> bool {
        self.entry.path(self.file).rsplit(|byte| *byte == b'/').next() == Some(name.as_bytes())
    }

    /// The name of its content, or a submodule's commit.
    pub fn id(self) -> String {
        self.entry.id.to_string()
    }

    pub fn is_executable(self) -> bool {
        self.entry.mode == Mode::FILE_EXECUTABLE
    }

    pub fn is_symlink(self) -> bool {
        self.entry.mode == Mode::SYMLINK
    }

    pub fn is_submodule(self) -> bool {
        self.entry.mode == Mode::COMMIT
    }

    pub fn is_folder(self) -> bool {
        self.entry.mode == Mode::DIR
    }

    /// Whether a sparse checkout leaves it out.
    pub fn is_sparse(self) -> bool {
        self.entry.flags.contains(Flags::SKIP_WORKTREE)
    }

    /// Whether the file at `path` is untouched since git noted its content.
    pub fn is_current(self, path: &Path) -> bool {
        let stat = gix_index::fs::Metadata::from_path_no_follow(path).ok().and_then(|it| Stat::from_fs(&it).ok());
        // Git does the same: a file that is as new as the index may have changed again within one tick of the clock.
        let (noted, options) = (self.entry.stat, Options { use_nsec: true, ..Options::default() });
        !noted.is_racy(self.file.timestamp(), options) && stat.is_some_and(|stat| noted.matches(&stat, options))
    }
}
