//! Checks the affected skills before and after the change, and collects the differences.

use std::collections::BTreeSet;

use anyhow::Result;

use super::affected::Affected;
use super::base::Input;
use super::findings::{self, Renames};
use super::pairs::{self, Pair};
use super::result::Comparison;
use super::sides::{Side, Sides};
use super::skill::{Hidden, SkillChange};
use super::{listing, plugins, settings};
use crate::discover::{Root, Set};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{self, Options, Peers, Report};
use crate::fs::earlier::Difference;
use crate::rules::Member;
use crate::skill::Skill;
use crate::{parallel, paths};

pub fn run(input: &Input, options: &Options) -> Result<Comparison> {
    let sides = Sides::new(input, options);
    input.difference.require_complete()?;
    let sides = sides?;
    let mut comparison = Comparison::default();
    if input.difference.paths().next().is_some() {
        comparison = compare(input, &sides, options)?;
    }
    input.difference.require_complete()?;
    let submodules = input.difference.unread_submodules.iter().filter(|folder| folder.starts_with(&input.path));
    Ok(Comparison { unread_submodules: submodules.cloned().collect(), found: sides.new.found, ..comparison })
}

fn compare(input: &Input, sides: &Sides, options: &Options) -> Result<Comparison> {
    let pairs = pairs::all(sides);
    let affected = Affected::new(&input.difference, &sides.old.tree, &pairs, options)?;
    let mut result = Comparison::default();
    let mut collected: [Collected; 2] = Default::default();
    let mut sets: BTreeSet<&Set> = BTreeSet::new();
    let results = parallel::map(&pairs, |pair| examine(&input.difference, sides, &affected, pair));
    for (pair, examined) in pairs.iter().zip(results) {
        let examined = match examined {
            Ok(examined) => examined,
            Err(bug) => {
                let failure = |root: &Root| format!("{}: {bug}", paths::display(root.path()));
                result.report.failures.extend(pair.roots().last().map(failure));
                continue;
            }
        };
        if examined.is_affected {
            sets.extend(pair.roots().map(|root| &root.location.set));
        }
        result.skills.extend(examined.change);
        let roots = [pair.old, pair.new.map(|(_, root)| root)];
        for ((all, root), (findings, member)) in collected.iter_mut().zip(roots).zip(examined.sides) {
            all.findings.extend(findings);
            all.members.extend(root.zip(member));
        }
    }
    result.skills.sort_by(|a, b| a.path.cmp(&b.path));
    let [old, new] = &mut collected;
    let failures = rayon::join(|| old.check_rest(&sides.old, &sets), || new.check_rest(&sides.new, &sets));
    result.report.failures.extend(failures.0.into_iter().chain(failures.1));
    result.listings = listing::changes([&old.members, &new.members]);
    let [old, new] = collected.map(|side| side.findings);
    [result.report.diagnostics, result.resolved] = findings::compare(old, new, &renames(&result.skills));
    result.plugins = plugins::changes(input, sides, &result.skills);
    let hides_files = result.skills.iter().any(|skill| skill.is_hidden || !skill.hidden_files.is_empty());
    result.settings = settings::changes(input, sides, options, hides_files);
    Ok(result)
}

struct Examined {
    is_affected: bool,
    change: Option<SkillChange>,
    sides: [(Vec<Diagnostic>, Option<Member>); 2],
}

fn examine(difference: &Difference, sides: &Sides, affected: &Affected, pair: &Pair) -> Examined {
    let new = pair.new.map(|(side, root)| side.load(root));
    if let Some(skill) = new.as_ref().filter(|skill| !affected.includes(pair, skill)) {
        let member = engine::set_member(skill);
        return Examined {
            is_affected: false,
            change: None,
            sides: [(Vec::new(), member.clone()), (Vec::new(), member)],
        };
    }
    let old = pair.old.map(|root| sides.old.load(root));
    let with_hidden = new.as_ref().and_then(|skill| with_hidden_files(sides, skill));
    let mut hidden = Hidden::default();
    if let Some(skill) = &new {
        hidden.is_skill = sides.new.root(skill.root.path()).is_none();
        let all = with_hidden.iter().flat_map(|all| &all.files.kept);
        hidden.files = all.filter(|file| skill.files.get(&file.path).is_none()).map(|file| file.path.clone()).collect();
    }
    let change = SkillChange::new(difference, [old.as_ref(), with_hidden.as_ref().or(new.as_ref())], hidden);
    let check =
        |skill: Option<Skill>| skill.map(|it| (engine::check_skill(&it), engine::set_member(&it))).unwrap_or_default();
    Examined { is_affected: true, change, sides: [old, new].map(check) }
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

/// What one side's skills gave.
#[derive(Default)]
struct Collected<'a> {
    findings: Vec<Diagnostic>,
    members: Vec<(&'a Root, Member)>,
}

impl Collected<'_> {
    /// Adds the findings about `sets`, manifests and unreadable folders. Returns the failures.
    fn check_rest(&mut self, side: &Side, sets: &BTreeSet<&Set>) -> Vec<String> {
        self.members.retain(|(root, _)| sets.contains(&root.location.set));
        let mut report = Report::default();
        report.check_between_skills(&side.tree, &side.found, &self.members, &Peers::default());
        self.findings.extend(report.diagnostics);
        report.failures
    }
}

fn renames(skills: &[SkillChange]) -> Renames {
    let mut renames = Renames::default();
    for skill in skills {
        renames.paths.extend(skill.old_path.clone().map(|old| (old, skill.path.clone())));
        renames.names.extend(skill.old_name.clone().map(|old| (old, skill.name.clone())));
    }
    renames
}
