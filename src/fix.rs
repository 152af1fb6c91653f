//! Applies fixes in memory, round after round, and then writes each changed file once.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::{fs, io};

use crate::discover::Root;
use crate::fs::atomic;
use crate::rules::{Change, Fix};
use crate::skill::{Overlay, Skill};
use crate::text::edit::{self, Edit};
use crate::text::source::{Encoding, Source};
use crate::{engine, paths};

/// Fixes that overlap wait for the next round, so a few are needed; the cap stops two that undo each other.
const ROUNDS: usize = 20;

#[derive(Default)]
pub struct Plan {
    pub files: Vec<Rewrite>,
    /// The number of findings that it fixes.
    pub count: usize,
}

pub struct Rewrite {
    pub path: PathBuf,
    pub old: Source,
    pub new: Vec<u8>,
    pub renamed_to: Option<PathBuf>,
}

/// What fixing would do to the skill. Nothing is written.
pub fn plan(root: &Root, unsafe_too: bool) -> Plan {
    plan_with(root, &Overlay::default(), unsafe_too)
}

/// As [`plan`], with `overlay` standing in for files on disk.
pub fn plan_with(root: &Root, overlay: &Overlay, unsafe_too: bool) -> Plan {
    let mut files: BTreeMap<PathBuf, Rewrite> = BTreeMap::new();
    let mut count = 0;
    for _ in 0..ROUNDS {
        let skill = load_fixed(root, overlay.clone(), &files);
        let fixes = engine::check(&skill).into_iter().filter_map(|found| Some((found.file, found.fix?)));
        let mut fixes: Vec<(PathBuf, Fix)> = fixes.filter(|(_, fix)| fix.is_safe || unsafe_too).collect();
        // A rename goes first and alone, or links would be corrected to the old name.
        if let Some(rename) = fixes.iter().position(|(_, fix)| matches!(fix.change, Change::Rename(_))) {
            fixes = vec![fixes.swap_remove(rename)];
        }
        let before = count;
        for of_file in fixes.chunk_by(|a, b| a.0 == b.0) {
            let file = skill.folder().and_then(|folder| skill.files.get(&paths::relative(&of_file[0].0, folder)));
            let Some((path, source)) = file.and_then(|file| file.disk.as_ref().zip(file.source().ok())) else {
                continue;
            };
            let unchanged =
                || Rewrite { path: path.clone(), old: source.clone(), new: source.bytes().to_vec(), renamed_to: None };
            let rewrite = files.entry(path.clone()).or_insert_with(unchanged);
            count += rewrite.apply(source, of_file.iter().map(|(_, fix)| fix));
        }
        if count == before {
            break;
        }
    }
    Plan {
        files: files.into_values().filter(|file| file.renamed_to.is_some() || file.new != file.old.bytes()).collect(),
        count,
    }
}

/// The skill as it will be once `rewrites` are written.
fn load_fixed(root: &Root, mut overlay: Overlay, rewrites: &BTreeMap<PathBuf, Rewrite>) -> Skill {
    overlay.extend(rewrites.values().map(|file| (file.path.clone(), file.new.clone())));
    let mut skill = Skill::load_with(root, &overlay);
    let Some(renamed) = rewrites.get(&root.file).and_then(|file| file.renamed_to.as_ref()) else { return skill };
    skill.root.file.clone_from(renamed);
    skill.with_main_named(paths::name_of(renamed))
}

impl Rewrite {
    /// Makes those of the fixes that do not touch each other, and says how many.
    fn apply<'a>(&mut self, source: &Source, fixes: impl Iterator<Item = &'a Fix>) -> usize {
        let mut taken: BTreeMap<usize, usize> = BTreeMap::new();
        let mut edits: Vec<&Edit> = Vec::new();
        let (mut rewrites, mut renames, mut as_utf8) = (0, 0, false);
        for fix in fixes {
            let is_free =
                |span: &Range<usize>| taken.range(..=span.end).next_back().is_none_or(|(_, end)| *end < span.start);
            match &fix.change {
                Change::Edits(own) if own.iter().all(|edit| is_free(&edit.span)) => {
                    taken.extend(own.iter().map(|edit| (edit.span.start, edit.span.end)));
                    edits.extend(own);
                    rewrites += 1;
                }
                Change::SaveAsUtf8 if matches!(source.encoding, Encoding::Utf8 | Encoding::Utf16) => {
                    (as_utf8, rewrites) = (true, rewrites + 1)
                }
                Change::Rename(name) if self.renamed_to.is_none() => {
                    (self.renamed_to, renames) = (Some(self.path.with_file_name(name)), 1)
                }
                _ => {}
            }
        }
        if rewrites == 0 {
            return renames;
        }
        let text = edit::apply(&source.text, edits);
        match if as_utf8 { Some(text.into_bytes()) } else { source.encode(&text) } {
            Some(bytes) if bytes != self.new => {
                self.new = bytes;
                rewrites + renames
            }
            _ => renames,
        }
    }

    pub fn write(&self) -> io::Result<()> {
        if self.new != self.old.bytes() {
            // A rename over a read-only file would succeed, against its owner's wish.
            if fs::metadata(&self.path)?.permissions().readonly() {
                return Err(io::Error::other("the file is read-only"));
            }
            atomic::write(&self.path, &self.new)?;
        }
        self.renamed_to.as_ref().map_or(Ok(()), |new_path| fs::rename(&self.path, new_path))
    }
}
