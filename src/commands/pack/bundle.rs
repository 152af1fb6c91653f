//! A skill that is being prepared for an archive, with a record of how it differs from the one on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::ops::Range;

use super::contents::BundleChange;
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{self, Policy};
use crate::package::SKILL_FILE;
use crate::package::discover::RootKind;
use crate::package::left_out::{LeftOut, Reason};
use crate::package::skill::files::Files;
use crate::package::skill::{File, Skill};
use crate::rules::FixAction;
use crate::rules::{self, Rule};
use crate::text::edit::{self, Edit};
use crate::text::words;
use crate::text::words::quote;

pub struct Bundle {
    pub skill: Skill,
    pub changes: Vec<BundleChange>,
    /// Whether each `$ARGUMENTS` in the body is plain text, whose escape `--adapt` removed.
    pub has_no_arguments: bool,
    /// The skills that it refers to.
    pub needs: Vec<String>,
    /// The files from outside the skill that `--adapt` added.
    pub taken_in: Vec<String>,
    /// The files that need an edit, but cannot be saved in their own encoding.
    pub not_edited: BTreeSet<String>,
    /// By path: an edited file's text as its author wrote it, and a map for each round of edits.
    originals: BTreeMap<String, (String, Vec<SpanMap>)>,
}

impl Bundle {
    pub fn new(mut skill: Skill) -> Self {
        let mut changes = Vec::new();
        let main = skill.main().path.clone();
        if main != SKILL_FILE && main.eq_ignore_ascii_case(SKILL_FILE) && skill.root.kind == RootKind::Folder {
            skill = skill.with_main_named(SKILL_FILE);
            changes.push(format!("stored `{main}` as `{SKILL_FILE}`").into());
        }
        let mut bundle = Self {
            skill,
            changes,
            has_no_arguments: false,
            needs: Vec::new(),
            taken_in: Vec::new(),
            not_edited: BTreeSet::new(),
            originals: BTreeMap::new(),
        };
        // A folder's files were filtered when they were listed. Those of someone else's zip were not.
        if let Some(layout) = &bundle.skill.layout {
            let folder = format!("{}/", layout.folder);
            for link in &layout.other_entries.symlinks {
                let path = link.strip_prefix(&folder).unwrap_or(link).to_owned();
                bundle.skill.files.left_out.push(LeftOut { path, is_folder: false, reason: Reason::NotAFile });
            }
            if !layout.other_entries.legacy_names.is_empty() {
                let names = words::list(layout.other_entries.legacy_names.iter().map(|name| quote(name)));
                bundle.changes.push(format!("converted {names} from CP437 to UTF-8; check the spelling").into());
            }
            bundle.leave_out(|file| Reason::by_any_name_in(&file.path));
        }
        bundle
    }

    /// Changes the files, and then parses the skill again.
    pub fn change_files(&mut self, change: impl FnOnce(&mut Files)) {
        let main = self.skill.main().path.clone();
        let mut files = mem::take(&mut self.skill.files);
        change(&mut files);
        files.sort();
        self.skill = self.skill.with_files(files, &main);
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(original) = self.originals.remove(old) {
            self.originals.insert(new.to_owned(), original);
        }
        self.change_files(|files| {
            files.kept.iter_mut().filter(|file| file.path == old).for_each(|file| new.clone_into(&mut file.path))
        });
    }

    /// Sets the bit of each script that the body runs directly.
    pub fn make_scripts_executable(&mut self) {
        for found in engine::check_with(&self.skill, &[&rules::SCRIPT_NOT_EXECUTABLE], Policy::Audit) {
            let Some(FixAction::MakeExecutable(path)) = found.fix.map(|fix| fix.change) else { continue };
            let script = self.skill.files.get(&path).map(File::as_executable);
            self.change_files(|files| script.into_iter().for_each(|script| files.put(script)));
            self.changes.push(format!("made {} executable, because the body runs it directly", quote(&path)).into());
        }
    }

    /// Removes each file for which `why` returns an entry.
    pub fn leave_out(&mut self, why: impl Fn(&File) -> Option<LeftOut>) {
        self.change_files(|files| files.leave_out(why));
    }

