//! Checks one skill.

use std::collections::BTreeMap;

use super::diagnostic::{self, Diagnostic, ReportedFinding};
use super::fix_safety;
use super::severity::{Policy, UserChoices};
use super::suppress::Suppressions;
use super::tally::Tally;
use crate::hosts::Severity;
use crate::hosts::{Stage, Target};
use crate::limits;
use crate::package::skill::Skill;
use crate::rules::{self, Check, Context, Finding, Rule};

/// By the path inside the skill.
type FindingsByFile = BTreeMap<String, Vec<ReportedFinding>>;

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

/// The findings of only these rules.
pub fn check_with(skill: &Skill, rules: &[&Rule], policy: Policy) -> Vec<Diagnostic> {
    let context = Context { skill, settings: &skill.root.settings(), targets: skill.root.targets() };
    resolve(skill, run_rules(&context, |rule| rules.iter().any(|chosen| chosen.name == rule.name)), policy).diagnostics
}

fn run_configured(skill: &Skill, also_runs: fn(&Rule) -> bool) -> Vec<(&'static Rule, Finding)> {
    let (settings, targets) = (skill.root.settings(), skill.root.targets());
    // An override may turn a rule on for one file of the skill.
    let has_overrides = !skill.root.config.options.overrides.is_empty();
    // An archive is checked with every default rule, because most cannot be turned off for it.
    let may_run = |rule: &Rule| {
        has_overrides
            || (rule.is_default && skill.root.packed.is_some())
            || also_runs(rule)
            || settings.runs(rule.name, rule.is_default)
    };
    run_rules(&Context { skill, settings: &settings, targets }, may_run)
}

fn diagnose(skill: &Skill, findings: Vec<(&'static Rule, Finding)>) -> Checked {
    let (policy, mut suppressions) = (Policy::for_skill(&skill.root), Suppressions::from_skill(skill));
    let mut diagnostics = locate(skill, apply_policy(skill, findings, policy, &mut suppressions));
    // A comment may be about the project around the skill, which an archive lacks.
    if !skill.root.is_archived() {
        let unused = suppressions.unused(skill).map(|finding| (&rules::UNUSED_SUPPRESSION, finding)).collect();
        diagnostics.extend(locate(skill, apply_policy(skill, unused, policy, &mut Suppressions::default())));
    }
    diagnostic::sort(&mut diagnostics);
    Checked { diagnostics, suppressed: suppressions.hidden }
}

pub fn resolve(skill: &Skill, findings: Vec<(&'static Rule, Finding)>, policy: Policy) -> Checked {
    let mut suppressions = Suppressions::from_skill(skill);
    let diagnostics = locate(skill, apply_policy(skill, findings, policy, &mut suppressions));
    Checked { diagnostics, suppressed: suppressions.hidden }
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
    let was_named = config.exclude.matches(skill.root.configured_file(), false);
    let is_installed_copy = std::cell::LazyCell::new(|| skill.is_installed_copy());
    let mut reported_by_file = FindingsByFile::new();
    for (path, findings) in by_file {
        let file = skill.configured_path(&path);
        let settings = config.settings(&file);
        let is_excluded = !was_named && config.exclude.matches(&file, false);
        for (rule, finding) in findings {
            // Always called, because a comment also counts as used if only other targets would report the finding.
            let is_suppressed = !rule.is_house_rule && suppressions.hides(&skill.main().path, &path, rule, &finding);
            let choices = UserChoices { settings: &settings, is_excluded, is_suppressed };
            let without_comment = UserChoices { is_suppressed: false, ..choices };
            if is_suppressed && policy.apply(rule, finding.clone(), &without_comment).is_some() {
                suppressions.hidden += 1;
            }
            if let Some(mut reported) = policy.apply(rule, finding, &choices) {
                let is_users_choice = settings.severity.contains_key(rule.name) || rule.is_house_rule;
                let may_be_lowered = reported.severity == Severity::Error && matches!(policy, Policy::Lint(_));
                if may_be_lowered && !is_users_choice && rule.name != rules::EXPOSED_SECRET.name && *is_installed_copy {
                    reported.severity = Severity::Warning;
                    reported.finding.help = "the lock file says that this skill was installed from elsewhere; update it, or tell its author".to_owned();
                }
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

/// What the chosen rules find, before targets, settings and suppression comments are applied.
pub fn run_rules(context: &Context, is_chosen: impl Fn(&Rule) -> bool) -> Vec<(&'static Rule, Finding)> {
    let mut findings = Vec::new();
    for rule in rules::all().filter(|rule| is_chosen(rule) || rule.is_about_loading) {
        let Check::Skill(check) = rule.check else { continue };
        if rule.is_house_rule && context.skill.root.is_archived() {
            continue;
        }
        let mut found = check(context);
        if found.len() > limits::FINDINGS_PER_RULE {
            found.truncate(limits::FINDINGS_PER_RULE);
            // Fixing the truncated list would need many rounds.
            for finding in &mut found {
                finding.fix = None;
            }
            findings.push((&rules::LIMIT_EXCEEDED, rules::too_many_findings(rule)));
        }
        findings.extend(found.into_iter().map(|finding| (rule, finding)));
    }
    rules::apply_loaders(context, &mut findings);
    rules::apply_to_release(context.skill, &mut findings);
    findings.retain(|(rule, _)| is_chosen(rule));
    if context.skill.root.location.is_reference_file() && context.targets == Target::ClaudeCode.into() {
        // No target parses this file's frontmatter.
        findings.retain(|(_, finding)| finding.effects.stage == Stage::Other);
    }
    findings
}
