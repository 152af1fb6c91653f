//! The formats that CI services read: GitHub's workflow commands and GitLab's code-quality report.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde_json::{Value, json};

use super::concise;
use super::escape::{self, without_links};
use super::safe_json::SafeJson;
use crate::engine::diagnostic::{Diagnostic, Location};
use crate::fs::{Disk, FileSource};
use crate::hosts::Severity;
use crate::package::SKILL_FILE;
use crate::paths;
use crate::text::digest;
use crate::text::safe::{SafeText, safe};
use crate::text::words::printable;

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

pub fn github(diagnostics: &[&Diagnostic]) -> SafeText {
    diagnostics.iter().map(|diagnostic| annotation(diagnostic)).collect()
}

fn annotation(diagnostic: &Diagnostic) -> SafeText {
    let (severity, rule, path) = (diagnostic.severity.name(), diagnostic.rule.name, SafeText::line(&diagnostic.path()));
    let shown_at = CiLocation::new(diagnostic);
    let range = shown_at.location.map(|Location { start, end, .. }| {
        safe!(",line={},col={},endLine={},endColumn={}", start.line, start.column, end.line, end.column)
    });
    // The log shows the message without the properties, so the message repeats the location.
    let message = data(&safe!("{}{}: {}", path, concise::position(diagnostic), diagnostic.message));
    let file = property(&SafeText::line(&shown_at.path));
    let (range, help) = (range.unwrap_or_default(), data(&SafeText::line(&diagnostic.help)));
    safe!("::{} file={}{},title=skillcheck ({})::{}%0Ahelp: {}\n", severity, file, range, rule, message, help)
}

/// Line endings are already escaped with the other control characters, so only `%` needs encoding.
fn data(text: &SafeText) -> SafeText {
    text.map(|text| escape::escape_commands(text).replace('%', "%25"))
}

fn property(text: &SafeText) -> SafeText {
    data(text).map(|text| text.replace(':', "%3A").replace(',', "%2C"))
}

pub fn gitlab(diagnostics: &[&Diagnostic]) -> SafeJson {
    let issue = |(diagnostic, fingerprint): (&Diagnostic, String)| {
        let CiLocation { path, location } = CiLocation::new(diagnostic);
        let line = location.map_or(1, |location| location.start.line);
        json!({
            "check_name": diagnostic.rule.name,
            "description": without_links(&printable(&format!("{}; {}", diagnostic.message, diagnostic.help))),
            "fingerprint": fingerprint,
            "location": { "path": path, "lines": { "begin": line } },
            "severity": match diagnostic.severity {
                Severity::Error => "major",
                Severity::Warning => "minor",
            },
        })
    };
    SafeJson::new(&with_fingerprints(diagnostics).into_iter().map(issue).collect::<Vec<Value>>())
}
