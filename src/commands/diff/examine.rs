//! Checks one skill before and after the change.

use std::borrow::Cow;

use super::earlier::Difference;
use super::pairs::Pair;
use super::sides::{Side, Sides};
use super::skill::{Hidden, SkillChange};
use crate::engine::diagnostic::Diagnostic;
use crate::package::skill::entries::ListingShare;
use crate::package::skill::{File, Skill};
use crate::rules::Member;
use crate::{engine, paths};

pub struct Examined {
    pub change: Option<SkillChange>,
    pub sides: [CheckedSide; 2],
}

#[derive(Clone, Default)]
pub struct CheckedSide {
    pub findings: Vec<Diagnostic>,
    pub in_set: Option<(Member, ListingShare)>,
}

impl CheckedSide {
    fn new(skill: &Skill, findings: Vec<Diagnostic>) -> Self {
        let with_sizes = |member| {
            let sizes = crate::commands::diff::listing_changes::share(skill, &member);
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
    Examined { change, sides }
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
