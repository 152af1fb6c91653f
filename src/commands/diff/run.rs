//! Checks every skill before and after the change, and collects the differences.

use std::collections::BTreeMap;

use anyhow::Result;

use super::base::DiffInput;
use super::examine::{CheckedSide, examine};
use super::findings::{self, Renames};
use super::result::Comparison;
use super::sides::{Side, Sides};
use super::skill::SkillChange;
use super::{listing_changes, pairs, plugins, settings};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{Options, Peers, Report};
use crate::package::discover::{Root, Set};
use crate::package::skill::entries::ListingShare;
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
        for ((all, root), checked) in collected.iter_mut().zip(pair.old_and_new()).zip(examined.sides) {
            all.add(root, checked);
        }
    }
    result.skills.sort_by(|a, b| a.path.cmp(&b.path));
    let [old, new] = &mut collected;
    let failures = rayon::join(|| old.check_rest(&sides.old), || new.check_rest(&sides.new));
    result.report.failures.extend(failures.0.into_iter().chain(failures.1));
    let moved_sets = pairs::moved_sets(&pairs);
    result.listings = listing_changes::changes([&old.sizes, &new.sizes], &moved_sets);
    let [old, new] = collected.map(|side| side.findings);
    [result.report.diagnostics, result.resolved] = findings::compare(old, new, &renames(&result.skills, &moved_sets));
    result.plugins = plugins::changes(input, sides, &result.skills);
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
