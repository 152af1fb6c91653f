//! The settings that hide a skill, shorten it or refuse a call to it.

use super::settings::ClaudeSettings;
use crate::commands::doctor::skill::{Cause, InstallScope, InstalledSkill, ListingStatus, Problem};
use crate::text::words::quote;

/// Applies `skillOverrides` and the administrator's limits, which have no effect on a plugin's skills.
pub fn apply(settings: &ClaudeSettings, skills: &mut [InstalledSkill]) {
    for skill in skills.iter_mut().filter(|skill| skill.source.scope != InstallScope::Plugin) {
        if let Some(file) = settings.plugin_only_file().filter(|_| skill.source.scope != InstallScope::Managed) {
            let reason = format!("`strictPluginOnlyCustomization` in {file} allows skills only in plugins");
            skill.hide(Problem::new(Cause::Disabled, reason, "put it in a plugin, or ask your administrator"));
        }
        let Some((value, file)) = settings.get(&["skillOverrides", skill.name()]) else { continue };
        let value = value.as_str().unwrap_or_default();
        let (status, cause) = match value {
            "off" => (ListingStatus::NotListed, Cause::Disabled),
            "user-invocable-only" => (ListingStatus::NotListed, Cause::ManualOnly),
            "name-only" => (ListingStatus::NameOnly, Cause::Disabled),
            _ => continue,
        };
        if status == ListingStatus::NameOnly {
            skill.entry.alias = None;
        }
        let reason = format!("`skillOverrides` in {file} sets it to `{value}`");
        skill.report(status, Problem::new(cause, reason, "remove that entry, or set it to `on`"));
    }
}

/// Applies the deny rules, and the modes in which none of the user's skills loads.
pub fn apply_to_all(settings: &ClaudeSettings, skills: &mut [InstalledSkill]) {
    let for_all = no_listing(settings).or_else(|| mode(settings, "CLAUDE_CODE_SAFE_MODE"));
    for skill in skills {
        if let Some(problem) = &for_all {
            skill.hide(problem.clone());
        } else if let Some((rule, file)) = settings.deny_rules().find(|(rule, _)| denies(rule, skill.name())) {
            let reason = format!("the deny rule {} in {file} refuses every call to it", quote(rule));
            skill.report(
                ListingStatus::Listed,
                Problem::new(Cause::Denied, reason, "remove the rule from `permissions.deny`"),
            );
        }
    }
}

/// Why the model gets no listing at all, if that is so.
pub fn no_listing(settings: &ClaudeSettings) -> Option<Problem> {
    let Some((rule, file)) = settings.deny_rules().find(|(rule, _)| matches!(*rule, "Skill" | "Skill(*)" | "*")) else {
        return mode(settings, "CLAUDE_CODE_SIMPLE");
    };
    let reason = format!("the deny rule `{rule}` in {file} turns off all skills");
    Some(Problem::new(Cause::Denied, reason, "remove the rule from `permissions.deny`"))
}

fn mode(settings: &ClaudeSettings, variable: &str) -> Option<Problem> {
    let reason = format!("the environment variable {variable} turns off your skills");
    settings.is_variable_on(variable).then(|| Problem::new(Cause::Disabled, reason, format!("unset {variable}")))
}

/// `Skill(NAME *)` and `Skill(NAME:*)` match NAME with any arguments, and the skills of a plugin called NAME.
fn denies(rule: &str, name: &str) -> bool {
    let Some(pattern) = rule.strip_prefix("Skill(").and_then(|rest| rest.strip_suffix(')')) else { return false };
    let pattern = pattern.trim_start_matches('/');
    match pattern.strip_suffix(" *").or_else(|| pattern.strip_suffix(":*")) {
        Some(start) => name.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(':')),
        None => pattern == name,
    }
}
