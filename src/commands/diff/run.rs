//! Checks every skill before and after the change, and collects the differences.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::base::DiffInput;
use super::examine::{self, CheckedSide, Renames, examine};
use super::skill::SkillChange;
use super::{Comparison, pairs, plugins, references, settings};
use crate::engine::diagnostic::{self, Diagnostic};
use crate::engine::{Checker, Options, Peers, Report};
use crate::fs::FileTree;
use crate::hosts::Target;
use crate::package::SKILL_FILE;
use crate::package::discover::{Found, Root, Set};
use crate::package::skill::Skill;
use crate::package::skill::entries::{self, ListingShare};
use crate::rules::Member;
use crate::{parallel, paths};

pub fn run(input: &DiffInput, options: &Options) -> Result<Comparison> {
    let sides = Sides::new(input, options);
    input.difference.require_complete()?;
    let sides = sides?;
    let mut comparison = Comparison::default();
    if input.difference.paths().next().is_some() {
        comparison = compare(input, &sides, options);
    }
    input.difference.require_complete()?;
    let submodules = input.difference.unread_submodules.iter().filter(|folder| folder.starts_with(&input.path));
    Ok(Comparison { unread_submodules: submodules.cloned().collect(), found: sides.new.found, ..comparison })
}

fn compare(input: &DiffInput, sides: &Sides, options: &Options) -> Comparison {
    let pairs = pairs::all(sides);

    let mut result = Comparison::default();
    let mut collected: [Collected; 2] = Default::default();

    let results = parallel::map(&pairs, |pair| examine(&input.difference, sides, pair));
    for (pair, examined) in pairs.iter().zip(results) {
        let examined = match examined {
            Ok(examined) => examined,
            Err(bug) => {
                let failure = |root: &Root| format!("{}: {bug}", paths::display(root.path()));
                result.report.failures.extend(pair.roots().last().map(failure));
                continue;
            }
        };

        result.skills.extend(examined.change);
        for (side, [metadata, body]) in examined.tokens.into_iter().enumerate() {
            result.metadata_tokens[side] += metadata;
            result.body_tokens[side] += body;
        }
        for ((all, root), checked) in collected.iter_mut().zip(pair.old_and_new()).zip(examined.sides) {
            all.add(root, checked);
        }
    }
    result.skills.sort_by(|a, b| a.path.cmp(&b.path));
    let [old, new] = &mut collected;
    let failures = rayon::join(|| old.check_rest(&sides.old), || new.check_rest(&sides.new));
    result.report.failures.extend(failures.0.into_iter().chain(failures.1));
    let moved_sets = pairs::moved_sets(&pairs);
    result.listings = changes([&old.sizes, &new.sizes], &moved_sets);
    let [old, new] = collected.map(|side| side.findings);
    [result.report.diagnostics, result.resolved] = examine::compare(old, new, &renames(&result.skills, &moved_sets));
    let mut references = references::follow(input, sides, &result.skills);
    let place = |it: &Diagnostic| (it.file.clone(), it.location.as_ref().map(|location| location.start.line));
    let reported: BTreeSet<_> = result.report.diagnostics.iter().map(place).collect();
    references.findings.retain(|finding| !reported.contains(&place(finding)));
    result.report.diagnostics.extend(references.findings);
    diagnostic::sort(&mut result.report.diagnostics);
    result.plugins = plugins::changes(input, sides, &result.skills, &references.used);
    let hides_files = result.skills.iter().any(|skill| skill.is_hidden || !skill.hidden_files.is_empty());
    result.settings = settings::changes(input, sides, options, hides_files);
    result
}

