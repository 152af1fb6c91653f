//! Path patterns from the config, written as in `.gitignore`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::limits;
use crate::text::words;

#[derive(Debug, Default)]
pub struct Patterns(Option<(PathBuf, Gitignore)>);

impl Patterns {
    pub fn new(base: &Path, patterns: &[String]) -> Result<Self> {
        if patterns.is_empty() {
            return Ok(Self(None));
        }
        let mut builder = GitignoreBuilder::new("");
        for written in patterns {
            let most = limits::PATTERN_BYTES;
            ensure!(
                written.len() <= most,
                "{} is over skillcheck's limit of {} bytes",
                words::quote(written),
                words::number(most)
            );
            // `./vendor` and `vendor\old` would match nothing in a `.gitignore`, but their meaning is plain.
            let pattern = written.replace('\\', "/");
            let pattern = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(&pattern);
            builder.add_line(None, pattern).with_context(|| format!("`{written}` is not a valid pattern"))?;
        }
        Ok(Self(Some((base.to_owned(), builder.build().context("the patterns are too many or too complex")?))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether a pattern names `path` or a folder above it.
    pub fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let Some((base, patterns)) = &self.0 else { return false };
        // `*` would match the empty path, but no pattern names the config's own folder.
        let inside = path.strip_prefix(base).ok().filter(|inside| !inside.as_os_str().is_empty());
        inside.is_some_and(|inside| patterns.matched_path_or_any_parents(inside, is_folder).is_ignore())
    }
}
