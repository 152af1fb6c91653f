//! The open files, and the findings for the skills that they belong to.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::Result;
use gen_lsp_types::{TextDocumentItem, Uri};
use percent_encoding::percent_decode_str;

use crate::commands::watch::WatchList;
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{Checker, Options, Peers, fix};
use crate::fs::{Disk, FileSource, FileTree};
use crate::output::escape::encode_path;
use crate::package::SKILL_FILE;
use crate::package::discover::{Found, Root};
use crate::package::skill::Skill;
use crate::{limits, output, paths};

#[derive(Default)]
pub struct Workspace {
    pub documents: BTreeMap<PathBuf, Document>,
    /// By the file that shows them.
    pub findings: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// What prevents a check, such as a broken config.
    pub failures: BTreeSet<String>,
    found: Found,
    /// Kept from the last rescan, because searching whole projects is too slow for each edit.
    peers: Peers,
}

impl Workspace {
    /// Searches the projects around the open skills again, and returns what to watch.
    pub fn rescan(&mut self) -> Result<WatchList> {
        let mut checker = self.find_skills()?;
        self.peers = checker.find_peers(&mut self.found);
        let mut watched = WatchList::default();
        for root in &self.found.roots {
            watched.add_skill(checker.tree(), root);
            watched.add(root.location.set.folder.clone());
        }
        watched.add(checker.baseline_files(&self.found));
        watched.add(self.peers.roots().map(|peer| peer.path().to_owned()));
        watched.add(self.documents.keys().filter_map(|file| Some(file.parent()?.to_owned())));
        Ok(watched)
    }

    /// Checks every open skill. Its files and its config are read again.
    pub fn check(&mut self) -> Result<()> {
        let mut checker = self.find_skills()?;
        self.peers.update_locations(&mut self.found.roots);
        let report = checker.check(&self.found, &self.peers);
        self.findings.clear();
        for diagnostic in output::within_limit(&report.diagnostics) {
            // An editor cannot show a finding about a folder, so it goes on the skill file.
            let file = match self.root_of(&diagnostic.file) {
                Some(root) if !checker.tree().is_file(&diagnostic.file) => &root.file,
                _ => &diagnostic.file,
            };
            self.findings.entry(file.clone()).or_default().push(diagnostic.clone());
        }
        self.failures.extend(report.failures.iter().chain(report.baseline_errors()).cloned());
        Ok(())
    }

    /// The skill that `file` is part of, as the editor has it.
    pub fn skill_of(&self, file: &Path) -> Option<Skill> {
        self.root_of(file).map(|root| Skill::load(&self.tree(), root))
    }

    /// Those of `findings`, which are in `file`, whose fix `lint` would make.
    pub fn fixable<'a>(&self, file: &Path, findings: Vec<&'a Diagnostic>) -> Vec<&'a Diagnostic> {
        let Some(root) = self.root_of(file).filter(|_| !findings.is_empty()) else { return Vec::new() };
        let others: Vec<_> =
            self.found.roots.iter().chain(self.peers.roots()).filter(|it| it.file != root.file).collect();
        fix::fixable(&self.tree(), root, &others, findings)
    }

    /// The file's buffer, or else its saved text.
    pub fn text_of(&self, file: &Path) -> Cow<'_, str> {
        match self.documents.get(file) {
            Some(document) => document.text.as_str().into(),
            None => FileTree::checkout(&[]).read_source(file).map(|source| source.text).unwrap_or_default().into(),
        }
    }

    pub fn root_of(&self, file: &Path) -> Option<&Root> {
        self.found.roots.iter().rfind(|root| file.starts_with(root.path()))
    }

    pub fn uri_of(&self, file: &Path) -> Uri {
        self.documents.get(file).map_or_else(|| path_to_uri(file), |document| document.uri.clone())
    }

    /// The disk, with the editor's buffers on top.
    pub fn tree(&self) -> FileTree {
        // Outside a repository, letter case is exact only below the folders that are named here.
        let skill_of =
            |file: &PathBuf| Some(file.ancestors().find(|above| Disk.is_file(&above.join(SKILL_FILE)))?.to_owned());
        let disk = FileTree::checkout(&self.documents.keys().filter_map(skill_of).collect::<Vec<_>>());
        disk.with_changes(
            self.documents.iter().map(|(file, document)| (file.clone(), document.bytes(&*disk, file))).collect(),
        )
    }

    /// Finds the skills of the open files, and returns the checker that found them.
    fn find_skills(&mut self) -> Result<Checker> {
        let mut checker = Checker::new(self.tree(), Options::default())?;
        self.found = Found::default();
        self.failures.clear();
        // One file at a time, so that a broken config affects only the files below it.
        for file in self.documents.keys() {
            match checker.discover_owners(slice::from_ref(file)) {
                Ok(found) => self.found.roots.extend(found.roots),
                Err(error) => {
                    self.failures.insert(format!("{error:#}"));
                }
            }
        }
        self.found.roots.sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        self.found.roots.dedup_by(|a, b| a.path() == b.path());
        Ok(checker)
    }
}

/// A file as the editor has it.
pub struct Document {
    /// The URI exactly as the editor wrote it.
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    /// Most editors keep a byte-order mark out of the buffer, and put it back when they save.
    shows_bom: bool,
    /// Whether git gave the file CRLF in this checkout only. `text` then has LF, as a commit does.
    is_converted: bool,
}

impl Document {
    pub fn open(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Self {
        let differs = |path: PathBuf| {
            let read = |files: &dyn FileSource| files.read(&path, limits::TEXT_FILE_BYTES).ok();
            read(&Disk) != read(&*FileTree::checkout(&[]))
        };
        let is_converted = text.contains('\r') && uri_to_path(&uri).is_some_and(differs);
        let mut document = Self { uri, version, shows_bom: text.starts_with('\u{feff}'), is_converted, text };
        document.undo_conversion();
        document
    }

    /// Call it after each change to `text`. No line or column moves.
    pub fn undo_conversion(&mut self) {
        if self.is_converted {
            self.text = self.text.replace("\r\n", "\n");
        }
    }

    /// What saving it at `path` would write.
    pub fn bytes(&self, disk: &dyn FileSource, path: &Path) -> Vec<u8> {
        let saved = if self.shows_bom { None } else { disk.read_source(path).ok() };
        saved.and_then(|saved| saved.encode(&self.text)).unwrap_or_else(|| self.text.clone().into_bytes())
    }
}

/// Returns `None` unless the URI is a local file. An untitled buffer, for example, is not.
pub fn uri_to_path(uri: &Uri) -> Option<PathBuf> {
    let (_, rest) = uri.0.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let local = rest.strip_prefix("//").map_or(rest, |rest| rest.strip_prefix("localhost").unwrap_or(rest));
    let decoded = percent_decode_str(local).decode_utf8().ok()?;
    // A host, as in `file://wsl.localhost/`, is a network path.
    if cfg!(windows) && !decoded.starts_with('/') {
        return Some(PathBuf::from(format!(r"\\{}", decoded.replace('/', r"\"))));
    }
    let after_slash = decoded.strip_prefix('/')?;
    Some(paths::absolute(Path::new(if cfg!(windows) { after_slash } else { &decoded })))
}

pub fn path_to_uri(path: &Path) -> Uri {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let slashes = if cfg!(windows) && path.starts_with("//") { "//" } else { "///" };
    Uri(format!("file:{slashes}{}", encode_path(path.trim_start_matches('/'))))
}
