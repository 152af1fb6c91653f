//! Tells whether a file on disk is the one in a commit. `git diff` would run the repository's filters for that.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use gix_index::entry::stat::Options;
use gix_index::entry::{Flags, Mode, Stat};
use gix_index::hash::ObjectId;
use gix_index::{Entry, File};

use super::difference::{Content, OldEntry};
use super::git_program;
use super::objects::Blob;
use crate::fs::patterns::slash_bytes;
use crate::fs::{Disk, FileKind, FileSource, Repository, blob_id};
use crate::{limits, paths};

pub struct Checkout {
    top: PathBuf,
    repository: Repository,
    /// `None` before the first `git add`.
    index: Option<File>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Same,
    Changed,
    /// It has CRLF line endings, which git may or may not convert.
    Crlf {
        is_otherwise_same: bool,
    },
}

impl Checkout {
    pub fn open(top: &Path) -> Result<Self> {
        let repository =
            Repository::open(&Disk, top).with_context(|| format!("cannot read {}", paths::display(top)))?;
        let index =
            repository.index().map_err(|it| anyhow!("cannot read {}: {}", paths::display(&it.file), it.error))?;
        Ok(Self { top: top.to_owned(), repository, index })
    }

    fn entry(&self, path: &Path) -> Option<&Entry> {
        let relative = slash_bytes(path.strip_prefix(&self.top).ok()?);
        self.index.as_ref()?.entry_by_path(relative.as_slice().into())
    }

    /// The commit of each submodule.
    pub fn submodules(&self) -> Vec<(PathBuf, String)> {
        let Some(index) = &self.index else { return Vec::new() };
        let entries = index.entries().iter().filter(|entry| entry.mode == Mode::COMMIT);
        entries.map(|entry| (self.top.join(git_program::path_from(entry.path(index))), entry.id.to_string())).collect()
    }

    /// Whether a sparse checkout leaves `path` out.
    pub fn leaves_out(&self, path: &Path) -> bool {
        let is_skipped = |entry: &Entry| entry.flags.contains(Flags::SKIP_WORKTREE);
        let (Some(index), Ok(relative)) = (&self.index, path.strip_prefix(&self.top)) else { return false };
        // A sparse index has one entry for a whole folder, with a slash at its end.
        let mut folders = relative.ancestors().skip(1).map(|folder| [slash_bytes(folder), b"/".to_vec()].concat());
        self.entry(path).is_some_and(is_skipped)
            || folders.any(|folder| index.entry_by_path(folder.as_slice().into()).is_some_and(is_skipped))
    }

    /// Compares `old` with what is at `path` now, which is of `kind`.
    pub fn state(&self, path: &Path, kind: FileKind, old: &OldEntry) -> State {
        let is_same = match old {
            OldEntry::Symlink(target) => Disk.read_link(path).is_ok_and(|now| now == *target),
            OldEntry::File { content: Content::Blob(blob), is_executable } if kind == FileKind::File => {
                return self.file_state(path, blob, *is_executable).unwrap_or(State::Changed);
            }
            OldEntry::File { .. } => false,
        };
        if is_same { State::Same } else { State::Changed }
    }

    /// Whether git checked the symlink at `path` out as a text file, as it does where there are no symlinks.
    pub fn has_symlink_as_text(&self, path: &Path) -> bool {
        self.entry(path).is_some_and(|entry| entry.mode == Mode::SYMLINK) && !self.repository.has_symlinks
    }

    fn file_state(&self, path: &Path, blob: &Blob, was_executable: bool) -> Option<State> {
        let metadata = gix_index::fs::Metadata::from_path_no_follow(path).ok()?;
        let entry = self.entry(path);
        let is_executable = match entry {
            _ if cfg!(unix) && self.repository.has_executable_bits => metadata.is_executable(),
            Some(entry) => entry.mode == Mode::FILE_EXECUTABLE,
            None => was_executable,
        };
        let has_same_mode = is_executable == was_executable;
        let stat = Stat::from_fs(&metadata).ok()?;
        if has_same_mode
            && entry.is_some_and(|entry| {
                self.is_current(entry, &stat) && ObjectId::from_hex(blob.id.as_bytes()).is_ok_and(|id| id == entry.id)
            })
        {
            return Some(State::Same);
        }
        let bytes = Disk.read(path, limits::SKILL_BYTES).ok()?;
        let is_same =
            |bytes: &[u8]| has_same_mode && blob_id(Some(&self.repository), bytes).is_ok_and(|id| id == blob.id);
        if is_same(&bytes) {
            return Some(State::Same);
        }
        if bytes.contains(&0) || memchr::memmem::find(&bytes, b"\r\n").is_none() {
            return Some(State::Changed);
        }
        let kept = bytes.iter().enumerate().filter(|(at, _)| !bytes[*at..].starts_with(b"\r\n"));
        Some(State::Crlf { is_otherwise_same: is_same(&kept.map(|(_, byte)| *byte).collect::<Vec<_>>()) })
    }

    /// Whether the file is untouched since git noted its content.
    fn is_current(&self, entry: &Entry, stat: &Stat) -> bool {
        // Git does the same: a file that is as new as the index may have changed again within one tick of the clock.
        let options = Options { use_nsec: true, ..Options::default() };
        let is_racy = self.index.as_ref().is_none_or(|index| entry.stat.is_racy(index.timestamp(), options));
        !is_racy && entry.stat.matches(stat, options)
    }

    /// For each file, whether git turns its CRLF into LF in a commit.
    pub fn converts_line_endings(&self, files: &[&Path]) -> Result<Vec<bool>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let relative = files.iter().map(|file| slash_bytes(file.strip_prefix(&self.top).unwrap_or(file)));
        let input: Vec<u8> = relative.flat_map(|path| path.into_iter().chain([0])).collect();
        let output = git_program::filter(&self.top, &["check-attr", "-z", "--stdin", "text", "eol"], &input)
            .context("cannot run git to read the attributes")?;
        // For each file: its path, `text`, a value, its path, `eol`, a value.
        let fields: Vec<&[u8]> = output.split(|byte| *byte == 0).collect();
        let converts = |answer: &[&[u8]]| match (answer[2], answer[5]) {
            (b"unset", _) => false,
            (b"unspecified", b"unspecified") => self.repository.has_autocrlf,
            _ => true,
        };
        Ok(fields.chunks_exact(6).map(converts).collect())
    }
}
