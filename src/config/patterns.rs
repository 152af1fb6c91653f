//! Path patterns from the config, written as in `.gitignore`.

use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use anyhow::{Context, Result};

use crate::fs::PatternList;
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
    /// Searches a path for the literal text that each pattern requires.
    required_texts: AhoCorasick,
    /// For each of those texts, the index of its list.
    owners: Vec<usize>,
    /// The lists with a pattern that requires no text, such as `*`.
    always_tried: Vec<usize>,
}

impl PatternIndex {
    pub fn new(lists: Vec<Patterns>) -> Result<Self> {
        let (mut texts, mut owners, mut always_tried) = (Vec::new(), Vec::new(), Vec::new());
        for (index, patterns) in lists.iter().enumerate() {
            for text in patterns.list.required_texts() {
                if text.is_empty() {
                    always_tried.push(index);
                } else {
                    texts.push(text);
                    owners.push(index);
                }
            }
        }
        let required_texts = AhoCorasick::new(texts).context("there are too many patterns")?;
        Ok(Self { lists, required_texts, owners, always_tried })
    }

    /// The indices of the lists that match `file`, in order.
    pub fn matching(&self, file: &Path) -> Vec<usize> {
        let Some(first) = self.lists.first() else { return Vec::new() };
        let inside = paths::relative(file, &first.base);
        let mut candidates = self.always_tried.clone();
        candidates.extend(self.required_texts.find_overlapping_iter(&inside).map(|found| self.owners[found.pattern()]));
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|index| self.lists[*index].matches(file, false));
        candidates
    }
}
