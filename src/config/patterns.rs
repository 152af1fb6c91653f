//! Path patterns from the config, written as in `.gitignore`.

use std::path::{Path, PathBuf};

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
