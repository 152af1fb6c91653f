//! The rules that see one skill at a time.

use std::collections::BTreeMap;

use super::judge;
use super::suppress::Suppressions;
use crate::engine::diagnostic::{self, Diagnostic};
use crate::rules::{self, Check, Context, Finding, Rule};
use crate::skill::{File, Skill};
use crate::target::Targets;
use crate::{limits, paths};

/// The skill's findings for the targets that its settings or its place give it.
pub fn check(skill: &Skill) -> Vec<Diagnostic> {
    let (config, targets) = (&skill.root.config, skill.root.targets());
    let settings = skill.root.settings();
    // An override may turn a rule on for one file of the skill.
    let may_run = |rule: &Rule| settings.runs(rule.name, rule.is_default) || !config.options.overrides.is_empty();
    let found = findings(&Context { skill, settings: &settings, targets }, may_run);
    let mut suppressions = Suppressions::from_skill(skill);
    let mut diagnostics = settle(skill, targets, found, &mut suppressions);
    let unused = suppressions.unused(skill).map(|finding| (&rules::UNUSED_SUPPRESSION, finding)).collect();
    diagnostics.extend(settle(skill, targets, unused, &mut Suppressions::default()));
    diagnostic::sort(&mut diagnostics);
    diagnostics
}

/// What the chosen rules find, before targets, settings and comments have their say.
pub fn findings(context: &Context, runs: impl Fn(&Rule) -> bool) -> Vec<(&'static Rule, Finding)> {
    let mut findings = Vec::new();
    for rule in rules::all().filter(|rule| runs(rule) || rules::is_about_loading(rule)) {
        let Check::Skill(check) = rule.check else { continue };
        let mut found = check(context);
        if found.len() > limits::FINDINGS_PER_RULE {
            found.truncate(limits::FINDINGS_PER_RULE);
            // Fixing them a part at a time would take a round for each part.
            found.iter_mut().for_each(|finding| finding.fix = None);
            findings.push((&rules::LIMIT_EXCEEDED, rules::too_many_findings(rule)));
        }
        findings.extend(found.into_iter().map(|finding| (rule, finding)));
    }
    rules::reconcile(context, &mut findings);
    findings.retain(|(rule, _)| runs(rule));
    findings
}

/// A set rule's finding, as a diagnostic of this skill.
pub fn place(skill: &Skill, rule: &'static Rule, finding: Finding) -> Vec<Diagnostic> {
    settle(skill, skill.root.targets(), vec![(rule, finding)], &mut Suppressions::from_skill(skill))
}

fn settle(
    skill: &Skill,
    targets: Targets,
    findings: Vec<(&'static Rule, Finding)>,
    suppressions: &mut Suppressions,
) -> Vec<Diagnostic> {
    let mut by_path: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (rule, finding) in findings {
        by_path
            .entry(finding.path.clone().unwrap_or_else(|| skill.main().path.clone()))
            .or_default()
            .push((rule, finding));
    }
    let config = &skill.root.config;
    let mut diagnostics = Vec::new();
    for (path, findings) in by_path {
        let file = skill.locate(&path);
        // A skill that is checked although it is excluded was asked for by name.
        if config.exclude.matches(&file, false) && !config.exclude.matches(&skill.root.file, false) {
            continue;
        }
        let settings = config.settings(if path.is_empty() { &skill.root.file } else { &file });
        // A comment counts as used by a finding that only other targets would report.
        let kept = findings.into_iter().filter(|(rule, finding)| !suppressions.hides(skill, &path, rule, finding));
        let mut verdicts: Vec<_> =
            kept.filter_map(|(rule, finding)| judge(rule, finding, targets, &settings)).collect();
        if verdicts.iter().any(|verdict| verdict.finding.fix.is_some()) && !can_be_fixed(skill, &path) {
            verdicts.iter_mut().for_each(|verdict| verdict.finding.fix = None);
        }
        if !verdicts.is_empty() {
            let text = skill.files.get(&path).map_or("", |file| file.text());
            diagnostics.extend(diagnostic::locate(verdicts, Some(&paths::display(skill.root.path())), &file, text));
        }
    }
    diagnostics
}

/// An archive is never rewritten, a symlink may lead anywhere, and text in an unknown encoding cannot be saved again.
fn can_be_fixed(skill: &Skill, path: &str) -> bool {
    let is_plain = |file: &File| !file.is_link && file.source().is_ok_and(|source| source.encode("").is_some());
    skill.folder().is_some() && skill.files.get(path).is_some_and(is_plain) && !skill.locate(path).is_symlink()
}
