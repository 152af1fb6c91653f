//! Which line endings git converts, according to `core.autocrlf` and the `text` and `eol` attributes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use gix_attributes::StateRef;
use gix_attributes::glob::Pattern;
use gix_attributes::glob::pattern::Case;
use gix_attributes::parse::Kind;

use crate::fs::patterns::Candidate;
use crate::fs::{Disk, FileSource};
use crate::limits;

/// The line endings of a text file in a clean Linux checkout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEndings {
    /// Git converts nothing.
    AsOnDisk,
    Lf,
    /// `eol=crlf`. A commit has LF.
    Crlf,
}

#[derive(Debug)]
pub struct Attributes {
    root: PathBuf,
    /// `core.attributesFile` and `info/attributes`.
    global: Option<PathBuf>,
    local: PathBuf,
    /// The text attribute that a file has if nothing sets it.
    default: Text,
    files: Mutex<HashMap<PathBuf, Arc<[Line]>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Text {
    Always,
    /// If the content looks like text.
    Auto,
    Never,
    Unspecified,
}

/// What one line of an attributes file sets.
#[derive(Debug)]
struct Line {
    pattern: Pattern,
    text: Option<Text>,
    eol: Option<LineEndings>,
}

impl Attributes {
    pub(super) fn new(root: &Path, global: Option<PathBuf>, local: PathBuf, has_autocrlf: bool) -> Self {
        let default = if has_autocrlf { Text::Auto } else { Text::Never };
        Self { root: root.to_owned(), global, local, default, files: Mutex::default() }
    }

    /// For the file at the real path `file`, which holds `bytes`.
    pub fn line_endings(&self, file: &Path, bytes: &[u8]) -> LineEndings {
        let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root));
        let in_tree = folders.map(|folder| (folder.join(".gitattributes"), folder));
        let outside = |file: &PathBuf| (file.clone(), self.root.as_path());
        let (mut text, mut eol) = (None, None);
        // From the highest precedence to the lowest.
        for (attributes, folder) in
            [outside(&self.local)].into_iter().chain(in_tree).chain(self.global.iter().map(outside))
        {
            let path = Candidate::new(file.strip_prefix(folder).unwrap_or(file), false, Case::Sensitive);
            for line in self.lines(attributes).iter().rev().filter(|line| path.matches(&line.pattern)) {
                (text, eol) = (text.or(line.text), eol.or(line.eol));
            }
        }
        let eol = eol.filter(|eol| *eol != LineEndings::AsOnDisk);
        let text = text.filter(|text| *text != Text::Unspecified).or(eol.map(|_| Text::Always));
        match text.unwrap_or(self.default) {
            Text::Always => eol.unwrap_or(LineEndings::Lf),
            Text::Auto if looks_like_text(bytes) => eol.unwrap_or(LineEndings::Lf),
            _ => LineEndings::AsOnDisk,
        }
    }

    fn lines(&self, file: PathBuf) -> Arc<[Line]> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let read = |file: &PathBuf| parse(&Disk.read(file, limits::PATTERN_FILE_BYTES).unwrap_or_default());
        files.entry(file).or_insert_with_key(read).clone()
    }
}

/// Like git, it skips a line that is not valid.
fn parse(bytes: &[u8]) -> Arc<[Line]> {
    let lines = gix_attributes::parse(bytes).flatten().filter_map(|(kind, assignments, _)| {
        let Kind::Pattern(pattern) = kind else { return None };
        let mut line = Line { pattern, text: None, eol: None };
        for assignment in assignments.flatten() {
            match (assignment.name.as_str(), assignment.state) {
                ("text", StateRef::Set) => line.text = Some(Text::Always),
                ("text", StateRef::Unset) | ("binary", StateRef::Set) => line.text = Some(Text::Never),
                ("text", StateRef::Value(value)) if value.as_bstr() == "auto" => line.text = Some(Text::Auto),
                ("text", _) => line.text = Some(Text::Unspecified),
                ("eol", StateRef::Value(value)) if value.as_bstr() == "lf" => line.eol = Some(LineEndings::Lf),
                ("eol", StateRef::Value(value)) if value.as_bstr() == "crlf" => line.eol = Some(LineEndings::Crlf),
                ("eol", _) => line.eol = Some(LineEndings::AsOnDisk),
                _ => {}
            }
        }
        let is_quick = line.pattern.text.len() <= limits::PATTERN_BYTES
            && memchr::memmem::find_iter(&line.pattern.text, "**/").count() <= limits::PATTERN_GLOBSTARS;
        (is_quick && (line.text.is_some() || line.eol.is_some())).then_some(line)
    });
    lines.collect()
}

/// Git's own test: no NUL, no carriage return alone, and few control characters.
fn looks_like_text(bytes: &[u8]) -> bool {
    if bytes.contains(&0) || memchr::memchr_iter(b'\r', bytes).any(|at| bytes.get(at + 1) != Some(&b'\n')) {
        return false;
    }
    let is_control = |byte: &&u8| byte.is_ascii_control() && !b"\r\n\t\x08\x0c\x1b".contains(byte);
    let controls = bytes.iter().filter(is_control).count();
    controls <= (bytes.len() - controls) >> 7
}

pub fn has_crlf(bytes: &[u8]) -> bool {
    memchr::memchr_iter(b'\r', bytes).any(|at| bytes.get(at + 1) == Some(&b'\n'))
}

pub fn with_lf(bytes: &[u8]) -> Vec<u8> {
    let lines = bytes.split_inclusive(|byte| *byte == b'\n');
    let parts = lines.flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |text| [text, b"\n"]));
    parts.collect::<Vec<_>>().concat()
}

pub fn with_crlf(bytes: &[u8]) -> Vec<u8> {
    with_lf(bytes).split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}
