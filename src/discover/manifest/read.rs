//! Reads a plugin.json, a marketplace.json or a hooks.json.

use std::path::Path;

use serde_json::Value;

use super::mistake::{Mistake, MistakeKind};
use super::plugin::{Plugin, strings};
use super::role::Role;
use super::{check, hooks, remote};
use crate::fs::FileSource;
use crate::hosts::condition::Plugin::{InvalidManifest, InvalidMarketplace, MisplacedMarketplace};
use crate::text::source::{Encoding, Source};
use crate::text::words;
use crate::{limits, paths};

pub struct Manifest {
    pub text: String,
    pub plugins: Vec<Plugin>,
    /// The mistakes that are not about one of `plugins`.
    pub mistakes: Vec<Mistake>,
}

/// `null` if the file is missing or is not JSON.
pub(super) fn read_json(files: &dyn FileSource, file: &Path) -> Value {
    files.read_source(file).ok().and_then(|source| serde_json::from_str(&source.text).ok()).unwrap_or_default()
}

impl Manifest {
    pub fn read(files: &dyn FileSource, file: &Path) -> std::io::Result<Self> {
        let Source { text, encoding, .. } = files.read_source(file)?;
        let folder = file.ancestors().nth(2).unwrap_or(file);
        let parsed = serde_json::from_str::<Value>(&text);
        if parsed.as_ref().is_ok_and(|json| count_paths(json) > limits::MANIFEST_PATHS) {
            return Err(limits::over_limit(format!("it lists over {} paths", words::number(limits::MANIFEST_PATHS))));
        }
        // A syntax error in text that could be decoded is reported first, because baselines of 0.1.0 record it.
        let reports_encoding = encoding == Encoding::Binary || (encoding == Encoding::Utf16 && parsed.is_ok());
        let role = Role::from_path(file).unwrap_or(Role::Plugin);
        let (plugins, mut mistakes) = match (parsed, &role) {
            (_, Role::MisplacedMarketplace) => {
                (Vec::new(), vec![Mistake::new(MisplacedMarketplace, MistakeKind::MisplacedMarketplace)])
            }
            (json, Role::Hooks) => (Vec::new(), hooks::check(files, folder, &json.unwrap_or_default())),
            (Ok(json), Role::Marketplace) => marketplace(files, folder, &json),
            (Ok(json), Role::Plugin) => {
                let mut plugin = Plugin::new(folder, None, &json);
                plugin.mistakes = check::in_plugin(files, &plugin, &json);
                (vec![plugin], Vec::new())
            }
            (Err(error), Role::Marketplace) => (Vec::new(), vec![Mistake::invalid_json(InvalidMarketplace, &error)]),
            // A broken plugin.json still shows that the folder is meant to be a plugin.
            (Err(error), Role::Plugin) => {
                (vec![Plugin::new(folder, None, &Value::Null)], vec![Mistake::invalid_json(InvalidManifest, &error)])
            }
        };
        if reports_encoding && matches!(role, Role::Plugin | Role::Marketplace) {
            let condition = if matches!(role, Role::Plugin) { InvalidManifest } else { InvalidMarketplace };
            mistakes.retain(|mistake| !matches!(mistake.kind, MistakeKind::InvalidJson { .. }));
            mistakes.push(Mistake::new(condition, MistakeKind::Utf16));
        }
        Ok(Self { text, plugins, mistakes })
    }
}

fn marketplace(files: &dyn FileSource, folder: &Path, json: &Value) -> (Vec<Plugin>, Vec<Mistake>) {
    let plugin_root = json["metadata"]["pluginRoot"].as_str();
    let (mut plugins, mut found) = (Vec::new(), check::in_marketplace(json));
    for entry in json["plugins"].as_array().into_iter().flatten() {
        if entry["source"].is_object() {
            found.extend(remote::check(entry));
            continue;
        }
        let Some(source) = entry["source"].as_str() else {
            found.push(check::no_source(entry));
            continue;
        };
        // Only a bare name is looked up under `pluginRoot`.
        let is_bare = !source.contains('/') && !source.starts_with('.');
        let base = if is_bare { plugin_root.unwrap_or_default() } else { "" };
        let mut plugin = Plugin::new(&folder.join(base).join(source), Some(source), entry);
        // The skills of a plugin with a wrong source still belong to it.
        let meant = paths::normalize(&folder.join(plugin_root.unwrap_or_default()).join(source));
        let exists = files.is_dir(&plugin.folder);
        if !exists && files.is_dir(&meant) {
            plugin.folder = meant;
        }
        let has_valid_start = source.starts_with("./") || source == "." || (is_bare && plugin_root.is_some());
        let wrong_source = check::in_source(files, folder, &plugin, has_valid_start, exists);
        plugin.mistakes = check::in_entry(files, &plugin, entry, wrong_source);
        plugins.push(plugin);
    }
    (plugins, found)
}

fn count_paths(json: &Value) -> usize {
    let listed = |json: &Value| check::PATH_KEYS.iter().map(|key| strings(&json[key]).count()).sum::<usize>();
    let entries = json["plugins"].as_array().into_iter().flatten();
    listed(json) + entries.map(|entry| 1 + listed(entry)).sum::<usize>()
}
