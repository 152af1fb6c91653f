//! Claude Code's plugin and marketplace manifests, as far as they decide which skills load.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::mistakes::{self, Mistake};
use crate::fs::FileSource;
use crate::hosts::condition::Plugin::{InvalidManifest, InvalidMarketplace};
use crate::text::words;
use crate::{limits, paths};

pub const FOLDER: &str = ".claude-plugin";
pub const PLUGIN: &str = "plugin.json";
pub const MARKETPLACE: &str = "marketplace.json";
pub const FILES: [&str; 2] = [PLUGIN, MARKETPLACE];

pub struct Manifest {
    pub text: String,
    pub plugins: Vec<Plugin>,
    /// The mistakes that are not about one of `plugins`.
    pub mistakes: Vec<Mistake>,
}

/// A `plugin.json`, or a marketplace entry whose source is a local folder.
#[derive(Clone, Debug, Default)]
pub struct Plugin {
    pub folder: PathBuf,
    pub name: Option<String>,
    /// The entry's `source` as written; `None` in a `plugin.json`.
    pub source: Option<String>,
    /// The `skills` paths as written.
    pub skills: Vec<String>,
    /// These replace the `commands` folder.
    pub commands: Option<Vec<String>>,
    /// These replace the `agents` folder.
    pub agents: Option<Vec<String>>,
    pub mistakes: Vec<Mistake>,
}

pub fn is_manifest(file: &Path) -> bool {
    FILES.contains(&paths::name_of(file)) && file.parent().is_some_and(|folder| folder.ends_with(FOLDER))
}

impl Manifest {
    pub fn read(files: &dyn FileSource, file: &Path) -> std::io::Result<Self> {
        let text = files.read_source(file)?.text;
        let folder = file.ancestors().nth(2).unwrap_or(file);
        let parsed = serde_json::from_str::<Value>(&text);
        if parsed.as_ref().is_ok_and(|json| count_paths(json) > limits::MANIFEST_PATHS) {
            return Err(limits::over_limit(format!("it lists over {} paths", words::number(limits::MANIFEST_PATHS))));
        }
        let (plugins, mistakes) = match (parsed, paths::name_of(file) == MARKETPLACE) {
            (Ok(json), true) => marketplace(files, folder, &json),
            (Ok(json), false) => {
                let mut plugin = Plugin::new(folder, None, &json);
                plugin.mistakes = mistakes::in_plugin(files, &plugin, &json);
                (vec![plugin], Vec::new())
            }
            (Err(error), true) => (Vec::new(), vec![Mistake::invalid_json(InvalidMarketplace, &error)]),
            // A broken plugin.json still shows that the folder is meant to be a plugin.
            (Err(error), false) => {
                (vec![Plugin::new(folder, None, &Value::Null)], vec![Mistake::invalid_json(InvalidManifest, &error)])
            }
        };
        Ok(Self { text, plugins, mistakes })
    }
}

impl Plugin {
    fn new(folder: &Path, source: Option<&str>, json: &Value) -> Self {
        let listed = |key: &str| json.get(key).map(|value| strings(value).map(str::to_owned).collect());
        Self {
            folder: paths::normalize(folder),
            name: json["name"].as_str().map(str::to_owned),
            source: source.map(str::to_owned),
            skills: listed("skills").unwrap_or_default(),
            commands: listed("commands"),
            agents: listed("agents"),
            mistakes: Vec::new(),
        }
    }

    pub fn resolve(&self, written: &str) -> PathBuf {
        paths::normalize(&self.folder.join(written))
    }
}

fn marketplace(files: &dyn FileSource, folder: &Path, json: &Value) -> (Vec<Plugin>, Vec<Mistake>) {
    let plugin_root = json["metadata"]["pluginRoot"].as_str();
    let (mut plugins, mut found) = (Vec::new(), mistakes::in_marketplace(json));
    for entry in json["plugins"].as_array().into_iter().flatten().filter(|entry| !entry["source"].is_object()) {
        let Some(source) = entry["source"].as_str() else {
            found.push(Mistake::no_source(entry));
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
        let wrong_source = mistakes::in_source(files, folder, &plugin, has_valid_start, exists);
        plugin.mistakes = mistakes::in_entry(files, &plugin, entry, wrong_source);
        plugins.push(plugin);
    }
    (plugins, found)
}

/// The string that `value` is, or those in the list that it is.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn count_paths(json: &Value) -> usize {
    let listed = |json: &Value| mistakes::PATH_KEYS.iter().map(|key| strings(&json[key]).count()).sum::<usize>();
    let entries = json["plugins"].as_array().into_iter().flatten();
    listed(json) + entries.map(|entry| 1 + listed(entry)).sum::<usize>()
}
