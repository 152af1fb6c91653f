//! One file, before and after its fixes.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::fs::write;
use crate::rules::{Fix, FixAction};
use crate::text::edit::{self, Edit};
use crate::text::source::{Encoding, Source};

#[derive(Clone)]
pub struct Rewrite {
    pub path: PathBuf,
    pub old: Source,
    pub new: Vec<u8>,
    pub renamed_to: Option<PathBuf>,
    pub makes_executable: bool,
}

impl Rewrite {
    pub(super) fn new(path: &Path, old: &Source) -> Self {
        let new = old.bytes().to_vec();
        Self { path: path.to_owned(), old: old.clone(), new, renamed_to: None, makes_executable: false }
    }

    pub(super) fn changes_anything(&self) -> bool {
        self.renamed_to.is_some() || self.makes_executable || self.new != self.old.bytes()
    }

    /// Applies those fixes that do not touch each other, and returns their number.
    pub(super) fn apply<'a>(&mut self, source: &Source, fixes: impl Iterator<Item = &'a Fix>) -> usize {
        // The end of each edited range, by its start.
        let mut edited: BTreeMap<usize, usize> = BTreeMap::new();
        let mut edits: Vec<&Edit> = Vec::new();
        let mut content_fixes = 0;
        let mut other_fixes = 0;
        let mut saves_as_utf8 = false;
        for fix in fixes {
            let is_free =
                |span: &Range<usize>| edited.range(..=span.end).next_back().is_none_or(|(_, end)| *end < span.start);
            match &fix.change {
                FixAction::Edits(own) if own.iter().all(|edit| is_free(&edit.span)) => {
                    edited.extend(own.iter().map(|edit| (edit.span.start, edit.span.end)));
                    edits.extend(own);
                    content_fixes += 1;
                }
                FixAction::SaveAsUtf8 if matches!(source.encoding, Encoding::Utf8 | Encoding::Utf16) => {
                    saves_as_utf8 = true;
                    content_fixes += 1;
                }
                FixAction::Rename(name) if self.renamed_to.is_none() => {
                    self.renamed_to = Some(self.path.with_file_name(name));
                    other_fixes += 1;
                }
                FixAction::MakeExecutable(_) if !self.makes_executable => {
                    self.makes_executable = true;
                    other_fixes += 1;
                }
                _ => {}
            }
        }
        if content_fixes == 0 {
            return other_fixes;
        }
        let text = edit::apply(&source.text, edits);
        let bytes = if saves_as_utf8 { Some(text.into_bytes()) } else { source.encode(&text) };
        match bytes {
            Some(bytes) if bytes != self.new => {
                self.new = bytes;
                content_fixes + other_fixes
            }
            _ => other_fixes,
        }
    }

    pub fn write(&self) -> io::Result<()> {
        if self.new != self.old.bytes() {
            write::update(&self.path, self.old.bytes(), &self.new)?;
        }
        if self.makes_executable {
            write::make_executable(&self.path)?;
        }
        match &self.renamed_to {
            Some(new_path) => write::rename(&self.path, new_path),
            None => Ok(()),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::fs::{Disk, FileSource};

    #[test]
    fn the_executable_bit_is_set_once() {
        let (folder, tree) = (tempfile::tempdir().unwrap(), Disk);
        let path = folder.path().join("run.sh");
        write::create_new(&path, b"#!/bin/sh\n").unwrap();
        let source = tree.read_source(&path).unwrap();
        let fix = Fix { change: FixAction::MakeExecutable("run.sh".into()), ..Fix::unsafe_edits("", []) };
        let mut file = Rewrite::new(&path, &source);
        assert_eq!(file.apply(&source, [&fix, &fix].into_iter()), 1);
        file.write().unwrap();
        assert_eq!(tree.metadata(&path).unwrap().is_executable, Some(true));
    }
}
