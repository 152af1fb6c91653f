//! A skill that is being prepared for an archive, with a record of how it differs from the one on disk.

use std::collections::BTreeMap;
use std::mem;

use super::contents::{BundledFile, Change, Contents};
use super::gate::{self, Error};
use super::spans::{self, SpanMap};
use crate::discover::{Kind, SKILL_FILE};
use crate::engine::Shipped;
use crate::engine::diagnostic::{self, ReportedFinding};
use crate::hosts::{Severity, Target, Targets};
use crate::skill::files::{Files, LeftOut, Reason};
use crate::skill::{File, Skill};
use crate::text::edit::Edit;
use crate::text::words;
use crate::{engine, paths, rules};

/// What a bundle is checked for.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub target: Target,
    pub shipped: Shipped<'a>,
    /// Whether the archive has the target of a link that leaves the skill, given the link's file and destination.
    pub has_link_target: &'a dyn Fn(&str, &str) -> bool,
}

pub struct Bundle {
    pub skill: Skill,
    pub changes: Vec<Change>,
    /// Whether each `$ARGUMENTS` in the body is plain text, whose escape `--adapt` removed.
    pub has_no_arguments: bool,
    /// By path: an edited file's text as its author wrote it, and a map for each round of edits.
    originals: BTreeMap<String, (String, Vec<SpanMap>)>,
}

impl Bundle {
    pub fn new(mut skill: Skill) -> Self {
        let mut changes = Vec::new();
        let main = skill.main().path.clone();
        if main != SKILL_FILE && main.eq_ignore_ascii_case(SKILL_FILE) && skill.root.kind == Kind::Folder {
            skill = skill.with_main_named(SKILL_FILE);
            changes.push(format!("stored `{main}` as `{SKILL_FILE}`").into());
        }
        let mut bundle = Self { skill, changes, has_no_arguments: false, originals: BTreeMap::new() };
        // A folder's files were filtered when they were listed. Those of someone else's zip were not.
        if let Some(layout) = &bundle.skill.layout {
            let folder = format!("{}/", layout.folder);
            for link in &layout.other_entries.symlinks {
                let path = link.strip_prefix(&folder).unwrap_or(link).to_owned();
                bundle.skill.files.left_out.push(LeftOut { path, is_folder: false, reason: Reason::NotAFile });
            }
            if !layout.other_entries.legacy_names.is_empty() {
                let names = words::list(layout.other_entries.legacy_names.iter().map(|name| words::quote(name)));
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

    /// Removes each file for which `why` returns an entry. The entry is for the file, or for a folder above it.
    pub fn leave_out(&mut self, why: impl Fn(&File) -> Option<LeftOut>) {
        self.change_files(|files| {
            for file in mem::take(&mut files.kept) {
                match why(&file) {
                    Some(entry) => files.left_out.push(entry),
                    None => files.kept.push(file),
                }
            }
        });
    }

    /// Applies each file's edits. A file that cannot be saved in its own encoding stays, and the rules report it.
    pub fn edit(&mut self, edits_by_path: Vec<(String, Vec<Edit>)>, changes: impl IntoIterator<Item = Change>) {
        let mut edited = Vec::new();
        for (path, edits) in edits_by_path.into_iter().filter(|(_, edits)| !edits.is_empty()) {
            let Some(file) = self.skill.files.get(&path) else { continue };
            let (text, map) = spans::apply(file.text(), edits);
            if let Some(bytes) = file.source().ok().and_then(|source| source.encode(&text)) {
                self.originals.entry(path).or_insert_with(|| (file.text().to_owned(), Vec::new())).1.push(map);
                edited.push(file.with_bytes(bytes));
            }
        }
        if !edited.is_empty() {
            self.changes.extend(changes);
            self.change_files(|files| edited.into_iter().for_each(|file| files.put(file)));
        }
    }

    /// Checks the files as they now are. `errors` are those that only packing can find.
    pub fn check(mut self, name: String, destination: Destination, errors: Vec<Error>) -> (Contents, Skill) {
        if self.skill.root.kind == Kind::Folder && self.skill.frontmatter.text("name").is_some() {
            self.skill.folder_name.clone_from(&name);
        }
        let (mut skill, mut by_file) = engine::check_bundle(self.skill, destination.target, destination.shipped);
        for (path, findings) in &mut by_file {
            findings.retain(|ReportedFinding { rule, finding, .. }| {
                let mut subjects = finding.subjects.iter().map(|subject| subject.text.as_str());
                if rule.name == rules::LINK_OUTSIDE_SKILL.name {
                    return !subjects.all(|link| (destination.has_link_target)(path, link));
                }
                let text = finding.span.clone().and_then(|span| skill.text().get(span)).unwrap_or_default();
                let is_argument = text.starts_with('$') && !text.starts_with("${");
                !(rule.name == rules::UNSUPPORTED_FEATURE.name && self.has_no_arguments && is_argument)
            });
        }
        let is_skill = !matches!(destination.shipped, Shipped::BesideSkills);
        let unchecked = if is_skill { gate::unchecked_frontmatter(&skill, &by_file) } else { None };
        let needs_name = matches!(destination.shipped, Shipped::Alone) && errors.is_empty();
        let unusable_name = if needs_name { gate::unusable_name(&skill, &name, &by_file) } else { None };
        for (rule, finding) in errors.into_iter().chain(unchecked.or(unusable_name)) {
            let path = finding.path.clone().unwrap_or_else(|| skill.main().path.clone());
            let findings = by_file.entry(path).or_default();
            // One cause gives one finding.
            findings.retain(|other| other.rule.name != rule.name);
            findings.push(ReportedFinding { rule, finding, severity: Severity::Error, hosts: Targets::default() });
        }
        // Each finding points at the file and line where the author can fix it.
        let mut diagnostics = Vec::new();
        for (path, mut findings) in by_file {
            let file = skill.files.get(&path);
            let (text, maps) = match self.originals.get(&path) {
                Some((text, maps)) => (text.as_str(), &maps[..]),
                None => (file.map_or("", File::text), &[][..]),
            };
            for ReportedFinding { finding, .. } in &mut findings {
                finding.span = finding.span.take().map(|span| maps.iter().rfold(span, |span, map| map.original(span)));
                // Only `lint` applies fixes.
                finding.fix = None;
            }
            let source_file = match file {
                Some(file) if skill.layout.is_none() => file.origin.clone(),
                _ => skill.locate(&path),
            };
            diagnostics.extend(diagnostic::locate(findings, Some(skill.root.path()), &source_file, text));
        }
        diagnostic::sort(&mut diagnostics);
        let bundled = |file: &File| BundledFile {
            path: file.path.clone(),
            size: file.size(),
            is_executable: file.is_executable(),
        };
        let contents = Contents {
            path: paths::display(skill.root.path()),
            name,
            version: skill.frontmatter.declared_version().map(str::to_owned),
            description: skill.frontmatter.text("description").unwrap_or_default().to_owned(),
            diagnostics,
            files: skill.files.kept.iter().map(bundled).collect(),
            left_out: mem::take(&mut skill.files.left_out),
            changes: self.changes,
            is_strict: false,
        };
        (contents, skill)
    }
}
