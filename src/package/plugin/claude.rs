//! Which skills a Claude Code plugin loads, given its plugin.json and the marketplace entries that point to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::components::{Component, Components};
use super::manifest::ManifestFile;
use super::manifest::{self, Definition, Manifest, ManifestKind};
use super::mistake::{ManifestFailure, MistakeKind, PathProblem};
use crate::fs::FileSource;
use crate::package::SKILL_FILE;
use crate::paths;

/// The plugins that one folder's manifests declare.
#[derive(Default)]
pub struct Declared {
    by_folder: HashMap<PathBuf, Vec<Arc<Definition>>>,
    /// A marketplace that cannot be parsed is taken to list every plugin below it.
    unparsed: Option<Arc<ManifestFailure>>,
}

impl Declared {
    pub fn read(files: &dyn FileSource, folder: &Path) -> Option<Self> {
        if !files.is_dir(&folder.join(manifest::FOLDER)) {
            return None;
        }
        let mut declared = Self::default();
        for (name, kind) in [
            (manifest::PLUGIN_PATH, ManifestKind::ClaudePlugin),
            (manifest::MARKETPLACE_PATH, ManifestKind::Marketplace),
        ] {
            let file = folder.join(name);
            let Ok(Manifest { plugins, mistakes, .. }) = Manifest::read(files, &file, kind) else { continue };
            if plugins.is_empty() {
                let mistake = mistakes.iter().find(|mistake| mistake.is_about_whole_file());
                declared.unparsed = mistake.map(|mistake| ManifestFailure::new(&file, mistake));
            }
            for plugin in plugins {
                declared.by_folder.entry(plugin.folder.clone()).or_default().push(Arc::new(plugin));
            }
        }
        Some(declared)
    }
}

/// One way in which a skill comes to be loaded.
#[derive(Clone, Debug, Default)]
pub struct LoadRoute {
    /// Tells apart marketplace entries that share the folder.
    pub entry: usize,
    pub name: Option<String>,
    pub failure: Option<Arc<ManifestFailure>>,
}

#[derive(Debug)]
pub struct ClaudePlugin {
    pub root: PathBuf,
    /// Its own plugin.json first, if it has one.
    pub definitions: Vec<Arc<Definition>>,

    /// For the skills directly in `skills/`.
    pub default: LoadRoute,
    pub loads_skills_folder: bool,
    /// Whether it has `skills/`, or a SKILL.md of its own.
    pub has_default_skills: bool,
    /// By each path under `skills`.
    pub listed: HashMap<PathBuf, LoadRoute>,
    /// By the folder of each file that is listed in the place of that folder.
    pub listed_files: HashMap<PathBuf, Arc<ManifestFailure>>,
    /// The category folders in `skills/` that are listed, in whole or in part.
    pub categories: HashSet<PathBuf>,
    pub components: Arc<Components>,
}