/// What one side's skills gave.
#[derive(Default)]
struct Collected<'a> {
    findings: Vec<Diagnostic>,
    members: Vec<(&'a Root, Member)>,
    sizes: Vec<(&'a Root, ListingShare)>,
}

impl<'a> Collected<'a> {
    fn add(&mut self, root: Option<&'a Root>, checked: CheckedSide) {
        self.findings.extend(checked.findings);
        if let Some((root, (member, sizes))) = root.zip(checked.in_set) {
            self.members.push((root, member));
            self.sizes.push((root, sizes));
        }
    }

    /// Adds the findings about sets, manifests and unreadable folders. Returns the failures.
    fn check_rest(&mut self, side: &Side) -> Vec<String> {
        let mut report = Report::default();
        report.check_between_skills(&side.tree, &side.found, &self.members, &Peers::default());
        self.findings.extend(report.diagnostics);
        report.failures
    }
}

fn renames(skills: &[SkillChange], moved_sets: &BTreeMap<&Set, &Set>) -> Renames {
    let mut renames = Renames::default();
    renames.paths.extend(moved_sets.iter().filter_map(|(old, new)| old.folder.clone().zip(new.folder.clone())));
    for skill in skills {
        renames.paths.extend(skill.old_path.clone().map(|old| (old, skill.path.clone())));
        renames.names.extend(skill.old_name.clone().map(|old| (old, skill.name.clone())));
    }
    renames
}

pub struct Side {
    pub tree: FileTree,
    pub found: Found,
}

impl Side {
    fn new(tree: FileTree, path: &Path, options: &Options) -> Result<Self> {
        let found = Checker::new(tree.clone(), options.clone())?.discover_existing(&[path.to_owned()])?;
        Ok(Self { tree, found })
    }

    pub fn root(&self, path: &Path) -> Option<&Root> {
        let roots = &self.found.roots;
        roots.get(roots.binary_search_by(|root| root.path().as_os_str().cmp(path.as_os_str())).ok()?)
    }

    pub fn load(&self, root: &Root) -> Skill {
        Skill::load(&self.tree, root)
    }
}

pub struct Sides {
    pub old: Side,
    pub new: Side,
    /// The new files with the old configs and ignore files, if those changed. It shows what the change would hide.
    pub unhidden: Option<Side>,
}

impl Sides {
    pub fn new(input: &DiffInput, options: &Options) -> Result<Self> {
        let DiffInput { difference, path, .. } = input;
        let side = |tree| Side::new(tree, path, options);
        let is_config = |file: &Path| settings::is_config(file, options);
        let old = || {
            // A change may repair a config, or add the one that `--config` names.
            side(difference.undo(|_| true)).or_else(|_| side(difference.undo(|file| !is_config(file))))
        };
        let (old, new) = rayon::join(old, || side(difference.current().clone()));
        let (new, old) = (new?, old.context("before the change")?);
        if !old.tree.exists(path) {
            new.tree.kind(path).with_context(|| format!("cannot read {}", paths::display(path)))?;
        }
        let can_hide = |file: &Path| is_config(file) || settings::is_ignore_file(file);
        let mut unhidden = None;
        if difference.paths().any(can_hide) {
            let without_config = |_| side(difference.undo(settings::is_ignore_file));
            unhidden = Some(side(difference.undo(can_hide)).or_else(without_config)?);
        }
        let is_empty = |side: &Side| side.found.roots.is_empty() && side.found.manifests.is_empty();
        if is_empty(&old) && is_empty(&new) && unhidden.as_ref().is_none_or(is_empty) {
            bail!(
                "no skill in {}, before or after: it contains no {SKILL_FILE}, or only ignored and excluded ones",
                paths::display(path)
            );
        }
        Ok(Self { old, new, unhidden })
    }

    /// The skills after the change, each with the side that finds it.
    pub fn new_roots(&self) -> Vec<(&Side, &Root)> {
        let mut roots: Vec<_> = self.new.found.roots.iter().map(|root| (&self.new, root)).collect();
        if let Some(side) = &self.unhidden {
            let hidden = side.found.roots.iter().filter(|root| self.new.root(root.path()).is_none());
            roots.extend(hidden.map(|root| (side, root)));
        }
        roots
    }
}

const DEFAULT_HOST: Target = Target::ClaudeCode;

#[derive(Serialize)]
pub struct ListingChange {
    /// The skills folder or plugin; `None` for the skills that are in neither.
    pub path: Option<String>,
    /// Set if several plugins share that folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<String>,
    pub host: Target,
    pub unit: &'static str,
    /// By the set, and by the skills that come with the host.
    pub used: [usize; 2],
    #[serde(rename = "room")]
    pub budget: [usize; 2],
}

/// A skill that is for no host with a budget is measured for [`DEFAULT_HOST`].
pub fn share(skill: &Skill, member: &Member) -> ListingShare {
    if has_host_with_budget(&skill.root) { member.share.clone() } else { ListingShare::new(skill, DEFAULT_HOST.into()) }
}

fn has_host_with_budget(root: &Root) -> bool {
    let targets = root.targets();
    entries::budgets().any(|(host, _)| targets.contains(host))
}

/// The listings whose size changed. `moved` gives the new location of a set.
pub fn changes(skills: [&[(&Root, ListingShare)]; 2], moved: &BTreeMap<&Set, &Set>) -> Vec<ListingChange> {
    let all = skills.into_iter().flatten().map(|(root, _)| &root.location.set);
    let shared: BTreeSet<_> = all.filter(|set| set.entry > 0).map(|set| &set.folder).collect();
    // Entries that share a folder are told apart by name, because a new entry changes the others' positions.
    let mut sets: BTreeMap<_, [Vec<&(&Root, ListingShare)>; 2]> = BTreeMap::new();
    for (side, skills) in skills.into_iter().enumerate() {
        for skill in skills {
            let set = &skill.0.location.set;

            let plugin = skill.0.location.plugin_name.as_deref().filter(|_| shared.contains(&set.folder));
            sets.entry((&moved.get(set).unwrap_or(&set).folder, plugin)).or_default()[side].push(skill);
        }
    }
    let mut changes = Vec::new();
    for ((folder, plugin), sides) in sets.into_iter().filter(|(_, [_, new])| !new.is_empty()) {
        let has_host = sides[1].iter().any(|(root, _)| has_host_with_budget(root));
        for (host, budget) in entries::budgets() {
            let usages = sides.each_ref().map(|skills| {
                let window = skills.first().and_then(|(_, share)| share.window);
                let listed = skills.iter().filter(|(root, _)| !has_host || root.targets().contains(host));
                budget.usage(window, listed.map(|(_, share)| share.entry(host)))
            });
            let (used, budgets) = (usages.each_ref().map(|it| it.total()), usages.each_ref().map(|it| it.budget));
            let is_in_use = usages.iter().any(|usage| usage.used > 0);
            if is_in_use && (used[0] != used[1] || (budgets[0] != budgets[1] && !sides[0].is_empty())) {
                let (path, plugin) = (folder.as_deref().map(paths::display), plugin.map(str::to_owned));
                changes.push(ListingChange { path, plugin, host, unit: budget.unit, used, budget: budgets });
            }
        }
    }
    changes
}
