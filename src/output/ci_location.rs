//! Where a CI service shows a finding. It needs a real file, named from the top of the repository.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::engine::diagnostic::{Diagnostic, Location};
use crate::fs::{Disk, FileSource};
use crate::package::SKILL_FILE;
use crate::paths;
use crate::text::digest;

pub struct CiLocation<'a> {
    pub path: String,
    /// `None` also if the finding had to move to another file.
    pub location: Option<&'a Location>,
}

impl<'a> CiLocation<'a> {
    /// A finding about a folder, an entry of an archive, or a symlink that leaves the repository moves to its skill.
    pub fn new(diagnostic: &'a Diagnostic) -> Self {
        let (top, location) = (repository(&diagnostic.file), diagnostic.location.as_ref());
        if let Some(path) = real_file(&diagnostic.file, top) {
            return Self { path, location };
        }
        let of_skill = diagnostic.skill.iter().flat_map(|skill| [skill.join(SKILL_FILE), skill.clone()]);
        let others: Vec<PathBuf> = of_skill.collect();
        match others.iter().find_map(|other| real_file(other, top)) {
            Some(path) => Self { path, location: None },
            None => Self { path: from_repository(&diagnostic.file), location },
        }
    }
}

pub fn from_repository(path: &Path) -> String {
    paths::relative(path, repository(path))
}

/// A job may start below the top of its checkout, or above it.
fn repository(path: &Path) -> &Path {
    let here = paths::working_directory();
    let own = Disk.repository_root(here).filter(|top| path.starts_with(top));
    own.or_else(|| Disk.repository_root(path)).unwrap_or(here)
}

/// The path from `top` with symlinks resolved, if that is a file below `top`.
fn real_file(path: &Path, top: &Path) -> Option<String> {
    let (real, top) = (Disk.canonicalize(path).ok()?, Disk.canonicalize(top).ok()?);
    (Disk.is_file(&real) && real.starts_with(&top)).then(|| paths::relative(&real, &top))
}

/// Pairs each finding with a hash of its path, rule and subject, which also identify it in a baseline. Equal findings
/// are numbered, so all hashes differ.
pub fn with_fingerprints<'a>(diagnostics: &[&'a Diagnostic]) -> Vec<(&'a Diagnostic, String)> {
    let mut seen: HashMap<_, usize> = HashMap::default();
    let with_fingerprint = |diagnostic: &&'a Diagnostic| {
        let first = diagnostic.subjects.first();
        let path = from_repository(first.and_then(|subject| subject.file.as_ref()).unwrap_or(&diagnostic.file));
        let (rule, subject) = (diagnostic.rule.name, first.map_or("", |subject| &subject.text));
        let count = seen.entry((path.clone(), rule, subject)).or_default();
        *count += 1;
        (*diagnostic, digest::sha256_of_parts(&[&path, rule, subject, &count.to_string()])[..32].to_owned())
    };
    diagnostics.iter().map(with_fingerprint).collect()
}
