//! What became of one skill or plugin.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::contents::Contents;
use super::output::{self, Output, Written};
use crate::fs::staging::Staged;

pub struct PackRow {
    pub contents: Contents,
    pub result: PackResult,
    /// The plugin that the skill is a part of.
    pub plugin: Option<usize>,
    pub(super) staged: Option<Staged>,
}

pub enum PackResult {
    Packed(Written),
    /// It passed, and belongs at this path.
    Listed(PathBuf),
    /// Nothing is wrong with it, but it does not ship for this reason.
    Skipped(String),
    Failed {
        why: String,
        /// The run itself failed, as opposed to a check.
        is_fatal: bool,
        /// An archive from an earlier run, which is now out of date.
        stale: Option<PathBuf>,
    },
}

impl PackResult {
    pub(super) fn rejected(why: String) -> Self {
        Self::Failed { why, is_fatal: false, stale: None }
    }

    pub(super) fn fatal(error: &anyhow::Error) -> Self {
        Self::Failed { why: format!("{error:#}"), is_fatal: true, stale: None }
    }
}

impl PackRow {
    pub(super) fn new(contents: Contents, result: PackResult) -> Self {
        Self { contents, result, plugin: None, staged: None }
    }

    pub(super) fn rejected(contents: Contents) -> Self {
        let result = PackResult::rejected(contents.failure());
        Self::new(contents, result)
    }

    /// `built` has the archive's path, and the archive unless the run only lists.
    pub(super) fn built(contents: Contents, built: Result<(PathBuf, Option<Staged>)>) -> Self {
        match built {
            Ok((path, staged)) => Self { staged, ..Self::new(contents, PackResult::Listed(path)) },
            Err(error) => Self::new(contents, PackResult::fatal(&error)),
        }
    }

    pub(super) fn is_ready(&self) -> bool {
        matches!(self.result, PackResult::Listed(_))
    }

    pub fn is_failed(&self) -> bool {
        matches!(self.result, PackResult::Failed { .. })
    }

    pub fn written(&self) -> Option<&Written> {
        if let PackResult::Packed(written) = &self.result { Some(written) } else { None }
    }

    /// Moves the archive to its path.
    pub(super) fn publish(&mut self) {
        if let (PackResult::Listed(path), Some(staged)) = (&self.result, self.staged.take()) {
            self.result = match staged.move_to(path).with_context(|| output::cannot_write(path)) {
                Ok(()) => PackResult::Packed(Written { path: path.clone(), size: staged.size, sha256: staged.sha256 }),
                Err(error) => PackResult::fatal(&error),
            };
        }
    }

    pub(super) fn find_stale(&mut self, output: &Output) {
        if let PackResult::Failed { stale, .. } = &mut self.result {
            *stale = output.earlier_archive(&self.contents.name);
        }
    }
}
