//! Plans the fixes of one skill. Each step is checked again, and is kept only if it makes nothing worse.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{FixPlan, Rewrite};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{self, Tally};
use crate::fs::{FileTree, Memory};
use crate::package::discover::Root;
use crate::package::skill::Skill;
use crate::paths;
use crate::rules::{self, Fix, FixAction};

/// Each attempt checks the whole skill. The limit also stops two fixes that undo each other.
const MAX_ATTEMPTS: usize = 100;

#[derive(Clone, Copy)]
pub struct FixScope {
    pub includes_unsafe: bool,
    pub may_rename: bool,
}

struct Candidate {
    rule: &'static str,
    /// The file that it changes, inside the skill.
    path: String,
    fix: Fix,
}

/// The skill with the fixes that are accepted so far.
struct Draft<'a> {
    tree: &'a FileTree,
    root: &'a Root,
    scope: FixScope,
    skill: Skill,
    tally: Tally,
    files: BTreeMap<PathBuf, Rewrite>,
    count: usize,
    attempts: usize,
}

/// What fixing would do to the skill. Nothing is written.
pub fn plan(tree: &FileTree, root: &Root, scope: FixScope) -> FixPlan {
    let (mut draft, mut waiting) = Draft::start(tree, root, scope);
    let old_name = draft.skill.name().to_owned();
    while let Some(next) = waiting.chunk_by(|a, b| a.rule == b.rule).find_map(|of_rule| draft.accept_some(of_rule)) {
        waiting = next;
    }
    FixPlan {
        files: draft.files.into_values().filter(Rewrite::changes_anything).collect(),
        count: draft.count,
        left_out: waiting.len(),
        new_name: (draft.skill.name() != old_name).then(|| draft.skill.name().to_owned()),
    }
}

/// Those of `findings` whose fix `--unsafe-fixes` accepts by itself. `others` are the skills around this one.
#[cfg(feature = "lsp")]
pub fn fixable<'a>(
    tree: &FileTree,
    root: &Root,
    others: &[&Root],
    findings: Vec<&'a Diagnostic>,
) -> Vec<&'a Diagnostic> {
    let (draft, _) = Draft::start(tree, root, FixScope { includes_unsafe: true, may_rename: true });
    let is_accepted = |found: &&Diagnostic| {
        draft.with_fixes(&candidates(&draft.skill, vec![(*found).clone()], draft.scope)).is_some_and(|(fixed, _)| {
            let new_name = Some(fixed.skill.name()).filter(|name| *name != draft.skill.name());
            super::names::blocked_renames(tree, [root].into_iter().chain(others.iter().copied()), vec![new_name])
                .is_empty()
        })
    };
    findings.into_iter().take(MAX_ATTEMPTS).filter(is_accepted).collect()
}

/// Sorted by rule and file.
fn candidates(skill: &Skill, diagnostics: Vec<Diagnostic>, scope: FixScope) -> Vec<Candidate> {
    let candidates = diagnostics.into_iter().filter_map(|found| {
        let fix = found.fix.filter(|fix| fix.is_safe || scope.includes_unsafe)?;
        let path = fix.change.path(&skill.main().path).map(str::to_owned);
        let path = path.or_else(|| Some(paths::relative(&found.file, skill.folder()?)))?;
        Some(Candidate { rule: found.rule.name, path, fix: fix.for_skill(skill) })
    });
    let mut candidates: Vec<Candidate> = candidates.collect();
    candidates.sort_by_cached_key(|Candidate { rule, path, fix }| {
        // Links must not be corrected to the file's old name, and a guess is best made when the rest can be read.
        let is_about_loading = rules::find(rule).is_some_and(|rule| rule.is_about_loading);
        (!matches!(fix.change, FixAction::Rename(_)), !fix.is_safe, !is_about_loading, *rule, path.clone())
    });
    candidates
}

impl<'a> Draft<'a> {
    /// The skill as it is, and its possible fixes.
    fn start(tree: &'a FileTree, root: &'a Root, scope: FixScope) -> (Self, Vec<Candidate>) {
        let skill = Skill::load(tree, root);
        let (diagnostics, tally) = engine::check_and_tally(&skill);
        let waiting = candidates(&skill, diagnostics, scope);
        (Self { tree, root, scope, skill, tally, files: BTreeMap::new(), count: 0, attempts: 0 }, waiting)
    }

    /// Accepts all of `fixes`, or else a part of them. If any is accepted, returns the fixes that are possible now.
    fn accept_some(&mut self, fixes: &[Candidate]) -> Option<Vec<Candidate>> {
        if self.attempts >= MAX_ATTEMPTS {
            return None;
        }
        self.attempts += 1;
        let (first, second) = fixes.split_at(fixes.len() / 2);
        match self.with_fixes(fixes) {
            Some((fixed, waiting)) => {
                *self = fixed;
                Some(waiting)
            }
            None if first.is_empty() => None,
            None => self.accept_some(first).or_else(|| self.accept_some(second)),
        }
    }

    /// The skill after `fixes`, and the fixes that are possible then. `None` if they change nothing, or do harm.
    fn with_fixes(&self, fixes: &[Candidate]) -> Option<(Self, Vec<Candidate>)> {
        let mut files = self.files.clone();
        let mut count = 0;
        for of_file in fixes.chunk_by(|a, b| a.path == b.path) {
            let Some(file) = self.skill.files.get(&of_file[0].path) else { continue };
            let Ok(source) = file.source() else { continue };
            let rewrite = files.entry(file.origin.clone()).or_insert_with(|| Rewrite::new(&file.origin, source));
            count += rewrite.apply(source, of_file.iter().map(|candidate| &candidate.fix));
        }
        if count == 0 {
            return None;
        }
        let skill = load_fixed(self.tree, self.root, &files);
        let (diagnostics, tally) = engine::check_and_tally(&skill);
        let changed: Vec<&str> = fixes.iter().map(|candidate| candidate.path.as_str()).collect();
        if tally.is_worse_than(&self.tally, &changed) || (!self.scope.may_rename && skill.name() != self.skill.name()) {
            return None;
        }
        let waiting = candidates(&skill, diagnostics, self.scope);
        Some((Self { skill, tally, files, count: self.count + count, ..*self }, waiting))
    }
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
