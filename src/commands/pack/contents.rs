//! What is reported about one skill or plugin, and what became of it. It holds none of the archive's bytes.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::output::{self, Output, Written};
use crate::engine::diagnostic::Diagnostic;
use crate::fs::staging::Staged;
use crate::fs::{Disk, FileSource};
use crate::hosts::Severity;
use crate::package::discover::Root;
use crate::package::left_out::LeftOut;
use crate::paths;
use crate::text::words::counted;

#[derive(Default)]
pub struct Contents {
    /// The skill's path, as every output shows it.
    pub path: String,
    pub name: String,
    /// `metadata.version` or `version`, as typed.
    pub version: Option<String>,
    pub description: String,
    pub files: Vec<BundledFile>,
    pub left_out: Vec<LeftOut>,
    /// How the bundle differs from the skill on disk.
    pub changes: Vec<BundleChange>,
    /// The skills to install together with it.
    pub needs: Vec<String>,
    /// The files from outside the skill that `--adapt` added.
    pub taken_in: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether a warning stops the bundle too.
    pub is_strict: bool,
}

pub struct BundledFile {
    /// From the skill's folder in the archive.
    pub path: String,
    pub size: u64,
    pub is_executable: bool,
    /// Whether it is in a git repository that does not track it.
    pub is_untracked: bool,
}

pub struct BundleChange {
    pub what: String,
    pub loss: Option<Loss>,
}

/// A behaviour that the skill has in Claude Code, and that its bundle loses.
pub struct Loss {
    pub what: &'static str,
    /// Whether the model may now do what the author forbade.
    pub is_unsafe: bool,
}

impl Contents {
    /// For a skill that could not be bundled.
    pub fn unknown(root: &Root) -> Self {
        Self { path: paths::display(root.path()), name: paths::name_of(root.path()).to_owned(), ..Self::default() }
    }

    pub fn errors(&self) -> usize {
        self.count(Severity::Error)
    }

    pub fn failing_warnings(&self) -> usize {
        if self.is_strict { self.count(Severity::Warning) + usize::from(self.unsafe_loss().is_some()) } else { 0 }
    }

    /// It counts as a warning, and is shown even in a quiet run.
    pub fn unsafe_loss(&self) -> Option<&Loss> {
        self.changes.iter().flat_map(|change| &change.loss).find(|loss| loss.is_unsafe)
    }

    /// Whether the findings let the bundle ship.
    pub fn passes(&self) -> bool {
        self.errors() + self.failing_warnings() == 0
    }

    /// Why the bundle does not pass. Call it before the findings are moved to the run's report.
    pub fn failure(&self) -> String {
        match self.errors() {
            0 if let Some(loss) = self.unsafe_loss() => {
                format!("once it is uploaded, {}, which `--strict` does not allow", loss.what)
            }
            0 => format!("it has {}, and `--strict` allows none", counted(self.failing_warnings(), "warning")),
            errors => format!("it has {}", counted(errors, "error")),
        }
    }

    pub fn untracked(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|file| file.is_untracked).map(|file| &*file.path)
    }

    pub fn size(&self) -> u64 {
        self.files.iter().map(|file| file.size).fold(0, u64::saturating_add)
    }

    fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}

impl From<String> for BundleChange {
    fn from(what: String) -> Self {
        Self { what, loss: None }
    }
}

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
    /// It has the same files as the skill at this path, which ships for both.
    Copy(String),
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
            let is_changed = Disk.sha256(path).ok().as_ref() != Some(&staged.sha256);
            self.result = match staged.move_to(path).with_context(|| output::cannot_write(path)) {
                Ok(()) => PackResult::Packed(Written {
                    path: path.clone(),
                    size: staged.size,
                    sha256: staged.sha256,
                    is_changed,
                }),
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
