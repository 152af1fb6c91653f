//! Claude Code's settings: those that hide or shorten a skill, and the listing's limit.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::commands::doctor::limit::UserLimit;
use crate::commands::doctor::machine::{HostFile, Machine};
use crate::commands::doctor::skill::{Cause, InstallScope, InstalledSkill, ListingStatus, Problem};
use crate::hosts::budget::ListingLimit;
use crate::hosts::claude_code::listing::{self, BUDGET};
use crate::hosts::limits;
use crate::package::plugin::strings;
use crate::paths;
use crate::text::words::quote;

const OVERRIDES: [&str; 4] = ["on", "name-only", "user-invocable-only", "off"];

struct Layer {
    /// As it is shown.
    file: String,
    json: Value,
    is_managed: bool,
    plugin_ids: Vec<String>,
}

pub struct ClaudeSettings {
    /// From the highest precedence to the lowest.
    layers: Vec<Layer>,
}

impl ClaudeSettings {
    pub fn read(machine: &Machine, config: &Path, managed: &Path, errors: &mut Vec<String>) -> Self {
        let mut layers = Vec::new();
        for file in files(machine, config, managed) {
            let shown = machine.show(&file);
            let is_managed = file.starts_with(managed);
            let mut json = machine.read_json(&file, HostFile::ClaudeSettings).unwrap_or_else(|cause| {
                errors.push(format!("{shown} is damaged, so Claude Code ignores all of it: {cause}"));
                Value::Null
            });
            while let Err((key, cause)) = validate(&json) {
                if is_managed {
                    errors.push(format!("{shown} is damaged, so Claude Code ignores a setting: {cause}"));
                    json.as_object_mut().map(|object| object.remove(key));
                } else {
                    errors.push(format!("{shown} is damaged, so Claude Code ignores all of it: {cause}"));
                    json = Value::Null;
                }
            }
            layers.push(Layer { plugin_ids: plugin_ids(machine, &file, &json), file: shown, json, is_managed });
        }
        Self { layers }
    }

    /// The value that wins for a path of keys, and the file that has it.
    pub fn get(&self, keys: &[&str]) -> Option<(&Value, &str)> {
        self.layers.iter().find_map(|Layer { file, json, .. }| {
            let value = keys.iter().fold(json, |value, key| &value[key]);
            (!value.is_null()).then_some((value, file.as_str()))
        })
    }

    pub fn value(&self, key: &str) -> &Value {
        self.get(&[key]).map_or(&Value::Null, |(value, _)| value)
    }

    /// The `env` key overrides the real environment.
    pub fn variable(&self, name: &str) -> Option<String> {
        match self.get(&["env", name]) {
            Some((Value::String(text), _)) => Some(text.clone()),
            Some((other, _)) => Some(other.to_string()),
            None => std::env::var(name).ok(),
        }
    }

    pub fn is_variable_on(&self, name: &str) -> bool {
        self.variable(name)
            .is_some_and(|value| matches!(value.trim().to_lowercase().as_str(), "1" | "true" | "yes" | "on"))
    }

    /// The keys of `enabledPlugins` in the order in which they are written, from the user's file on.
    pub fn plugin_ids(&self) -> Vec<String> {
        let mut ids: Vec<String> = Vec::new();
        for id in self.layers.iter().rev().flat_map(|layer| &layer.plugin_ids) {
            if !ids.contains(id) {
                ids.push(id.clone());
            }
        }
        ids
    }

    /// The managed file that allows skills only from plugins and from the administrator, if one does.
    pub fn plugin_only_file(&self) -> Option<&str> {
        const KEY: &str = "strictPluginOnlyCustomization";
        let layer = self.layers.iter().find(|layer| layer.is_managed && !layer.json[KEY].is_null())?;
        (layer.json[KEY] == true || strings(&layer.json[KEY]).any(|kind| kind == "skills")).then_some(&layer.file)
    }

    /// The name and path of each marketplace on this machine that the settings add, from the highest precedence.
    pub fn local_marketplaces(&self) -> impl Iterator<Item = (&String, &str)> {
        let declared =
            self.layers.iter().filter_map(|layer| layer.json["extraKnownMarketplaces"].as_object()).flatten();
        let local = declared.filter(|(_, it)| matches!(it["source"]["source"].as_str(), Some("directory" | "file")));
        local.filter_map(|(name, it)| Some((name, it["source"]["path"].as_str()?)))
    }

    /// The deny rules of all files, each with its file.
    pub fn deny_rules(&self) -> impl Iterator<Item = (&str, &str)> {
        self.layers.iter().flat_map(|Layer { file, json, .. }| {
            let rules = json["permissions"]["deny"].as_array().into_iter().flatten();
            rules.filter_map(|rule| Some((rule.as_str()?, file.as_str())))
        })
    }

    pub fn max_description_len(&self) -> usize {
        let chosen = self.value("skillListingMaxDescChars").as_u64().and_then(|max| usize::try_from(max).ok());
        chosen.unwrap_or(limits::CLAUDE_CODE_ENTRY)
    }
}

