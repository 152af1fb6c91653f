//! A skill on its way into an archive, with a record of how it has come to differ from the one on disk.

use std::collections::BTreeMap;
use std::mem;

use super::spans::{self, Trace};
use super::{Checked, Contents, Member};
use crate::discover::{Kind, SKILL_FILE};
use crate::engine::diagnostic::{self, Diagnostic, Verdict};
use crate::engine::gate;
use crate::paths;
use crate::rules::{Finding, Rule};
use crate::skill::files::{Files, LeftOut, Reason};
use crate::skill::{File, Skill};
use crate::target::{Severity, Target};
use crate::text::edit::Edit;

pub struct Change {
    pub what: String,
    pub loss: Option<Loss>,
}

/// A behaviour that the skill has in Claude Code, and its bundle has not.
pub struct Loss {
    pub what: &'static str,
    /// Whether the model may now do what the author forbade.
    pub is_unsafe: bool,
}

impl From<String> for Change {
    fn from(what: String) -> Self {
        Self { what, loss: None }
    }
}

pub struct Bundle {
    pub skill: Skill,
    pub changes: Vec<Change>,
    /// By path: an edited file's text as its author wrote it, and each round of edits since.
    originals: BTreeMap<String, (String, Vec<Trace>)>,
}

impl Bundle {
    pub fn new(mut skill: Skill) -> Self {
        let mut changes = Vec::new();
        let main = skill.main().path.clone();
        if main != SKILL_FILE && main.eq_ignore_ascii_case(SKILL_FILE) && skill.root.kind == Kind::Folder {
            skill = skill.with_main_named(SKILL_FILE);
            changes.push(format!("stored `{main}` as `{SKILL_FILE}`").into());
        }
        let mut bundle = Self { skill, changes, originals: BTreeMap::new() };
        // A folder's files were sifted as they were listed; those of someone else's zip were not.
        if let Some(layout) = &bundle.skill.layout {
            let folder = format!("{}/", layout.folder);
            let links = layout.symlinks.iter().map(|path| path.strip_prefix(&folder).unwrap_or(path).to_owned());
            bundle.skill.files.left_out.extend(links.map(|path| LeftOut {
                path,
                is_folder: false,
                reason: Reason::NotAFile,
            }));
            bundle.leave_out(|file| Reason::on_the_way_to(&file.path));
        }
        bundle
    }

    /// Changes the files, and then reads the skill anew from them.
    pub fn change_files(&mut self, change: impl FnOnce(&mut Files)) {
        let main = self.skill.main().path.clone();
        let mut files = mem::take(&mut self.skill.files);
        change(&mut files);
        files.kept.sort_by(|a, b| a.path.cmp(&b.path));
        files.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        files.left_out.dedup_by(|a, b| a.path == b.path);
        self.skill = Skill::new(self.skill.root.clone(), files, &main, self.skill.layout.take());
    }

    /// Drops each file for which `why` gives an entry: its own, or that of a folder above it.
    pub fn leave_out(&mut self, why: impl Fn(&File) -> Option<LeftOut>) {
        self.change_files(|Files { kept, left_out, .. }| {
            kept.retain(|file| why(file).map(|entry| left_out.push(entry)).is_none());
        });
    }

    /// Makes each file's edits. A file that cannot be saved back as it was encoded stays, and the rules report it.
    pub fn edit(&mut self, edits_by_path: Vec<(String, Vec<Edit>)>, changes: impl IntoIterator<Item = Change>) {
        let mut edited = Vec::new();
        for (path, edits) in edits_by_path.into_iter().filter(|(_, edits)| !edits.is_empty()) {
            let Some(file) = self.skill.files.get(&path) else { continue };
            let (text, trace) = spans::apply(file.text(), edits);
            if let Some(bytes) = file.source().ok().and_then(|source| source.encode(&text)) {
                self.originals.entry(path).or_insert_with(|| (file.text().to_owned(), Vec::new())).1.push(trace);
                edited.push(file.with_bytes(bytes));
            }
        }
        if !edited.is_empty() {
            self.changes.extend(changes);
            self.change_files(|files| edited.into_iter().for_each(|file| files.put(file)));
        }
    }

    /// Checks the files as they now are. `faults` are errors that only packing can find.
    pub fn check(
        mut self,
        name: String,
        target: Target,
        faults: impl Iterator<Item = (&'static Rule, Finding)>,
    ) -> Checked {
        self.skill.is_bundle = true;
        self.skill.files.kept.iter_mut().for_each(|file| file.is_link = false);
        if self.skill.root.kind == Kind::Folder && self.skill.frontmatter.text("name").is_some() {
            self.skill.folder_name.clone_from(&name);
        }
        let mut verdicts = gate::check(&self.skill, target);
        verdicts.extend(faults.map(|(rule, finding)| Verdict {
            rule,
            finding,
            severity: Severity::Error,
            hosts: Default::default(),
        }));
        let member =
            |file: &File| Member { path: file.path.clone(), size: file.size(), is_executable: file.is_executable() };
        let contents = Contents {
            path: paths::display(self.skill.root.path()),
            name,
            diagnostics: self.locate(verdicts),
            files: self.skill.files.kept.iter().map(member).collect(),
            left_out: mem::take(&mut self.skill.files.left_out),
            changes: self.changes,
        };
        Checked { contents, skill: Ok(self.skill) }
    }

    /// Locations each finding in the file, and on the line, where its author can fix it.
    fn locate(&self, verdicts: Vec<Verdict>) -> Vec<Diagnostic> {
        let mut by_path: BTreeMap<String, Vec<Verdict>> = BTreeMap::new();
        for mut verdict in verdicts {
            let path = verdict.finding.path.clone().unwrap_or_else(|| self.skill.main().path.clone());
            let traces = self.originals.get(&path).into_iter().flat_map(|(_, traces)| traces).rev();
            verdict.finding.span = verdict.finding.span.map(|span| traces.fold(span, |span, trace| trace.back(span)));
            // Fixes are `lint`'s to make.
            verdict.finding.fix = None;
            by_path.entry(path).or_default().push(verdict);
        }
        let skill_path = paths::display(self.skill.root.path());
        let located = by_path.into_iter().flat_map(|(path, verdicts)| {
            let file = self.skill.files.get(&path);
            let disk = file.and_then(|file| file.disk.clone()).unwrap_or_else(|| self.skill.locate(&path));
            let text = self.originals.get(&path).map_or_else(|| file.map_or("", File::text), |(text, _)| text);
            diagnostic::locate(verdicts, Some(&skill_path), &disk, text)
        });
        let mut diagnostics: Vec<Diagnostic> = located.collect();
        diagnostic::sort(&mut diagnostics);
        diagnostics
    }
}
