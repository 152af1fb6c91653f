//! Checks a skill as it will be in its archive.

use foldhash::HashSet;

use super::run_rules::run_rules;
use super::severity::Policy;
use super::skill::{FindingsByFile, apply_policy};
use super::suppress::Suppressions;
use crate::hosts::Target;
use crate::rules::{self, Check, Context, Rule};
use crate::skill::Skill;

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
