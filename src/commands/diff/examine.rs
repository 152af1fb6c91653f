//! Checks one skill before and after the change, and tells new findings from those that were there.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::earlier::Difference;
use super::pairs::Pair;
use super::run::{Side, Sides};
use super::skill::{Hidden, SkillChange};
use crate::engine::diagnostic::{self, Diagnostic};
use crate::engine::{self};
use crate::hosts::Severity;
use crate::package::skill::entries::{self, ListingShare};
use crate::package::skill::{File, Skill};
use crate::paths;
use crate::rules::{Member, Subject};

pub struct Examined {
    pub change: Option<SkillChange>,
    pub sides: [CheckedSide; 2],
    /// Of the metadata and the body, on each side.
    pub tokens: [[usize; 2]; 2],
}

#[derive(Clone, Default)]
pub struct CheckedSide {
    pub findings: Vec<Diagnostic>,
    pub in_set: Option<(Member, ListingShare)>,
}

impl CheckedSide {
    fn new(skill: &Skill, findings: Vec<Diagnostic>) -> Self {
        let with_sizes = |member| {
            let sizes = crate::commands::diff::run::share(skill, &member);
            (member, sizes)
        };
        Self { findings, in_set: engine::set_member(skill).map(with_sizes) }
    }
}

pub fn examine(difference: &Difference, sides: &Sides, pair: &Pair) -> Examined {
    let new = pair.new.map(|(side, root)| side.load(root));

    let old = pair.old.map(|root| sides.old.load(root));
    let with_hidden = new.as_ref().and_then(|skill| with_hidden_files(sides, skill));
    let mut hidden = Hidden::default();
    if let Some(skill) = &new {
        hidden.is_skill = sides.new.root(skill.root.path()).is_none();
        let all = with_hidden.iter().flat_map(|all| &all.files.kept);
        hidden.files = all.filter(|file| skill.files.get(&file.path).is_none()).map(|file| file.path.clone()).collect();
    }
    let whole_old = old.as_ref().map(|skill| with_inner_files(&sides.old, skill));
    let whole_new = with_hidden.as_ref().or(new.as_ref()).map(|skill| with_inner_files(&sides.new, skill));
    let whole = [whole_old.as_deref(), whole_new.as_deref()];
    let skills = [old.as_ref(), new.as_ref()];
    let sides = skills.map(|skill| skill.map(|it| CheckedSide::new(it, engine::check_skill(it))).unwrap_or_default());
    let [old_messages, new_messages] = sides.each_ref().map(|side| side.findings.iter().map(|it| &it.message));
    let change = SkillChange::new(difference, skills, whole, hidden, !old_messages.eq(new_messages));
    let tokens = match &change {
        Some(change) => change.tokens.map(|tokens| tokens.map_or([0; 2], |it| [it.metadata, it.body])),
        None => [new.as_ref().map_or([0; 2], metadata_and_body); 2],
    };
    Examined { change, sides, tokens }
}

fn metadata_and_body(skill: &Skill) -> [usize; 2] {
    let entry = entries::entry(skill, skill.root.host());
    [entries::listed_text(&entry).as_str(), skill.body().trim()].map(|text| skill.root.tokenizer().count(text))
}

/// `skill` with the files that only the change's own configs and ignore files leave out, if there are any.
fn with_hidden_files(sides: &Sides, skill: &Skill) -> Option<Skill> {
    let side = sides.unhidden.as_ref()?;
    let mut hidden = side.load(side.root(skill.root.path())?).files.kept;
    hidden.retain(|file| skill.files.get(&file.path).is_none());
    if hidden.is_empty() {
        return None;
    }
    let mut files = skill.files.clone();
    files.kept.extend(hidden);
    files.sort();
    Some(skill.with_files(files, &skill.main().path))
}

/// A template with its own SKILL.md is not compared as a skill, so its files count for the skill around it.
fn with_inner_files<'a>(side: &Side, skill: &'a Skill) -> Cow<'a, Skill> {
    let is_skill = |folder| side.root(&skill.locate(folder)).is_some();
    let is_missed = |file: &&'a File| file.in_inner_skill && !paths::folders_above(&file.path).any(is_skill);
    let missed: Vec<&File> = skill.files.kept.iter().filter(is_missed).collect();
    if missed.is_empty() {
        return Cow::Borrowed(skill);
    }
    let mut files = skill.files.clone();
    for file in missed {
        let mut own = file.clone();
        own.in_inner_skill = false;
        files.put(own);
    }
    Cow::Owned(skill.with_files(files, &skill.main().path))
}

/// The new path and name of each skill that has another one now.
#[derive(Default)]
pub struct Renames {
    pub paths: HashMap<PathBuf, PathBuf>,
    pub names: HashMap<String, String>,
}

impl Renames {
    fn path(&self, old: &Path) -> PathBuf {
        let moved = old.ancestors().find_map(|above| Some(self.paths.get(above)?.join(old.strip_prefix(above).ok()?)));
        moved.unwrap_or_else(|| old.to_owned())
    }
}

type Key = (PathBuf, &'static str, String);

fn key(diagnostic: &Diagnostic, subject: &Subject) -> Key {
    (subject.file.as_ref().unwrap_or(&diagnostic.file).clone(), diagnostic.rule.name, subject.text.clone())
}

/// The new findings and the resolved ones. A warning that became an error is new.
pub fn compare(old: Vec<Diagnostic>, mut new: Vec<Diagnostic>, renames: &Renames) -> [Vec<Diagnostic>; 2] {
    let mut unmatched: HashMap<Key, Vec<usize>> = HashMap::default();
    for (index, diagnostic) in old.iter().enumerate() {
        for subject in &diagnostic.subjects {
            let (file, rule, text) = key(diagnostic, subject);
            // A set's finding may be about a skill's old name. Its own findings about that name are resolved with it.
            let is_about_name = matches!(diagnostic.rule.check, crate::rules::Check::Set(_));
            let text = renames.names.get(&text).filter(|_| is_about_name).cloned().unwrap_or(text);
            unmatched.entry((renames.path(&file), rule, text)).or_default().push(index);
        }
    }
    for indices in unmatched.values_mut() {
        indices.sort_by_key(|index| (old[*index].severity, std::cmp::Reverse(*index)));
    }
    let mut remains = vec![false; old.len()];
    // Errors go first, and take the old errors.
    new.sort_by_key(|diagnostic| diagnostic.severity != Severity::Error);
    new.retain(|diagnostic| {
        let mut is_new = false;
        for subject in &diagnostic.subjects {
            let earlier = unmatched.get_mut(&key(diagnostic, subject)).and_then(Vec::pop);
            is_new |= earlier.is_none_or(|index| old[index].severity < diagnostic.severity);
            if let Some(index) = earlier {
                remains[index] = true;
            }
        }
        is_new
    });
    let mut resolved: Vec<_> = old.into_iter().zip(remains).filter(|(_, remains)| !remains).map(|(it, _)| it).collect();
    diagnostic::sort(&mut new);
    diagnostic::sort(&mut resolved);
    [new, resolved]
}
