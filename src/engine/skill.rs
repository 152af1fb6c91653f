//! Checks one skill, or one bundle.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::diagnostic::{self, Diagnostic, ReportedFinding};
use super::fix_safety;
use super::run_rules::run_rules;
use super::severity::{Policy, UserChoices};
use super::suppress::Suppressions;
use super::tally::Tally;
use crate::hosts::Target;
use crate::rules::{self, Check, Context, Finding, Rule};
use crate::skill::Skill;

/// By the path inside the skill.
pub type FindingsByFile = BTreeMap<String, Vec<ReportedFinding>>;

#[derive(Default)]
pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// The number of findings that suppression comments hid.
    pub suppressed: usize,
}

/// The skill's findings, for the targets that its settings or its install location give it.
pub fn check_skill(skill: &Skill) -> Vec<Diagnostic> {
    check_and_count_suppressed(skill).diagnostics
}

pub fn check_and_count_suppressed(skill: &Skill) -> Checked {
    diagnose(skill, run_configured(skill, |_| false))
}

/// As [`check_skill`], and also a tally, in which the rules that are switched off count too.
pub fn check_and_tally(skill: &Skill) -> (Vec<Diagnostic>, Tally) {
    let findings = run_configured(skill, |rule| rule.is_default);
    let tally = Tally::new(skill, &findings);
    (diagnose(skill, findings).diagnostics, tally)
}

fn run_configured(skill: &Skill, also_runs: fn(&Rule) -> bool) -> Vec<(&'static Rule, Finding)> {
    let (settings, targets) = (skill.root.settings(), skill.root.targets());
    // An override may turn a rule on for one file of the skill.
    let has_overrides = !skill.root.config.options.overrides.is_empty();
    let may_run = |rule: &Rule| has_overrides || also_runs(rule) || settings.runs(rule.name, rule.is_default);
    run_rules(&Context { skill, settings: &settings, targets }, may_run)
}

