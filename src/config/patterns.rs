//! Path patterns from the config and from `--exclude`, written as in `.gitignore`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::fs::{PatternFilter, PatternList};
use crate::paths;
use crate::text::words;

#[derive(Debug)]
pub struct Patterns {
    base: PathBuf,
    list: PatternList,
}

impl Patterns {
    pub fn new(base: &Path, patterns: &[String]) -> Result<Self> {
        let mut list = PatternList::default();
        for written in patterns {
            list.add_from_config(written)
                .with_context(|| format!("{} is not a valid pattern", words::quote(written)))?;
        }
        Ok(Self { base: base.to_owned(), list })
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Whether a pattern names `path` or a folder above it.
    pub fn matches(&self, path: &Path, is_folder: bool) -> bool {
        !self.is_empty() && path.strip_prefix(&self.base).is_ok_and(|inside| self.list.covers(inside, is_folder))
    }
}

/// Many lists of patterns with one base. It finds those that match a file without trying each of them.
#[derive(Debug)]
pub struct PatternIndex {
    lists: Vec<Patterns>,
    filter: PatternFilter,
}

impl PatternIndex {
    pub fn new(lists: Vec<Patterns>) -> Self {
        let texts = lists.iter().enumerate().flat_map(|(index, it)| it.list.texts().map(move |text| (index, text)));
        Self { filter: PatternFilter::new(texts), lists }
    }

    /// The indices of the lists that match `file`, in order.
    pub fn matching(&self, file: &Path) -> Vec<usize> {
        let Some(first) = self.lists.first() else { return Vec::new() };
        let mut candidates = self.filter.candidates(paths::relative(file, &first.base).as_bytes());
        candidates.retain(|index| self.lists[*index].matches(file, false));
        candidates
    }
}

#[derive(Debug)]
pub struct Excludes {
    pub(super) in_file: Patterns,
    pub flag: ExcludeFlag,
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
