//! What a skill's install location implies: its host, and the skills that it is installed with.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::claude_plugin::{ClaudePlugin, Declared, ManifestFailure};
use super::codex_plugin::CodexPlugin;
use super::components::Components;
use crate::fs::FileSource;
use crate::hosts::{Target, Targets};
use crate::paths;

pub const SKILL_FILE: &str = "SKILL.md";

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
    /// The plugin or project whose other files exist when the skill runs.
    pub installed_root: Option<PathBuf>,
    /// Why the plugin around the skill does not load it.
    pub not_loaded: Option<NotLoaded>,
    /// What else the skill's Claude Code plugin or project has.
    pub components: Option<Arc<Components>>,
    /// Whether the skill is in a plugin of the Agent Plugins format.
    pub is_in_agent_plugin: bool,
}

impl InstallLocation {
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
    InsideSkill,
    /// It is there to be copied, not installed.
    Template,
    NestedInAgentPlugin,
}

/// Skills that are installed together.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Set {
    /// The skills folder or plugin. All skills that are in neither have `None`.
    pub folder: Option<PathBuf>,
    /// Tells apart marketplace entries that share one folder.
    pub(super) entry: usize,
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

/// What a folder and those above it imply for the skills below.
#[derive(Clone, Default)]
struct Ancestry {
    /// The nearest first.
    declared: Vec<Rc<Declared>>,
    /// The nearest folder that a host scans.
    scanned: Option<(Rc<Path>, Target)>,
    /// Of the project that `scanned` is in, if Claude Code scans it.
    components: Option<Arc<Components>>,
    claude_plugin: Option<Rc<ClaudePlugin>>,
    codex_plugin: Option<Rc<CodexPlugin>>,
}

/// Works out install locations, and reads each manifest once.
pub struct Locations<'a> {
    source: &'a dyn FileSource,
    known: HashMap<PathBuf, Ancestry>,
}

impl<'a> Locations<'a> {
    pub fn new(source: &'a dyn FileSource) -> Self {
        Self { source, known: HashMap::default() }
    }

    /// The install location of a skill in `folder`.
    pub fn locate(&mut self, folder: &Path) -> InstallLocation {
        let ancestry = self.ancestry(folder);
        let in_plugin = ancestry.claude_plugin.as_ref().and_then(|plugin| plugin.locate(self.source, folder));
        let mut location = match (&ancestry.scanned, in_plugin) {
            (Some((scanned, host)), plugin) if !plugin.as_ref().is_some_and(|it| is_plugin_inside(it, scanned)) => {
                let plugin = plugin.unwrap_or_default();
                InstallLocation {
                    targets: plugin.targets.union((*host).into()),
                    set: Set::new(scanned),
                    path_in_skills_folder: Some(paths::relative(folder, scanned)),
                    plugin_name: None,
                    installed_root: scanned.ancestors().nth(2).map(Path::to_owned),
                    // Claude Code loads a project's own skills whatever happens to the plugin.
                    not_loaded: plugin.not_loaded.filter(|_| *host != Target::ClaudeCode),
                    components: plugin.components.or(ancestry.components),
                    ..plugin
                }
            }
            (_, Some(location)) => location,
            (_, None) => InstallLocation {
                targets: Target::Spec.into(),
                set: default_set(folder),
                not_loaded: ancestry.claude_plugin.and_then(|plugin| plugin.why_left_out(folder)),
                ..InstallLocation::default()
            },
        };
        if let Some(plugin) = ancestry.codex_plugin {
            plugin.add_to(&mut location, self.source, folder);
        }
        location
    }

    fn ancestry(&mut self, folder: &Path) -> Ancestry {
        if let Some(known) = self.known.get(folder) {
            return known.clone();
        }
        let mut ancestry = folder.parent().map(|parent| self.ancestry(parent)).unwrap_or_default();
        if let Some(host) = host_of_folder(folder) {
            ancestry.scanned = Some((folder.into(), host));
            let project = folder.parent().filter(|_| host == Target::ClaudeCode);
            ancestry.components = project.map(|root| Arc::new(Components::new(root, std::iter::empty())));
        }
        if let Some(own) = Declared::read(self.source, folder) {
            ancestry.declared.insert(0, Rc::new(own));
        }
        if let Some(plugin) = ClaudePlugin::new(self.source, folder, ancestry.declared.iter().map(Rc::as_ref)) {
            ancestry.claude_plugin = Some(Rc::new(plugin));
        }
        if let Some(plugin) = CodexPlugin::read(self.source, folder) {
            ancestry.codex_plugin = Some(Rc::new(plugin));
        }
        self.known.insert(folder.to_owned(), ancestry.clone());
        ancestry
    }
}

fn is_plugin_inside(location: &InstallLocation, scanned: &Path) -> bool {
    location.plugin.as_ref().is_some_and(|plugin| plugin.starts_with(scanned))
}

fn default_set(folder: &Path) -> Set {
    // The second level allows for a category. A `skills` folder further up is just where repositories are kept.
    let skills_folder = folder.ancestors().skip(1).take(2).find(|above| paths::name_of(above) == "skills");
    skills_folder.map(Set::new).unwrap_or_default()
}