impl ClaudePlugin {
    /// The plugin whose root is `root`, if one of the manifests there or above declares one.
    pub fn declared<'a>(
        files: &dyn FileSource,
        root: &Path,
        mut declared: impl Iterator<Item = &'a Declared> + Clone,
    ) -> Option<Self> {
        let definitions: Vec<_> =
            declared.clone().filter_map(|declared| declared.by_folder.get(root)).flatten().cloned().collect();
        let unparsed = || declared.find_map(|declared| declared.unparsed.clone());
        (!definitions.is_empty()).then(|| Self::new(files, root, definitions, unparsed))
    }

    /// The plugin that is installed in `root`, from this marketplace entry if there is one.
    pub fn installed(files: &dyn FileSource, root: &Path, entry: Option<Definition>) -> Self {
        let own = Manifest::read(files, &root.join(manifest::PLUGIN_PATH), ManifestKind::ClaudePlugin);
        let definitions = own.into_iter().flat_map(|own| own.plugins).chain(entry);
        Self::new(files, root, definitions.map(Arc::new).collect(), || None)
    }

    fn new(
        files: &dyn FileSource,
        root: &Path,
        definitions: Vec<Arc<Definition>>,
        unparsed: impl FnOnce() -> Option<Arc<ManifestFailure>>,
    ) -> Self {
        let own = definitions.iter().find(|definition| !definition.is_entry());
        let entries: Vec<_> = definitions.iter().filter(|definition| definition.is_entry()).collect();
        // One entry that works is enough to install the plugin.
        let of_entries = entries
            .iter()
            .min_by_key(|entry| entry.failure.is_some())
            .map_or_else(unparsed, |entry| entry.failure.clone());
        let of_hooks = || {
            json_parts(files, root, &definitions, Component::Hooks).into_iter().find_map(|part| {
                let hooks = Manifest::read_in(files, &part).ok()?;
                hooks
                    .mistakes
                    .iter()
                    .find(|mistake| mistake.is_fatal())
                    .map(|mistake| ManifestFailure::new(&part.file, mistake))
            })
        };
        let of_plugin = own.and_then(|own| own.failure.clone()).or(of_entries).or_else(of_hooks);
        let route = |definition: &Definition, entry: usize| LoadRoute {
            entry,
            name: own.map_or(definition, |own| own).name().map(str::to_owned),
            failure: of_plugin.clone().or(definition.failure.clone()),
        };
        // An entry whose source is the marketplace's own folder loads only the skills that it lists, if there are any.
        let loads_only_listed = |entry: &Definition| {
            entry.source.as_ref().is_some_and(|source| !source.is_empty() && paths::join("", source).is_empty())
                && entry.paths(Component::Skills).any(|path| files.is_dir(&entry.resolve(path)))
        };
        let unrestricted = entries
            .iter()
            .copied()
            .filter(|entry| !loads_only_listed(entry))
            .min_by_key(|entry| entry.failure.is_some());
        let mut plugin = Self {
            root: root.to_owned(),
            definitions: definitions.clone(),
            default: unrestricted.or(definitions.first()).map(|definition| route(definition, 0)).unwrap_or_default(),
            loads_skills_folder: entries.is_empty() || unrestricted.is_some(),
            has_default_skills: ["skills", SKILL_FILE].iter().any(|name| files.exists(&root.join(name))),
            listed: HashMap::default(),
            listed_files: HashMap::default(),
            categories: HashSet::default(),
            components: Arc::new(Components::new(root, &definitions)),
        };
        for (index, definition) in definitions.iter().enumerate() {
            let is_shared = entries.iter().filter(|entry| entry.file == definition.file).nth(1).is_some();
            plugin.add_listed(definition, &route(definition, if is_shared { index + 1 } else { 0 }));
        }
        let listed = plugin.listed.keys().filter_map(|path| plugin.folder_in_skills(path));
        plugin.categories = listed.filter(|folder| !files.exists(&folder.join(SKILL_FILE))).collect();
        plugin
    }

    pub fn name(&self) -> Option<&str> {
        self.default.name.as_deref()
    }

    /// Why none of it loads.
    pub fn failure(&self) -> Option<&ManifestFailure> {
        self.default.failure.as_deref()
    }

    pub fn entries(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.definitions.iter().filter(|definition| definition.is_entry())
    }

    /// What Claude Code reads skills from, in its order. Each path is a skill, or a folder of skills.
    pub fn skill_paths(&self, files: &dyn FileSource) -> Vec<PathBuf> {
        let listed = self.definitions.iter().flat_map(|it| it.paths(Component::Skills).map(|path| it.resolve(path)));
        let default = if self.is_one_skill(files) { self.root.clone() } else { self.root.join("skills") };
        let default = self.loads_skills_folder.then_some(default);
        default.into_iter().chain(listed).filter(|path| path.starts_with(&self.root)).collect()
    }

    /// Its files of hooks and servers, its commands and its agents.
    pub fn parts(&self, files: &dyn FileSource) -> Vec<ManifestFile> {
        let in_json = [Component::Hooks, Component::McpServers, Component::LspServers];
        let mut parts: Vec<_> =
            in_json.into_iter().flat_map(|it| json_parts(files, &self.root, &self.definitions, it)).collect();
        let prompts = [
            (Component::Commands, self.components.command_files(files)),
            (Component::Agents, self.components.agent_files(files)),
        ];
        for (component, found) in prompts {
            let kind = ManifestKind::Part(component);
            parts.extend(found.into_iter().map(|(_, file)| ManifestFile { file, kind, folder: self.root.clone() }));
        }
        parts
    }

    pub fn is_one_skill(&self, files: &dyn FileSource) -> bool {
        self.has_default_skills && self.listed.is_empty() && !files.exists(&self.root.join("skills"))
    }

    fn add_listed(&mut self, plugin: &Definition, route: &LoadRoute) {
        for path in plugin.paths(Component::Skills) {
            let known = self.listed.entry(plugin.resolve(path)).or_insert_with(|| route.clone());
            if route.failure.is_none() {
                known.failure = None;
            }
        }
        for mistake in &plugin.mistakes {
            if let MistakeKind::Path { problem: PathProblem::IsFile, right: Some(folder), .. } = &mistake.kind {
                self.listed_files.insert(plugin.resolve(folder), ManifestFailure::new(&plugin.file, mistake));
            }
        }
    }

    /// The folder directly in `skills/` that `path` is in, or is.
    pub fn folder_in_skills(&self, path: &Path) -> Option<PathBuf> {
        let skills = self.root.join("skills");
        Some(skills.join(path.strip_prefix(&skills).ok()?.iter().next()?))
    }
}

/// The component's default file, and those that a manifest lists.
pub(super) fn json_parts(
    files: &dyn FileSource,
    root: &Path,
    definitions: &[Arc<Definition>],
    component: Component,
) -> Vec<ManifestFile> {
    let own = definitions.iter().filter(|it| !it.is_entry() || component != Component::Hooks);
    let listed =
        own.flat_map(|it| it.paths(component).filter(|path| path.ends_with(".json")).map(|path| it.resolve(path)));
    let found: BTreeSet<PathBuf> = listed.chain([root.join(component.default_path())]).collect();
    let found = found.into_iter().filter(|file| file.starts_with(root) && files.is_file(file));
    found.map(|file| ManifestFile { file, kind: ManifestKind::Part(component), folder: root.to_owned() }).collect()
}
