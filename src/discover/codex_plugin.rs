//! Which skills Codex loads from a plugin: one with `.codex-plugin/plugin.json`, or an Agent Plugin.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde_json::Value;

use super::location::{InstallLocation, NotLoaded, SKILL_FILE, Set};
use super::manifest::{self, strings};
use crate::fs::FileSource;
use crate::hosts::Target;
use crate::{limits, paths};

const FOLDER: &str = ".codex-plugin";
/// Other programs have a root plugin.json too, so only this `$schema` makes an Agent Plugin.
const AGENT_PLUGIN_SCHEMAS: &str = "https://agent-plugins.org/schemas/";

pub struct CodexPlugin {
    root: PathBuf,
    skills_folders: HashSet<PathBuf>,
    pub is_agent_plugin: bool,
}

impl CodexPlugin {
    pub fn read(files: &dyn FileSource, root: &Path) -> Option<Self> {
        let read = |file: PathBuf| serde_json::from_str::<Value>(&files.read_source(&file).ok()?.text).ok();
        let is_agent_plugin = read(root.join(manifest::PLUGIN))
            .is_some_and(|json| json["$schema"].as_str().is_some_and(|url| url.starts_with(AGENT_PLUGIN_SCHEMAS)));
        let mut skills_folders = HashSet::default();
        if !is_agent_plugin {
            let json = read(root.join(FOLDER).join(manifest::PLUGIN))?;
            // Codex ignores a path without `./`.
            let listed = strings(&json["skills"]).filter(|path| path.starts_with("./")).take(limits::MANIFEST_PATHS);
            skills_folders.extend(listed.map(|path| paths::normalize(&root.join(path))));
        }
        if skills_folders.is_empty() {
            skills_folders.insert(root.join("skills"));
        }
        Some(Self { root: root.to_owned(), skills_folders, is_agent_plugin })
    }

    /// Adds to `location` what this plugin means for the skill in `folder`.
    pub fn add_to(&self, location: &mut InstallLocation, files: &dyn FileSource, folder: &Path) {
        let Some(skills) = folder.ancestors().find(|above| self.skills_folders.contains(*above)) else { return };
        if self.is_agent_plugin && folder.parent() != Some(skills) {
            let mut between = folder.ancestors().skip(1).take_while(|above| above.starts_with(skills));
            if between.any(|above| files.exists(&above.join(SKILL_FILE))) {
                return;
            }
            location.not_loaded.get_or_insert(NotLoaded::NestedInAgentPlugin);
        }
        location.is_in_agent_plugin = self.is_agent_plugin;
        if location.installed_root.is_some() {
            location.targets = location.targets.union(Target::Codex.into());
        } else {
            location.targets = Target::Codex.into();
            location.set = Set::new(&self.root);
            location.installed_root = Some(self.root.clone());
        }
    }
}
