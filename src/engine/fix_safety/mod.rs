//! The one place that decides whether a rule's fix is offered, and whether it is safe.
//!
//! A rule only proposes a fix. Here it is tried on the text; `fix::plan` later makes sure that it adds no finding.

mod fields;

use foldhash::HashMap;

use super::diagnostic::ReportedFinding;
use crate::package::skill::links::Destination;
use crate::package::skill::{File, Skill, is_sample, mentions};
use crate::paths;
use crate::rules::{self, Fix, FixAction};
use crate::text::edit::Edit;
use crate::text::lines;

/// Each fix in the frontmatter costs a parse of it. The fixes after these wait for the next round.
const MAX_PARSES: usize = 50;

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Safety {
    Certain,
    /// Nothing is lost, but the author may have meant something else.
    Guess,
    Harmful,
}

/// Removes each fix that would do harm, and marks as unsafe each one that guesses. The findings are in `path`.
pub fn review(skill: &Skill, path: &str, findings: &mut [ReportedFinding]) {
    let mut parses = 0;
    let mut files = HashMap::default();
    for ReportedFinding { finding, .. } in findings {
        let Some(fix) = finding.fix.take() else { continue };
        let path = fix.change.path(&skill.main().path).unwrap_or(path);
        let Some(file) = *files.entry(path.to_owned()).or_insert_with(|| fixable_file(skill, path)) else { continue };
        match safety(skill, file, &fix, &mut parses) {
            Safety::Certain => finding.fix = Some(fix),
            Safety::Guess => finding.fix = Some(Fix { is_safe: false, ..fix }),
            Safety::Harmful => {}
        }
    }
}

/// An archive is never rewritten, a symlink may lead anywhere, text in an unknown encoding cannot be saved again, and
/// a file with conflict markers has two versions.
fn fixable_file<'a>(skill: &'a Skill, path: &str) -> Option<&'a File> {
    let (project, file) = (skill.project().filter(|_| !skill.root.is_archived())?, skill.files.get(path)?);
    let can_be_saved = file.source().is_ok_and(|source| source.encode("").is_some());
    let is_link = file.is_link || project.is_symlink(&file.origin);
    (can_be_saved && !is_link && rules::conflict_marker(file).is_none()).then_some(file)
}

fn safety(skill: &Skill, file: &File, fix: &Fix, parses: &mut usize) -> Safety {
    if fix
        .only_for
        .is_some_and(|host| skill.root.targets() != host.into() || skill.root.location.is_linked_for_any_host)
    {
        return Safety::Harmful;
    }
    match &fix.change {
        FixAction::Rename(name) if may_be_template(skill, name) => Safety::Harmful,
        FixAction::Edits(edits) if fix.is_safe => safety_of_edits(skill, file, edits, parses),
        _ => Safety::Certain,
    }
}

fn safety_of_edits(skill: &Skill, file: &File, edits: &[Edit], parses: &mut usize) -> Safety {
    let body_start = if file.path == skill.main().path { skill.frontmatter.body_start() } else { 0 };
    let in_body = edits.iter().filter(|edit| edit.span.start >= body_start);
    let of_body = in_body.map(|edit| safety_in_body(skill, file, edit)).max().unwrap_or(Safety::Certain);
    if edits.iter().all(|edit| edit.span.start >= body_start) {
        return of_body;
    }
    *parses += 1;
    if *parses > MAX_PARSES { Safety::Harmful } else { fields::safety(skill, edits).max(of_body) }
}

/// An extra extension is also how people keep a host from loading a template.
fn may_be_template(skill: &Skill, new_name: &str) -> bool {
    let folder = skill.root.path();
    let nearest = crate::paths::relative(&skill.root.file, folder.ancestors().nth(2).unwrap_or(folder));
    !skill.main().path.eq_ignore_ascii_case(new_name) && is_sample(&nearest)
}

/// How far apart the wrong and the right half of an example may be.
const EXAMPLE_BYTES: usize = 120;

/// Apart from whitespace, only a path can be certain there.
fn safety_in_body(skill: &Skill, file: &File, edit: &Edit) -> Safety {
    let text = file.text();
    if text[edit.span.clone()].trim() == edit.text.trim() {
        return Safety::Certain;
    }
    // The edit may cover only a part of the path.
    let (before, after) = lines::context(text, &edit.span);
    let line = [before, &edit.text, after].concat();
    let around = mentions::scan(&line, 0).find(|mention| mention.span.contains(&before.len()));
    let mut written = around.map(|mention| mention.text).into_iter().chain([edit.text.as_str()]);
    let Some(path) = written.find(|path| resolves(skill, file, path)) else { return Safety::Harmful };
    let (start, end) = (edit.span.start.saturating_sub(EXAMPLE_BYTES), edit.span.end + EXAMPLE_BYTES + path.len());
    let nearby = &text[text.ceil_char_boundary(start)..text.floor_char_boundary(end)];
    // Beside its corrected form, a wrong path may be there to show what not to write.
    if nearby.contains(path) && !file.markdown().is_in_link(edit.span.start) {
        Safety::Harmful
    } else {
        Safety::Certain
    }
}

fn resolves(skill: &Skill, file: &File, path: &str) -> bool {
    let is_bare_name = || skill.files.kept.iter().any(|file| paths::file_name(&file.path) == path);
    !path.contains("//")
        && (matches!(skill.follow(file, path), Destination::File(..) | Destination::Folder) || is_bare_name())
}
