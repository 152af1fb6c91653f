//! The `.gitignore` and `.skillignore` files that hold in a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::base::paths;
use crate::base::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IgnoreFile {
    Git,
    /// Keeps files out of a bundle, and hides no skill.
    Skill,
}

impl IgnoreFile {
    /// In rising precedence, so that `!file` in a `.skillignore` ships what git ignores.
    pub const ALL: [Self; 2] = [Self::Git, Self::Skill];

    pub fn name(self) -> &'static str {
        match self {
            Self::Git => ".gitignore",
            Self::Skill => ".skillignore",
        }
    }
}

/// A chain from the innermost file outward, cheap to clone and to extend.
#[derive(Clone, Debug, Default)]
pub struct Ignores(Option<Arc<Layer>>);

#[derive(Debug)]
struct Layer {
    kind: IgnoreFile,
    folder: PathBuf,
    patterns: Gitignore,
    outer: Ignores,
}

impl Ignores {
    /// The files above a `folder` that the user named. If they ignore it, naming it sets them aside.
    pub fn above(folder: &Path) -> Self {
        let working = paths::working_directory();
        let Some(top) = paths::repository_root(folder).or(folder.starts_with(working).then_some(working)) else {
            return Self::default();
        };
        let mut ignores = Self::default().with_file(IgnoreFile::Git, top, &top.join(".git/info/exclude"));
        let way_down: Vec<&Path> = folder.ancestors().take_while(|above| *above != top).collect();
        for inner in way_down.into_iter().rev() {
            let outer = inner.parent().unwrap_or(top);
            ignores = IgnoreFile::ALL.into_iter().fold(ignores, |ignores, kind| ignores.with(kind, outer));
            if ignores.hides(inner, true) {
                return Self::default();
            }
        }
        ignores
    }

    /// Adds the file of this kind in `folder`, if there is one.
    pub fn with(&self, kind: IgnoreFile, folder: &Path) -> Self {
        self.with_file(kind, folder, &folder.join(kind.name()))
    }

    fn with_file(&self, kind: IgnoreFile, folder: &Path, file: &Path) -> Self {
        let Ok(source) = Source::read(file) else { return self.clone() };
        let mut builder = GitignoreBuilder::new("");
        for line in source.text.lines() {
            // Git, too, passes over a pattern that it cannot read.
            let _ = builder.add_line(None, line);
        }
        match builder.build() {
            Ok(patterns) if !patterns.is_empty() => {
                Self(Some(Arc::new(Layer { kind, folder: folder.to_owned(), patterns, outer: self.clone() })))
            }
            _ => self.clone(),
        }
    }

    /// Whether git ignores `path`, so that no skill is looked for there.
    pub fn hides(&self, path: &Path, is_folder: bool) -> bool {
        self.first_match(path, is_folder, &[IgnoreFile::Git]).is_some()
    }

    /// The kind of file that keeps `path` out of a bundle.
    pub fn leaves_out(&self, path: &Path, is_folder: bool) -> Option<IgnoreFile> {
        self.first_match(path, is_folder, &IgnoreFile::ALL)
    }

    fn first_match(&self, path: &Path, is_folder: bool, kinds: &[IgnoreFile]) -> Option<IgnoreFile> {
        let layers = std::iter::successors(self.0.as_deref(), |layer| layer.outer.0.as_deref());
        for layer in layers.filter(|layer| kinds.contains(&layer.kind)) {
            let Ok(inside) = path.strip_prefix(&layer.folder) else { continue };
            match layer.patterns.matched(inside, is_folder) {
                Match::Ignore(_) => return Some(layer.kind),
                Match::Whitelist(_) => return None,
                Match::None => {}
            }
        }
        None
    }
}