fn diagnose(skill: &Skill, findings: Vec<(&'static Rule, Finding)>) -> Checked {
    let targets = skill.root.targets();
    let mut suppressions = Suppressions::from_skill(skill);
    let mut diagnostics = locate(skill, apply_policy(skill, findings, Policy::Lint(targets), &mut suppressions));
    let unused = suppressions.unused(skill).map(|finding| (&rules::UNUSED_SUPPRESSION, finding)).collect();
    diagnostics.extend(locate(skill, apply_policy(skill, unused, Policy::Lint(targets), &mut Suppressions::default())));
    diagnostic::sort(&mut diagnostics);
    Checked { diagnostics, suppressed: suppressions.hidden }
}

/// A set rule's finding, as a diagnostic of this skill.
pub fn resolve_set_finding(skill: &Skill, rule: &'static Rule, finding: Finding) -> Checked {
    let (policy, mut suppressions) = (Policy::Lint(skill.root.targets()), Suppressions::from_skill(skill));
    let diagnostics = locate(skill, apply_policy(skill, vec![(rule, finding)], policy, &mut suppressions));
    Checked { diagnostics, suppressed: suppressions.hidden }
}

/// How a bundle's files reach their host.
#[derive(Clone, Copy)]
pub enum Shipped<'a> {
    Alone,
    /// As a skill of the plugin with this name.
    InPlugin(&'a str),
    /// They are a plugin's files outside its skills, so only the rules about any kind of file apply.
    BesideSkills,
}

const FOR_ANY_FILE: [&Rule; 7] = [
    &rules::EXPOSED_SECRET,
    &rules::LFS_POINTER,
    &rules::SYMLINK_AS_TEXT,
    &rules::LINE_ENDINGS,
    &rules::BYTE_ORDER_MARK,
    &rules::UNREADABLE_FILE,
    &rules::LIMIT_EXCEEDED,
];

/// Checks a skill with nothing around it, as its archive will be. Returns it in that form, with the findings.
///
/// They have no line numbers yet, because the bundle's text may differ from what the author wrote.
pub fn check_bundle(mut skill: Skill, target: Target, shipped: Shipped) -> (Skill, FindingsByFile) {
    skill.is_bundle = true;
    let settings = skill.root.settings().into_owned();
    let targets = target.into();
    let applies =
        |rule: &Rule| !matches!(shipped, Shipped::BesideSkills) || FOR_ANY_FILE.iter().any(|it| it.name == rule.name);
    let may_run = |rule: &Rule| rule.is_default || settings.runs(rule.name, false);
    // These say what the bundle lacks, which only the project around it can show.
    let is_about_left_out = |rule: &Rule| {
        [rules::EXCLUDED_FILE.name, rules::SYMLINK_OUTSIDE_SKILL.name, rules::SYMLINK_AS_TEXT.name].contains(&rule.name)
    };
    let context = Context { skill: &skill, settings: &settings, targets };
    let left_out = match rules::SYMLINK_AS_TEXT.check {
        // The usual case, in which the loaders need not run twice.
        Check::Skill(check) if skill.files.left_out.is_empty() => {
            check(&context).into_iter().map(|finding| (&rules::SYMLINK_AS_TEXT, finding)).collect()
        }
        _ => run_rules(&context, |rule| applies(rule) && is_about_left_out(rule)),
    };
    let plugin = skill.root.location.plugin.clone().or_else(|| skill.root.path().ancestors().nth(2).map(Into::into));
    let mut bundle = skill.isolated();
    if let Shipped::InPlugin(name) = shipped {
        bundle.root.location.plugin = Some(plugin.unwrap_or_default());
        bundle.root.location.plugin_name = Some(name.to_owned());
    }
    let context = Context { skill: &bundle, settings: &settings, targets };
    let findings = run_rules(&context, |rule| applies(rule) && may_run(rule) && !is_about_left_out(rule));
    let mut suppressions = Suppressions::from_skill(&bundle);
    let mut by_file = apply_policy(&bundle, findings, Policy::Bundle(target), &mut suppressions);
    for (path, mut warnings) in apply_policy(&bundle, left_out, Policy::Bundle(target), &mut suppressions) {
        // A link to a file that is left out is already reported as broken.
        let reported = by_file.entry(path).or_default();
        let broken_links = reported.iter().filter(|other| other.rule.name == rules::BROKEN_LINK.name);
        let starts: HashSet<_> = broken_links.filter_map(|other| Some(other.finding.span.as_ref()?.start)).collect();
        warnings.retain(|warning| warning.finding.span.as_ref().is_none_or(|span| !starts.contains(&span.start)));
        reported.extend(warnings);
    }
    (bundle, by_file)
}

fn apply_policy(
    skill: &Skill,
    findings: Vec<(&'static Rule, Finding)>,
    policy: Policy,
    suppressions: &mut Suppressions,
) -> FindingsByFile {
    let mut by_file: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (rule, finding) in findings {
        let path = finding.path.clone().unwrap_or_else(|| skill.main().path.clone());
        by_file.entry(path).or_default().push((rule, finding));
    }
    let config = &skill.root.config;
    // If an excluded skill is checked at all, the user named it. So none of its files counts as excluded.
    let was_named = config.exclude.matches(&skill.root.file, false);
    let mut reported_by_file = FindingsByFile::new();
    for (path, findings) in by_file {
        let file = if path.is_empty() { skill.root.file.clone() } else { skill.locate(&path) };
        let settings = config.settings(&file);
        let is_excluded = !was_named && config.exclude.matches(&file, false);
        for (rule, finding) in findings {
            // Always called, because a comment also counts as used if only other targets would report the finding.
            let is_suppressed = suppressions.hides(skill, &path, rule, &finding);
            let choices = UserChoices { settings: &settings, is_excluded, is_suppressed };
            let without_comment = UserChoices { is_suppressed: false, ..choices };
            if is_suppressed && policy.apply(rule, finding.clone(), &without_comment).is_some() {
                suppressions.hidden += 1;
            }
            if let Some(reported) = policy.apply(rule, finding, &choices) {
                reported_by_file.entry(path.clone()).or_default().push(reported);
            }
        }
    }
    reported_by_file
}

fn locate(skill: &Skill, by_file: FindingsByFile) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (path, mut findings) in by_file {
        fix_safety::review(skill, &path, &mut findings);
        let shipped = skill.files.get(&path);
        // Trigger tests do not ship, but a finding can point into them.
        let needs_text = shipped.is_none() && findings.iter().any(|reported| reported.finding.span.is_some());
        let other =
            skill.project().filter(|_| needs_text).and_then(|files| files.read_source(&skill.locate(&path)).ok());
        let text = shipped.map(|file| file.text()).or(other.as_ref().map(|source| &*source.text)).unwrap_or_default();
        diagnostics.extend(diagnostic::locate(findings, Some(skill.root.path()), &skill.locate(&path), text));
    }
    diagnostics
}
