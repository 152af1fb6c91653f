//! What is not checked: the config's `exclude`, and the `--exclude` flag.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::patterns::Patterns;
use crate::paths;

#[derive(Debug)]
pub struct Excludes {
    pub(super) in_file: Patterns,
    pub(super) flag: ExcludeFlag,
}

impl Excludes {
    /// Whether a pattern names `path` or a folder above it.
    pub fn matches(&self, path: &Path, is_folder: bool) -> bool {
        self.in_file.matches(path, is_folder) || self.flag.matches(path, is_folder)
    }
}

/// The patterns of `--exclude`, once for each folder that they are relative to.
#[derive(Clone, Debug, Default)]
pub struct ExcludeFlag(Arc<[Patterns]>);

impl ExcludeFlag {
    /// The patterns are relative to the working directory, and to each of the `named` paths, which may be outside it.
    pub fn new(patterns: &[String], named: &[PathBuf]) -> Result<Self> {
        if patterns.is_empty() {
            return Ok(Self::default());
        }
        let mut lists = vec![Patterns::new(paths::working_directory(), patterns).context("--exclude")?];
        for path in named {
            // A shell completes `../repo/vendor` or `/repo/vendor`, which would match nothing as a pattern.
            let typed = path.to_string_lossy();
            let inside = |pattern: &String| match pattern.strip_prefix(typed.trim_end_matches('/')) {
                Some(rest) if rest.starts_with('/') => rest.to_owned(),
                _ => pattern.clone(),
            };
            lists.push(Patterns::new(&paths::absolute(path), &patterns.iter().map(inside).collect::<Vec<_>>())?);
        }
        Ok(Self(lists.into()))
    }

    pub fn matches(&self, path: &Path, is_folder: bool) -> bool {
        self.0.iter().any(|patterns| patterns.matches(path, is_folder))
    }
}
