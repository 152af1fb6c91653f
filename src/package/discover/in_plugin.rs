//! The install location of a skill in a plugin, and why a plugin leaves a skill out.

use std::path::Path;

use super::location::{InstallLocation, NotLoaded, Set};
use crate::fs::FileSource;
use crate::hosts::Target;
use crate::package::SKILL_FILE;
use crate::package::plugin::{self, ClaudePlugin, CodexPlugin, LoadRoute};
use crate::paths;

impl ClaudePlugin {
    /// The install location of the skill in `folder`, if the plugin holds it.
    pub fn locate(&self, files: &dyn FileSource, folder: &Path) -> Option<InstallLocation> {
        let skills = self.root.join("skills");
        if let Some(route) = self.listed_route(folder) {
            return Some(self.location(route));
        }
        let mut location = self.location(&self.default);
        let is_directly_in_skills = |folder: &Path| folder.parent() == Some(&skills);
        let is_loaded_skill = |above: &Path| {
            (is_directly_in_skills(above) || self.listed_route(above).is_some())
                && files.exists(&above.join(SKILL_FILE))
        };
        let loads_by_default = self.loads_skills_folder && is_directly_in_skills(folder);
        if !loads_by_default && let Some(failure) = self.listed_files.get(folder) {
            location.not_loaded = Some(NotLoaded::Manifest(failure.clone()));
        } else if folder == self.root {
            return self.is_one_skill(files).then_some(location);
        } else if folder.ancestors().skip(1).take_while(|above| *above != self.root).any(is_loaded_skill) {
            location.set = Set::new(folder);
            location.not_loaded = Some(NotLoaded::InsideSkill);
        } else if folder.parent() == Some(&self.root.join(plugin::FOLDER).join("skills"))
            // A copy of the skill, or a symlink to it, may be in the right place.
            && !files.exists(&skills.join(paths::name_of(folder)))
        {
            location.not_loaded = Some(NotLoaded::InManifestFolder);
        } else if is_directly_in_skills(folder) && !loads_by_default {
            location.not_loaded = Some(NotLoaded::NotInMarketplace);
        } else if loads_by_default || (folder.starts_with(&skills) && !self.lists_own_skills()) {
            location.path_in_skills_folder = Some(paths::relative(folder, &skills));
        } else {
            return None;
        }
        Some(location)
    }

    /// Why the skill in `folder`, which the plugin does not hold, is left out. It may be meant for another host.
    pub fn why_left_out(&self, folder: &Path) -> Option<NotLoaded> {
        let is_template = |name: &str| name.split(['-', '_']).any(|word| matches!(word, "template" | "templates"));
        if paths::relative(folder, &self.root).split('/').next().is_some_and(is_template) {
            return Some(NotLoaded::Template);
        }
        let is_misnamed = |it: &Path| {
            it.parent() == Some(&self.root) && paths::name_of(it).to_lowercase().trim_end_matches('s') == "skill"
        };
        if folder.parent().is_some_and(|it| it == self.root || is_misnamed(it))
            && !self.has_default_skills
            && self.listed.is_empty()
        {
            return Some(NotLoaded::OutsideSkillsFolder);
        }
        let category = self.folder_in_skills(folder)?;
        let is_deliberate = !self.categories.is_empty() && !self.categories.contains(&category);
        Some(NotLoaded::UnlistedCategory { is_deliberate })
    }

    fn listed_route(&self, folder: &Path) -> Option<&LoadRoute> {
        folder.ancestors().take(2).find_map(|path| self.listed.get(path))
    }

    fn lists_own_skills(&self) -> bool {
        self.listed.len() > usize::from(self.listed.contains_key(&self.root.join("skills")))
    }

    fn location(&self, route: &LoadRoute) -> InstallLocation {
        InstallLocation {
            targets: Target::ClaudeCode.into(),
            set: Set { folder: Some(self.root.clone()), entry: route.entry },
            plugin: Some(self.root.clone()),
            plugin_name: Some(route.name.as_deref().unwrap_or(paths::name_of(&self.root)).to_owned()),
            entry: self
                .entries()
                .filter(|entry| entry.name() == route.name.as_deref())
                .last()
                .or(self.entries().last())
                .cloned(),
            installed_root: Some(self.root.clone()),
            not_loaded: route.failure.clone().map(NotLoaded::Manifest),
            components: Some(self.components.clone()),
            ..InstallLocation::default()
        }
    }
}

impl CodexPlugin {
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
        if location.not_loaded.is_none() {
            location.not_loaded = self.definition.failure.clone().map(NotLoaded::Manifest);
        }
        location.codex_plugin = Some(self.definition.folder.clone());
        location.is_in_agent_plugin = self.is_agent_plugin;
        if location.installed_root.is_some() {
            location.targets = location.targets.union(Target::Codex.into());
        } else {
            location.targets = Target::Codex.into();
            location.set = Set::new(&self.definition.folder);
            location.installed_root = Some(self.definition.folder.clone());
        }
    }
}
