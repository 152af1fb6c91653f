//! What a skill's install location implies: its host, and the skills that it is installed with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::hosts::{Target, Targets};
use crate::package::plugin::{Components, Definition, ManifestFailure};
use crate::paths;

/// Where a web site has its index of skills, and their archives.
pub const INDEX_FOLDER: &str = ".well-known/agent-skills";

#[derive(Clone, Debug, Default)]
pub struct InstallLocation {
    pub targets: Targets,
    pub set: Set,
    /// The skill's path from the folder that a host scans, if that folder is known.
    pub path_in_skills_folder: Option<String>,
    /// The Claude Code plugin that holds the skill.
    pub plugin: Option<PathBuf>,
    /// The prefix of the skill's name, if Claude Code loads it from that plugin.
    pub plugin_name: Option<String>,
    /// That plugin's entry in a marketplace above it.
    pub entry: Option<Arc<Definition>>,
    /// The Codex plugin that holds the skill.
    pub codex_plugin: Option<PathBuf>,
    /// The plugin or project whose other files exist when the skill runs.
    pub installed_root: Option<PathBuf>,
    /// Why the plugin around the skill does not load it.
    pub not_loaded: Option<NotLoaded>,
    /// What else the skill's Claude Code plugin or project has.
    pub components: Option<Arc<Components>>,
    /// Whether the skill is in a plugin of the Agent Plugins format.
    pub is_in_agent_plugin: bool,
    /// Whether a symlink also puts it in a folder for no host in particular, such as `.agents/skills`.
    pub is_linked_for_any_host: bool,
    /// Whether it is an archive that an index offers.
    pub is_in_index: bool,
}

impl InstallLocation {
    /// The plugin that holds the skill, for either host.
    pub fn any_plugin(&self) -> Option<&Path> {
        self.plugin.as_deref().or(self.codex_plugin.as_deref())
    }

    /// The plugin's name in Claude Code, or else the name of the Codex plugin's folder.
    pub fn any_plugin_name(&self) -> Option<&str> {
        self.plugin_name.as_deref().or(self.codex_plugin.as_deref().map(paths::name_of))
    }

    /// Whether the author ships other categories of skills, but not this one.
    pub fn is_left_out(&self) -> bool {
        matches!(self.not_loaded, Some(NotLoaded::UnlistedCategory { is_deliberate: true }))
    }

    /// Whether the SKILL.md is only one of another skill's files for its plugin.
    pub fn is_reference_file(&self) -> bool {
        matches!(self.not_loaded, Some(NotLoaded::InsideSkill))
    }
}

#[derive(Clone, Debug)]
pub enum NotLoaded {
    Manifest(Arc<ManifestFailure>),
    /// It is in `skills/`, but each marketplace entry lists other skills.
    NotInMarketplace,
    /// It is in a subfolder of `skills/`, and the manifest lists other folders.
    UnlistedCategory {
        /// The manifest chooses among categories, and lists nothing of this one.
        is_deliberate: bool,
    },
    /// It is directly in the folder of a plugin that has no `skills/` and lists no skills.
    OutsideSkillsFolder,
    InManifestFolder,
    InsideSkill,
    /// It is there to be copied, not installed.
    Template,
    NestedInAgentPlugin,
}

/// Skills that are installed together.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set {
    /// The skills folder or plugin. All skills that are in neither have `None`.
    pub folder: Option<PathBuf>,
    /// Tells apart marketplace entries that share one folder.
    pub entry: usize,
}

impl Set {
    pub fn new(folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), entry: 0 }
    }
}

/// Whether `folder` is one such as `.claude`, which contains a host's skills folder.
pub fn is_host_folder(folder: &Path) -> bool {
    let name = paths::name_of(folder);
    let contains = |own: &&str| own.split_once('/').is_some_and(|(outer, _)| outer == name);
    Target::ALL.iter().any(|target| target.host().own_folders.iter().any(contains))
}

/// The host whose own skills folder is `folder`.
pub fn host_of_folder(folder: &Path) -> Option<Target> {
    let names = Some((paths::name_of(folder.parent()?), paths::name_of(folder)));
    Target::ALL.into_iter().find(|target| target.host().own_folders.iter().any(|own| own.split_once('/') == names))
}
