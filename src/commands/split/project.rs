//! Plans over the whole project, so that identical copies stay identical and other skills' links stay right.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{SplitFile, SplitPlan};
use crate::engine::Checker;
use crate::package::discover::{Root, RootKind};
use crate::package::skill::Skill;
use crate::{parallel, paths};

/// By SKILL.md: the anchors in it that the other skills among `roots` link to.
pub fn linked_anchors(checker: &Checker, roots: &[&Root]) -> BTreeMap<PathBuf, BTreeSet<String>> {
    let links = parallel::map(roots, |root| {
        let skill = checker.load(root);
        let linking = skill.documents().filter(|file| file.text().contains("SKILL.md#"));
        let targets = linking.flat_map(|file| {
            let parts = file.markdown().links.iter().filter_map(|link| link.destination.split_once('#'));
            parts.map(|(path, anchor)| (paths::normalize(&file.origin.with_file_name(path)), anchor.to_owned()))
        });
        targets.filter(|(file, _)| !file.starts_with(root.path())).collect::<Vec<_>>()
    });
    let mut anchors: BTreeMap<PathBuf, BTreeSet<String>> = BTreeMap::new();
    for (file, anchor) in links.into_iter().flatten().flatten() {
        anchors.entry(file).or_default().insert(anchor);
    }
    anchors
}

/// Gives each identical copy among `roots` the plan of its original. The copies may be for hosts with other limits.
pub fn with_copies(checker: &Checker, plans: Vec<SplitPlan>, roots: &[&Root]) -> Vec<SplitPlan> {
    let mut by_file: BTreeMap<PathBuf, SplitPlan> = BTreeMap::new();
    for plan in plans.iter().filter(|plan| !plan.files.is_empty()) {
        let Some(root) = roots.iter().find(|root| root.file == plan.file && !by_file.contains_key(&plan.file)) else {
            continue;
        };
        let original = checker.load(root);
        let is_own =
            |it: &&&Root| it.kind == RootKind::Folder && !it.is_archived() && !checker.tree().is_symlink(&it.file);
        let namesakes = roots.iter().filter(is_own).filter(|it| it.path().file_name() == root.path().file_name());
        for copy in namesakes.filter(|copy| copy.file == root.file || are_identical(&original, &checker.load(copy))) {
            by_file.insert(copy.file.clone(), moved_to(plan, root.path(), copy.path()));
        }
    }
    let mut all: Vec<SplitPlan> = plans.into_iter().map(|plan| by_file.remove(&plan.file).unwrap_or(plan)).collect();
    all.extend(by_file.into_values());
    all
}

fn are_identical(one: &Skill, other: &Skill) -> bool {
    let is_same = |file| {
        one.files
            .get(file)
            .zip(other.files.get(file))
            .is_some_and(|(a, b)| !a.is_link && !b.is_link && a.bytes().is_ok_and(|a| b.bytes().is_ok_and(|b| a == b)))
    };
    one.files.kept.len() == other.files.kept.len() && one.files.kept.iter().all(|file| is_same(&file.path))
}

fn moved_to(plan: &SplitPlan, from: &Path, to: &Path) -> SplitPlan {
    let moved = |path: &Path| to.join(path.strip_prefix(from).unwrap_or(path));
    let files = plan.files.iter().map(|file| SplitFile { path: moved(&file.path), ..file.clone() }).collect();
    SplitPlan { file: moved(&plan.file), files, ..plan.clone() }
}
