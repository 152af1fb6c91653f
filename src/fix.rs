//! Applies fixes in memory, round after round, and then writes each changed file once.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::config::Config;
use crate::discover::Root;
use crate::fs::{FileTree, Memory, write};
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
    pub makes_executable: bool,
}

/// What fixing would do to the skill. Nothing is written.
pub fn plan(tree: &FileTree, root: &Root, includes_unsafe: bool) -> Plan {
    let mut files: BTreeMap<PathBuf, Rewrite> = BTreeMap::new();
    let mut count = 0;
    for _ in 0..MAX_ROUNDS {
        let skill = load_fixed(tree, root, &files);
        let fixes = engine::check_skill(&skill).into_iter().filter_map(|found| {
            let fix = found.fix?;
            let file = match &fix.change {
                Change::SkillFileEdits(_) => skill.locate(&skill.main().path),
                Change::MakeExecutable(path) => skill.locate(path),
                _ => found.file,
            };
            Some((file, fix))
        });
        let mut fixes: Vec<(PathBuf, Fix)> = fixes.filter(|(_, fix)| fix.is_safe || includes_unsafe).collect();
        // A rename goes first and alone. Otherwise links would be corrected to the old name.
        if let Some(rename) = fixes.iter().position(|(_, fix)| matches!(fix.change, Change::Rename(_))) {
            fixes = vec![fixes.swap_remove(rename)];
        }
        fixes.sort_by(|a, b| a.0.cmp(&b.0));
        let before = count;
        for of_file in fixes.chunk_by(|a, b| a.0 == b.0) {
            let file = skill.folder().and_then(|folder| skill.files.get(&paths::relative(&of_file[0].0, folder)));
            let Some(file) = file.filter(|file| !file.is_link && !tree.is_symlink(&file.origin)) else { continue };
            let Ok(source) = file.source() else { continue };
            let rewrite = files.entry(file.origin.clone()).or_insert_with(|| Rewrite::new(&file.origin, source));
            count += rewrite.apply(source, of_file.iter().map(|(_, fix)| fix));
        }
        if count == before {
            break;
        }
    }
    Plan { files: files.into_values().filter(Rewrite::changes_anything).collect(), count }
}

/// What fixing would do to a plugin's manifest. Nothing is written.
pub fn plan_manifest(tree: &FileTree, path: &Path, config: &Config, includes_unsafe: bool) -> Plan {
    let Ok(old) = tree.read_source(path) else { return Plan::default() };
    let mut file = Rewrite::new(path, &old);
    let mut count = 0;
    for _ in 0..MAX_ROUNDS {
        let fixed = tree.with_changes([(path.to_owned(), file.new.clone())].into_iter().collect());
        let findings = engine::check_manifest(&*fixed, path, config);
        let fixes = findings.iter().filter_map(|found| found.fix.as_ref()).filter(|fix| fix.is_safe || includes_unsafe);
        match file.apply(&Source::decode(file.new.clone()), fixes) {
            0 => break,
            applied => count += applied,
        }
    }
    if count == 0 || tree.is_symlink(path) { Plan::default() } else { Plan { files: vec![file], count } }
}

/// The skill as it will be after `rewrites` are written.
fn load_fixed(tree: &FileTree, root: &Root, rewrites: &BTreeMap<PathBuf, Rewrite>) -> Skill {
    let mut changes = Memory::default();
    for file in rewrites.values() {
        changes.insert(file.path.clone(), file.new.clone(), file.makes_executable);
    }
    let mut skill = Skill::load(&tree.with_changes(changes), root);
    let Some(renamed) = rewrites.get(&root.file).and_then(|file| file.renamed_to.as_ref()) else { return skill };
    skill.root.file.clone_from(renamed);
    skill.with_main_named(paths::name_of(renamed))
}

impl Rewrite {
    fn new(path: &Path, old: &Source) -> Self {
        let new = old.bytes().to_vec();
        Self { path: path.to_owned(), old: old.clone(), new, renamed_to: None, makes_executable: false }
    }

    fn changes_anything(&self) -> bool {
        self.renamed_to.is_some() || self.makes_executable || self.new != self.old.bytes()
    }

    /// Applies those fixes that do not touch each other, and returns their number.
    fn apply<'a>(&mut self, source: &Source, fixes: impl Iterator<Item = &'a Fix>) -> usize {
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
                Change::Edits(own) | Change::SkillFileEdits(own) if own.iter().all(|edit| is_free(&edit.span)) => {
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
                    other_fixes += 1;
                }
                Change::MakeExecutable(_) if !self.makes_executable => {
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
            write::replace_unless_read_only(&self.path, &self.new)?;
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

    #[test]
    fn the_executable_bit_is_set_once() {
        let (folder, tree) = (tempfile::tempdir().unwrap(), FileTree::disk());
        let path = folder.path().join("run.sh");
        write::create_new(&path, b"#!/bin/sh\n").unwrap();
        let source = tree.read_source(&path).unwrap();
        let fix = Fix { title: String::new(), is_safe: false, change: Change::MakeExecutable("run.sh".into()) };
        let mut file = Rewrite::new(&path, &source);
        assert_eq!(file.apply(&source, [&fix, &fix].into_iter()), 1);
        file.write().unwrap();
        assert_eq!(tree.metadata(&path).unwrap().is_executable, Some(true));
    }
}
