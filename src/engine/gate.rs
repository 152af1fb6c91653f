//! The check before a bundle ships. It is `lint`'s, but harder to silence: a rule that was turned off to quiet
//! `lint` for one host must not let out an archive that another refuses.

use super::skill::findings;
use super::suppress::Suppressions;
use crate::engine::diagnostic::Verdict;
use crate::hosts::Outcome;
use crate::rules::{self, Context, Finding, Rule};
use crate::skill::Skill;
use crate::target::{Severity, Target};

/// What is to be reported of `bundle`, not yet placed, as its text may differ from what is on disk.
pub fn check(bundle: &Skill, target: Target) -> Vec<Verdict> {
    let mut verdicts = verdicts_of(bundle, target, |_| true);
    // The rules leave a skill inside this one to be checked as itself, but here its files ship too.
    let has_inner_skill = bundle.files.kept.iter().any(|file| file.in_inner_skill);
    if has_inner_skill && verdicts.iter().all(|verdict| verdict.severity != Severity::Error) {
        let mut whole = bundle.clone();
        whole.files.kept.iter_mut().for_each(|file| file.in_inner_skill = false);
        verdicts.extend(verdicts_of(&whole, target, |rule| rule.name == rules::EXPOSED_SECRET.name));
    }
    verdicts
}

fn verdicts_of(bundle: &Skill, target: Target, is_wanted: impl Fn(&Rule) -> bool) -> Vec<Verdict> {
    let (config, settings) = (&bundle.root.config, bundle.root.settings());
    let may_run = |rule: &Rule| rule.is_default || settings.runs(rule.name, false);
    let context = Context { skill: bundle, settings: &settings, targets: target.into() };
    let mut suppressions = Suppressions::from_skill(bundle);
    let found = findings(&context, |rule| is_wanted(rule) && may_run(rule));
    let verdicts = found.into_iter().filter_map(|(rule, finding)| {
        let (severity, hosts) = finding.verdict(target.into())?;
        if is_binding(rule, &finding, target) {
            return Some(Verdict { rule, finding, severity, hosts });
        }
        let path = finding.path.as_deref().unwrap_or(&bundle.main().path);
        let file = if path.is_empty() { bundle.root.file.clone() } else { bundle.locate(path) };
        let settings = config.settings(&file);
        let severity = settings.severity.get(rule.name).copied().unwrap_or(severity);
        let is_off = match severity {
            // Only what names the rule lets an error pass: an excluded file ships like any other.
            Severity::Error => settings.ignores(rule.name),
            Severity::Warning => !settings.runs(rule.name, rule.is_default) || config.exclude.matches(&file, false),
        };
        let is_shown = !is_off && !suppressions.hides(bundle, path, rule, &finding);
        is_shown.then_some(Verdict { rule, finding, severity, hosts })
    });
    verdicts.collect()
}

/// Whether no setting or comment can silence the finding.
fn is_binding(rule: &Rule, finding: &Finding, target: Target) -> bool {
    // Such a limit may be lifted any day, and whoever turns its rule off can only have uploads in mind.
    let is_a_file_limit = || {
        let group = rules::GROUPS.iter().filter(|(title, _)| *title == rules::UPLOAD_GROUP);
        group.flat_map(|(_, rules)| *rules).any(|limit| limit.name == rule.name)
    };
    let is_unchecked = [rules::UNREADABLE_FILE.name, rules::LIMIT_EXCEEDED.name].contains(&rule.name);
    is_unchecked || (finding.effects.on(target).outcome == Outcome::Rejected && !is_a_file_limit())
}
