//! Claude Code's plugin and marketplace manifests, as far as they say where skills are.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::fs::FileSource;
use crate::text::words;
use crate::{limits, paths};

pub const FOLDER: &str = ".claude-plugin";
pub const PLUGIN: &str = "plugin.json";
pub const MARKETPLACE: &str = "marketplace.json";
pub const FILES: [&str; 2] = [PLUGIN, MARKETPLACE];

pub struct Manifest {
    pub text: String,
    pub plugins: Result<Vec<Plugin>, serde_json::Error>,
}

/// A `plugin.json`, or a marketplace entry whose source is a local folder.
#[derive(Clone, Debug, Default)]
pub struct Plugin {
    pub name: Option<String>,
    pub folder: PathBuf,
    /// The entry's `source` as written; `None` in a `plugin.json`.
    pub source: Option<String>,
    /// The `skills` paths as written.
    pub skills: Vec<String>,
    /// `strict: false`: the entry is the plugin's whole definition.
    pub is_complete: bool,
    /// Whether `skills` holds something other than paths.
    pub has_malformed_skills: bool,
}

pub fn is_manifest(file: &Path) -> bool {
    FILES.contains(&paths::name_of(file)) && file.parent().is_some_and(|folder| folder.ends_with(FOLDER))
}

impl Manifest {
    pub fn read(source: &dyn FileSource, file: &Path) -> std::io::Result<Self> {
        let text = source.read_source(file)?.text;
        let folder = file.ancestors().nth(2).unwrap_or(file);
        let plugins = serde_json::from_str::<Value>(&text).map(|json| match paths::name_of(file) {
            MARKETPLACE => marketplace_entries(source, folder, &json),
            _ => vec![Plugin {
                name: json["name"].as_str().map(str::to_owned),
                folder: folder.to_owned(),
                source: None,
                skills: skill_paths(&json),
                is_complete: false,
                has_malformed_skills: has_malformed_skills(&json),
            }],
        });
        let count = |plugin: &Plugin| usize::from(plugin.source.is_some()) + plugin.skills.len();
        if plugins.iter().flatten().map(count).sum::<usize>() > limits::MANIFEST_PATHS {
            return Err(limits::over_limit(format!("it lists over {} paths", words::number(limits::MANIFEST_PATHS))));
        }
        Ok(Self { text, plugins })
    }
}

impl Plugin {
    pub fn resolve(&self, written: &str) -> PathBuf {
        paths::normalize(&self.folder.join(written))
    }
}

fn marketplace_entries(files: &dyn FileSource, folder: &Path, json: &Value) -> Vec<Plugin> {
    let plugin_root = json["metadata"]["pluginRoot"].as_str().unwrap_or_default();
    let entries = json["plugins"].as_array().into_iter().flatten();
    let local = entries.filter_map(|entry| {
        let source = entry["source"].as_str().filter(|source| !source.contains(':'))?;
        let under_root = folder.join(plugin_root).join(source);
        let plugin_folder = if files.exists(&under_root) { under_root } else { folder.join(source) };
        Some(Plugin {
            name: entry["name"].as_str().map(str::to_owned),
            folder: paths::normalize(&plugin_folder),
            source: Some(source.to_owned()),
            skills: skill_paths(entry),
            is_complete: entry["strict"] == false,
            has_malformed_skills: has_malformed_skills(entry),
        })
    });
    local.collect()
}

fn has_malformed_skills(plugin: &Value) -> bool {
    match &plugin["skills"] {
        Value::Null | Value::String(_) => false,
        Value::Array(paths) => !paths.iter().all(Value::is_string),
        _ => true,
    }
}

fn skill_paths(plugin: &Value) -> Vec<String> {
    match &plugin["skills"] {
        Value::String(path) => vec![path.clone()],
        Value::Array(paths) => paths.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        _ => Vec::new(),
    }
}
