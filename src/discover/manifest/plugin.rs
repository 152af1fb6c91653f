//! One plugin, as a manifest defines it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::mistake::Mistake;
use crate::paths;

pub const FOLDER: &str = ".claude-plugin";
pub const PLUGIN: &str = "plugin.json";
pub const MARKETPLACE: &str = "marketplace.json";
pub const PLUGIN_PATH: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE_PATH: &str = ".claude-plugin/marketplace.json";
/// Claude Code loads this file of a plugin without being told to.
pub const HOOKS: &str = "hooks/hooks.json";
pub const FILES: [&str; 2] = [PLUGIN, MARKETPLACE];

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

impl Plugin {
    pub(super) fn new(folder: &Path, source: Option<&str>, json: &Value) -> Self {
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

/// The string that `value` is, or those in the list that it is.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}
