//! Works out a skill's install location from the folders and manifests above it.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;

use super::location::{InstallLocation, Set, host_of_folder};
use crate::fs::FileSource;
use crate::hosts::Target;
use crate::package::plugin::Component;
use crate::package::plugin::ManifestFile;
use crate::package::plugin::ManifestKind;
use crate::package::plugin::{self, ClaudePlugin, CodexPlugin, Components, Declared};
use crate::paths;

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
    /// By plugin, and then by file.
    parts: HashMap<PathBuf, HashMap<PathBuf, ManifestFile>>,
}

impl<'a> Locations<'a> {
    pub fn new(source: &'a dyn FileSource) -> Self {
        Self { source, known: HashMap::default(), parts: HashMap::default() }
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
            (_, None) => {
                let not_loaded = ancestry.claude_plugin.and_then(|plugin| plugin.why_left_out(folder));
                let location = InstallLocation { set: default_set(folder), not_loaded, ..InstallLocation::default() };
                // An installer that searches the repository still offers a category that the plugin leaves out.
                let target = if location.is_left_out() { Target::NpxSkills } else { Target::Spec };
                InstallLocation { targets: target.into(), ..location }
            }
        };
        if let Some(plugin) = ancestry.codex_plugin {
            plugin.add_to(&mut location, self.source, folder);
        }
        location
    }

    /// The file as a part of the Claude Code plugin that it is in, or as a command of a project.
    pub fn part(&mut self, file: &Path) -> Option<ManifestFile> {
        let (folder, text) = (file.parent()?, file.to_string_lossy().replace('\\', "/"));
        if let Some((project, _)) = text.rsplit_once("/.claude/commands/").filter(|_| text.ends_with(".md")) {
            return Some(ManifestFile {
                file: file.to_owned(),
                kind: ManifestKind::Part(Component::Commands),
                folder: Path::new(project).join(".claude"),
            });
        }
        let plugin = self.ancestry(folder).claude_plugin?;
        let by_file = || plugin.parts(self.source).into_iter().map(|part| (part.file.clone(), part)).collect();
        self.parts.entry(plugin.root.clone()).or_insert_with(by_file).get(file).cloned()
    }

    /// Whether a marketplace takes `folder` for a plugin.
    pub fn is_plugin(&mut self, folder: &Path) -> bool {
        self.ancestry(folder).claude_plugin.is_some_and(|plugin| plugin.root == folder)
    }

    /// The `name` and `version` of the plugin in `folder`, for any host: from its manifest, or else from its entry.
    pub fn name_and_version(&mut self, folder: &Path) -> [Option<String>; 2] {
        let mut manifests = plugin::PLUGIN_PATHS.iter().map(|name| plugin::read_json(self.source, &folder.join(name)));
        let own = manifests.find(Value::is_object).unwrap_or_default();
        let plugin = self.ancestry(folder).claude_plugin.filter(|plugin| plugin.root == folder);
        let mut entries = plugin.iter().flat_map(|plugin| plugin.entries());
        // Several entries may share a folder, and then none describes all of it.
        let entry = entries.next().filter(|_| entries.next().is_none()).map_or(&Value::Null, |entry| &entry.fields);
        ["name", "version"].map(|key| own[key].as_str().or(entry[key].as_str()).map(str::to_owned))
    }

    fn ancestry(&mut self, folder: &Path) -> Ancestry {
        if let Some(known) = self.known.get(folder) {
            return known.clone();
        }
        let mut ancestry = folder.parent().map(|parent| self.ancestry(parent)).unwrap_or_default();
        if let Some(host) = host_of_folder(folder) {
            ancestry.scanned = Some((folder.into(), host));
            let project = folder.parent().filter(|_| host == Target::ClaudeCode);
            ancestry.components = project.map(|root| Arc::new(Components::new(root, &[])));
        }
        if let Some(own) = Declared::read(self.source, folder) {
            ancestry.declared.insert(0, Rc::new(own));
        }
        if let Some(plugin) = ClaudePlugin::declared(self.source, folder, ancestry.declared.iter().map(Rc::as_ref)) {
            ancestry.claude_plugin = Some(Rc::new(plugin));
        }
        if let Some(plugin) = CodexPlugin::declared(self.source, folder) {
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
