//! Applies fixes in memory, round after round, and then writes each changed file once.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::PathBuf;

use crate::discover::Root;
use crate::fs::{FileTree, write};
use crate::rules::{Change, Fix};
use crate::skill::Skill;
use crate::text::edit::{self, Edit};
use crate::text::source::{Encoding, Source};
use crate::{engine, paths};

/// Fixes that overlap wait for the next round, so a few rounds are needed. The limit stops two that undo each other.
const MAX_ROUNDS: usize = 20;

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
pub fn plan(tree: &FileTree, root: &Root, includes_unsafe: bool) -> Plan {
    let mut files: BTreeMap<PathBuf, Rewrite> = BTreeMap::new();
    let mut count = 0;
    for _ in 0..MAX_ROUNDS {
        let skill = load_fixed(tree, root, &files);
        let fixes = engine::check_skill(&skill).into_iter().filter_map(|found| Some((found.file, found.fix?)));
        let mut fixes: Vec<(PathBuf, Fix)> = fixes.filter(|(_, fix)| fix.is_safe || includes_unsafe).collect();
        // A rename goes first and alone. Otherwise links would be corrected to the old name.
        if let Some(rename) = fixes.iter().position(|(_, fix)| matches!(fix.change, Change::Rename(_))) {
            fixes = vec![fixes.swap_remove(rename)];
        }
        let before = count;
        for of_file in fixes.chunk_by(|a, b| a.0 == b.0) {
            let file = skill.folder().and_then(|folder| skill.files.get(&paths::relative(&of_file[0].0, folder)));
            let Some(file) = file else { continue };
            let Ok(source) = file.source() else { continue };
            let rewrite = files.entry(file.origin.clone()).or_insert_with(|| Rewrite {
                path: file.origin.clone(),
                old: source.clone(),
                new: source.bytes().to_vec(),
                renamed_to: None,
            });
            count += rewrite.apply(source, of_file.iter().map(|(_, fix)| fix));
        }
        if count == before {
            break;
        }
    }
    let changed = files.into_values().filter(|file| file.renamed_to.is_some() || file.new != file.old.bytes());
    Plan { files: changed.collect(), count }
}

/// The skill as it will be after `rewrites` are written.
fn load_fixed(tree: &FileTree, root: &Root, rewrites: &BTreeMap<PathBuf, Rewrite>) -> Skill {
    let changes = rewrites.values().map(|file| (file.path.clone(), file.new.clone())).collect();
    let mut skill = Skill::load(&tree.with_changes(changes), root);
    let Some(renamed) = rewrites.get(&root.file).and_then(|file| file.renamed_to.as_ref()) else { return skill };
    skill.root.file.clone_from(renamed);
    skill.with_main_named(paths::name_of(renamed))
}

impl Rewrite {
    /// Applies those fixes that do not touch each other, and returns their number.
    fn apply<'a>(&mut self, source: &Source, fixes: impl Iterator<Item = &'a Fix>) -> usize {
        // The end of each edited range, by its start.
        let mut edited: BTreeMap<usize, usize> = BTreeMap::new();
        let mut edits: Vec<&Edit> = Vec::new();
        let mut content_fixes = 0;
        let mut renames = 0;
        let mut saves_as_utf8 = false;
        for fix in fixes {
            let is_free =
                |span: &Range<usize>| edited.range(..=span.end).next_back().is_none_or(|(_, end)| *end < span.start);
            match &fix.change {
                Change::Edits(own) if own.iter().all(|edit| is_free(&edit.span)) => {
                    edited.extend(own.iter().map(|edit| (edit.span.start, edit.span.end)));
                    edits.extend(own);
                    content_fixes += 1;
                }
                Change::SaveAsUtf8 if matches!(source.encoding, Encoding::Utf8 | Encoding::Utf16) => {
                    saves_as_utf8 = true;
                    content_fixes += 1;
                }
                Change::Rename(name) if self.renamed_to.is_none() => {
                    self.renamed_to = Some(self.path.with_file_name(name));
                    renames = 1;
                }
                _ => {}
            }
        }
        if content_fixes == 0 {
            return renames;
        }
        let text = edit::apply(&source.text, edits);
        let bytes = if saves_as_utf8 { Some(text.into_bytes()) } else { source.encode(&text) };
        match bytes {
            Some(bytes) if bytes != self.new => {
                self.new = bytes;
                content_fixes + renames
            }
            _ => renames,
        }
    }

    pub fn write(&self) -> io::Result<()> {
        if self.new != self.old.bytes() {
            write::replace_unless_read_only(&self.path, &self.new)?;
        }
        match &self.renamed_to {
            Some(new_path) => write::rename(&self.path, new_path),
            None => Ok(()),
        }
    }
}
