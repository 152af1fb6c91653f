//! The keys of Claude Code's settings that change the listing. No message quotes a value that is not about skills.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::commands::doctor::machine::{HostFile, Machine};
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
