//! The `.gitignore` and `.skillignore` files that hold in a folder.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Listing;
use crate::text::source::{Encoding, Source};
use crate::text::words;
use crate::{limits, paths};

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
    patterns: Result<Gitignore, (PathBuf, io::Error)>,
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
            ignores = ignores.with_all(outer);
            if ignores.hides(inner, true) {
                return Self::default();
            }
        }
        ignores
    }

    /// Adds the file of this kind in `folder`, if there is one.
    fn with(&self, kind: IgnoreFile, folder: &Path) -> Self {
        self.with_file(kind, folder, &folder.join(kind.name()))
    }

    /// As [`Ignores::with_all`], for a folder that has been listed.
    pub fn with_listed(&self, folder: &Path, listing: &Listing) -> Self {
        let present = IgnoreFile::ALL.into_iter().filter(|kind| listing.get(kind.name()).is_some());
        present.fold(self.clone(), |ignores, kind| ignores.with(kind, folder))
    }

    /// Adds the files of every kind that `folder` has.
    pub fn with_all(&self, folder: &Path) -> Self {
        IgnoreFile::ALL.into_iter().fold(self.clone(), |ignores, kind| ignores.with(kind, folder))
    }

    fn with_file(&self, kind: IgnoreFile, folder: &Path, file: &Path) -> Self {
        if !file.is_file() {
            return self.clone();
        }
        let patterns = read_patterns(kind, file).map_err(|error| (file.to_owned(), error));
        Self(Some(Arc::new(Layer { kind, folder: folder.to_owned(), patterns, outer: self.clone() })))
    }

    /// The files that could not be read, so that what they were to keep out would ship.
    pub fn unread(&self) -> impl Iterator<Item = &(PathBuf, io::Error)> {
        self.layers().filter_map(|layer| layer.patterns.as_ref().err())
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
        for layer in self.layers().filter(|layer| kinds.contains(&layer.kind)) {
            let (Ok(inside), Ok(patterns)) = (path.strip_prefix(&layer.folder), &layer.patterns) else { continue };
            match patterns.matched(inside, is_folder) {
                Match::Ignore(_) => return Some(layer.kind),
                Match::Whitelist(_) => return None,
                Match::None => {}
            }
        }
        None
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::successors(self.0.as_deref(), |layer| layer.outer.0.as_deref())
    }
}

fn read_patterns(kind: IgnoreFile, file: &Path) -> io::Result<Gitignore> {
    let source = Source::read_up_to(file, limits::PATTERN_FILE_BYTES)?;
    let text = match source.encoding {
        Encoding::Binary => String::from_utf8_lossy(source.bytes()),
        _ => source.text.as_str().into(),
    };
    let mut builder = GitignoreBuilder::new("");
    // Git does not take a carriage return alone for a line end, and `Icon\r` is a usual pattern there.
    let lines = text.lines().flat_map(|line| line.split(|c| c == '\r' && kind == IgnoreFile::Skill));
    for line in lines.filter(|line| !line.starts_with('#')) {
        // Such as the UTF-16 that PowerShell's `>>` appends. Git lets it match nothing; our own file can say so.
        if kind == IgnoreFile::Skill && line.contains(['\0', char::REPLACEMENT_CHARACTER]) {
            return Err(io::Error::other("a pattern is not UTF-8; save the file as UTF-8"));
        }
        if line.len() > limits::PATTERN_BYTES {
            return Err(limits::over_limit(format!(
                "a pattern is over {} bytes",
                words::number(limits::PATTERN_BYTES)
            )));
        }
        // Git, too, passes over a pattern that it cannot read.
        let _ = builder.add_line(None, line);
    }
    builder.build().map_err(|_| io::Error::new(ErrorKind::FileTooLarge, "its patterns are too complex for skillcheck"))
}