fn files(machine: &Machine, config: &Path, managed: &Path) -> Vec<PathBuf> {
    let mut files = machine.children(&managed.join("managed-settings.d"));
    files.retain(|file| paths::has_extension(paths::name_of(file), &["json"]));
    files.reverse();
    files.push(managed.join("managed-settings.json"));
    // Local settings are read at the top of the repository too. Shared ones are read only where Claude Code starts.
    let local = machine.repository().into_iter().chain([machine.start.as_path()]);
    files.extend(local.map(|folder| folder.join(".claude/settings.local.json")));
    files.extend([machine.start.join(".claude/settings.json"), config.join("settings.json")]);
    files.dedup();
    files
}

/// A parsed object has lost the order of its keys, so that is taken from the text.
fn plugin_ids(machine: &Machine, file: &Path, json: &Value) -> Vec<String> {
    let mut ids: Vec<String> =
        json["enabledPlugins"].as_object().into_iter().flat_map(|map| map.keys().cloned()).collect();
    let text = machine.read_text(file, HostFile::ClaudeSettings).ok().flatten().unwrap_or_default();
    let plugins = text.split_once("\"enabledPlugins\"").map_or("", |(_, rest)| rest);
    ids.sort_by_cached_key(|id| plugins.find(&format!("\"{id}\"")));
    ids
}

/// Fails with the first key whose value Claude Code refuses, and the cause.
fn validate(json: &Value) -> Result<(), (&'static str, String)> {
    let require = |key: &'static str, what: &str, is_valid: fn(&Value) -> bool| match json.get(key) {
        Some(value) if !is_valid(value) => Err((key, format!("`{key}` must be {what}"))),
        _ => Ok(()),
    };
    for key in ["skillOverrides", "enabledPlugins", "env", "permissions"] {
        require(key, "an object", Value::is_object)?;
    }
    require("model", "a string", Value::is_string)?;
    require("disableBundledSkills", "true or false", Value::is_boolean)?;
    require("skillListingMaxDescChars", "a whole number above 0", |max| max.as_u64().is_some_and(|max| max > 0))?;
    require("skillListingBudgetFraction", "a number above 0 and at most 1", |fraction| {
        fraction.as_f64().is_some_and(|fraction| fraction > 0.0 && fraction <= 1.0)
    })?;
    let entries = |key: &str| json[key].as_object().into_iter().flatten();
    if let Some((name, _)) = entries("skillOverrides").find(|(_, value)| !OVERRIDES.iter().any(|known| *value == known))
    {
        let cause = format!("{} in `skillOverrides` must be one of {}", quote(name), OVERRIDES.join(", "));
        return Err(("skillOverrides", cause));
    }
    if let Some((id, _)) = entries("enabledPlugins").find(|(_, value)| !value.is_boolean() && !value.is_array()) {
        return Err(("enabledPlugins", format!("{} in `enabledPlugins` must be true or false", quote(id))));
    }
    Ok(())
}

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

const BUDGET_VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
/// This skill stays when the bundled skills are turned off.
const ALWAYS_BUNDLED: &str = "plugin-authoring";

pub fn from_settings(settings: &ClaudeSettings) -> UserLimit {
    let fixed = settings.variable(BUDGET_VARIABLE).and_then(|text| text.trim().parse().ok()).filter(|size| *size > 0);
    let setting = if fixed.is_some() { BUDGET_VARIABLE } else { "`skillListingBudgetFraction` in settings.json" };
    let size = fixed.unwrap_or_else(|| share_of_window(settings));
    UserLimit {
        budget: &BUDGET,
        limit: ListingLimit { size, bundled: bundled(settings), reserved: 0 },
        max_description_len: settings.max_description_len(),
        omits_descriptions: false,
        help: format!(
            "turn off skills or plugins that you do not use, shorten descriptions, or raise {setting}. \
             Skills that you use often get their descriptions first"
        ),
    }
}

fn share_of_window(settings: &ClaudeSettings) -> usize {
    let chosen = settings.variable("ANTHROPIC_MODEL").filter(|model| !model.is_empty());
    let model = chosen.as_deref().or(settings.value("model").as_str()).unwrap_or_default();
    let window = listing::window_size(model, !settings.is_variable_on("CLAUDE_CODE_DISABLE_1M_CONTEXT"));
    match settings.value("skillListingBudgetFraction").as_f64() {
        Some(fraction) => (window as f64 * fraction) as usize,
        None => window * BUDGET.percent / 100,
    }
}

fn bundled(settings: &ClaudeSettings) -> Vec<(&'static str, usize)> {
    if no_listing(settings).is_some() {
        return Vec::new();
    }
    let is_off =
        settings.value("disableBundledSkills") == true || settings.is_variable_on("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS");
    let mut bundled = Vec::new();
    for &(name, size) in BUDGET.bundled.iter().filter(|(name, _)| !is_off || *name == ALWAYS_BUNDLED) {
        let name_size = "- \n".len() + name.len();
        match settings.get(&["skillOverrides", name]).and_then(|(value, _)| value.as_str()) {
            Some("off" | "user-invocable-only") => {}
            Some("name-only") => bundled.push((name, name_size)),
            _ => bundled.push((name, size.min(settings.max_description_len().saturating_add(name_size + ": ".len())))),
        }
    }
    bundled
}