    /// Applies each file's edits.
    pub fn edit(&mut self, edits_by_path: Vec<(String, Vec<Edit>)>, changes: impl IntoIterator<Item = BundleChange>) {
        let mut edited = Vec::new();
        for (path, edits) in edits_by_path.into_iter().filter(|(_, edits)| !edits.is_empty()) {
            let Some(file) = self.skill.files.get(&path) else { continue };
            let (text, map) = apply(file.text(), edits);
            if let Some(bytes) = file.source().ok().and_then(|source| source.encode(&text)) {
                self.originals.entry(path).or_insert_with(|| (file.text().to_owned(), Vec::new())).1.push(map);
                edited.push(file.with_bytes(bytes));
            } else {
                self.not_edited.insert(path);
            }
        }
        if !edited.is_empty() {
            self.changes.extend(changes);
            self.change_files(|files| edited.into_iter().for_each(|file| files.put(file)));
        }
    }

    /// The findings that its archive cannot show, because they are about what is not in it.
    pub fn check_source(&self) -> Vec<Diagnostic> {
        let skill = &self.skill;
        let rules: &[&Rule] = match skill.layout {
            Some(_) => &[&rules::ARCHIVE_LAYOUT, &rules::LOOSE_SKILL_FILE],
            None => &[&rules::EXCLUDED_FILE, &rules::SYMLINK_OUTSIDE_SKILL, &rules::SYMLINK_AS_TEXT],
        };
        engine::check_with(skill, rules, Policy::for_skill(&skill.root))
    }

    /// Makes a finding in the archive point at the file and line where the author can fix it. `path` is its file's
    /// path in the skill. `None` for a finding that is wrong for the source.
    pub fn trace(&self, mut diagnostic: Diagnostic, path: &str) -> Option<Diagnostic> {
        let (skill, file) = (&self.skill, self.skill.files.get(path));
        if let Some(span) = diagnostic.location.as_ref().map(|location| location.span.clone()) {
            let text = file.and_then(|file| file.text().get(span.clone())).unwrap_or_default();
            let is_argument = text.starts_with('$') && !text.starts_with("${");
            if diagnostic.rule.name == rules::UNSUPPORTED_FEATURE.name && self.has_no_arguments && is_argument {
                return None;
            }
            if let Some((text, maps)) = self.originals.get(path) {
                diagnostic.move_to(text, maps.iter().rfold(span, |span, map| map.original(span)));
            }
        }
        let file =
            file.filter(|_| skill.layout.is_none()).map_or_else(|| skill.locate(path), |file| file.origin.clone());
        // Only `lint` applies fixes.
        Some(Diagnostic { file, skill: Some(skill.root.path().to_owned()), fix: None, ..diagnostic })
    }
}

/// Each edit's range after and before it, in order.
pub struct SpanMap(Vec<(Range<usize>, Range<usize>)>);

/// `text` with the edits applied, and the map back. As in [`edit::apply`], an edit that overlaps an earlier one is
/// skipped.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> (String, SpanMap) {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut ranges, mut new_end, mut old_end) = (Vec::new(), 0, 0);
    for edit in &edits {
        if let Some(kept) = edit.span.start.checked_sub(old_end) {
            let new_start = new_end + kept;
            new_end = new_start + edit.text.len();
            old_end = edit.span.end;
            ranges.push((new_start..new_end, edit.span.clone()));
        }
    }
    (edit::apply(text, &edits), SpanMap(ranges))
}

impl SpanMap {
    /// Any part of a replacement maps to all the text that it replaced.
    pub fn original(&self, span: Range<usize>) -> Range<usize> {
        let start = match self.0[..self.0.partition_point(|(new, _)| new.start <= span.start)].last() {
            Some((new, old)) if span.start < new.end => old.start,
            Some((new, old)) => old.end + (span.start - new.end),
            None => span.start,
        };
        let end = match self.0[..self.0.partition_point(|(new, _)| new.start < span.end)].last() {
            Some((new, old)) => old.end + span.end.saturating_sub(new.end),
            None => span.end,
        };
        start..end.max(start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_map_back_across_insertions_deletions_and_replacements() {
        let old = "one two three four";
        let (new, map) = apply(old, vec![Edit::replace(8..13, "3!"), Edit::insert(0, "zero "), Edit::delete(4..8)]);
        assert_eq!(new, "zero one 3! four");
        assert_eq!([0..4, 5..8, 10..11, 12..16].map(|span| &old[map.original(span)]), ["", "one", "three", "four"]);
    }
}
