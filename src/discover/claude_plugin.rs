//! Which skills a Claude Code plugin loads, given its plugin.json and the marketplace entries that point to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::components::Components;
use super::location::{InstallLocation, ManifestFailure, NotLoaded, SKILL_FILE, Set};
use super::manifest::{self, Manifest, Mistake, MistakeKind, PathProblem, Plugin};
use crate::fs::FileSource;
use crate::hosts::Target;
use crate::paths;

/// What one manifest says about a plugin.
struct Definition {
    plugin: Plugin,
    file: PathBuf,
    failure: Option<Arc<ManifestFailure>>,
    /// An entry whose source is the marketplace's own folder loads only the skills that it lists, if there are any.
    loads_only_listed: bool,
}

/// The plugins that one folder's manifests declare.
#[derive(Default)]
pub struct Declared {
    by_folder: HashMap<PathBuf, Vec<Definition>>,
    /// A marketplace that cannot be parsed is taken to list every plugin below it.
    unparsed: Option<Arc<ManifestFailure>>,
}

impl Declared {
    pub fn read(files: &dyn FileSource, folder: &Path) -> Option<Self> {
        let manifests = folder.join(manifest::FOLDER);
        if !files.is_dir(&manifests) {
            return None;
        }
        let mut declared = Self::default();
        for file in manifest::FILES.map(|name| manifests.join(name)) {
            let Ok(Manifest { plugins, mistakes, .. }) = Manifest::read(files, &file) else { continue };
            let failure =
                |mistake: &Mistake| Arc::new(ManifestFailure { file: file.clone(), mistake: mistake.clone() });
            let of_whole_file = mistakes.iter().find(|mistake| mistake.is_about_whole_file()).map(failure);
            if plugins.is_empty() {
                declared.unparsed.clone_from(&of_whole_file);
            }
            for plugin in plugins {
                let own = plugin.mistakes.iter().find(|mistake| mistake.is_fatal()).map(failure);
                let definition = Definition {
                    failure: of_whole_file.clone().or(own),
                    loads_only_listed: plugin.source.is_some()
                        && plugin.folder == folder
                        && plugin.skills.iter().any(|path| files.is_dir(&plugin.resolve(path))),
                    file: file.clone(),
                    plugin,
                };
                declared.by_folder.entry(definition.plugin.folder.clone()).or_default().push(definition);
            }
        }
        Some(declared)
    }
}

/// One way in which a skill comes to be loaded.
#[derive(Clone, Default)]
struct Route {
    /// Tells apart marketplace entries that share the folder.
    entry: usize,
    name: Option<String>,
    failure: Option<Arc<ManifestFailure>>,
}

pub struct ClaudePlugin {
    root: PathBuf,
    marketplace: Option<PathBuf>,
    /// For the skills directly in `skills/`.
    default: Route,
    loads_skills_folder: bool,
    /// Whether it has `skills/`, or a SKILL.md of its own.
    has_default_skills: bool,
    /// By each path under `skills`.
    listed: HashMap<PathBuf, Route>,
    /// By the folder of each file that is listed in the place of that folder.
    listed_files: HashMap<PathBuf, Arc<ManifestFailure>>,
    /// The category folders in `skills/` that are listed, in whole or in part.
    categories: HashSet<PathBuf>,
    components: Arc<Components>,
}

impl ClaudePlugin {
    /// The plugin whose root is `root`, if one of the manifests there or above declares one.
    pub fn new<'a>(
        files: &dyn FileSource,
        root: &Path,
        declared: impl Iterator<Item = &'a Declared> + Clone,
    ) -> Option<Self> {
        let definitions: Vec<&Definition> =
            declared.clone().filter_map(|declared| declared.by_folder.get(root)).flatten().collect();
        let first = definitions.first()?;
        let own = definitions.iter().find(|definition| definition.plugin.source.is_none());
        let entries: Vec<_> = definitions.iter().filter(|definition| definition.plugin.source.is_some()).collect();
        // One entry that works is enough to install the plugin.
        let of_entries = match entries.iter().min_by_key(|entry| entry.failure.is_some()) {
            Some(entry) => entry.failure.clone(),
            None => declared.clone().find_map(|declared| declared.unparsed.clone()),
        };
        let of_plugin = own.and_then(|own| own.failure.clone()).or(of_entries);
        let route = |definition: &Definition, entry: usize| Route {
            entry,
            name: own.map_or(&definition.plugin, |own| &own.plugin).name.clone(),
            failure: of_plugin.clone().or(definition.failure.clone()),
        };
        let unrestricted =
            entries.iter().filter(|entry| !entry.loads_only_listed).min_by_key(|entry| entry.failure.is_some());
        let mut plugin = Self {
            root: root.to_owned(),
            marketplace: entries.last().and_then(|entry| entry.file.ancestors().nth(2)).map(Path::to_owned),
            default: route(unrestricted.map_or(*first, |entry| **entry), 0),
            loads_skills_folder: entries.is_empty() || unrestricted.is_some(),
            has_default_skills: ["skills", SKILL_FILE].iter().any(|name| files.exists(&root.join(name))),
            listed: HashMap::default(),
            listed_files: HashMap::default(),
            categories: HashSet::default(),
            components: Arc::new(Components::new(root, definitions.iter().map(|definition| &definition.plugin))),
        };
        for (index, definition) in definitions.iter().enumerate() {
            let is_shared = entries.iter().filter(|entry| entry.file == definition.file).nth(1).is_some();
            plugin.add_listed(definition, &route(definition, if is_shared { index + 1 } else { 0 }));
        }
        let listed = plugin.listed.keys().filter_map(|path| plugin.folder_in_skills(path));
        plugin.categories = listed.filter(|folder| !files.exists(&folder.join(SKILL_FILE))).collect();
        Some(plugin)
    }

    fn add_listed(&mut self, definition: &Definition, route: &Route) {
        let plugin = &definition.plugin;
        for path in &plugin.skills {
            let known = self.listed.entry(plugin.resolve(path)).or_insert_with(|| route.clone());
            if route.failure.is_none() {
                known.failure = None;
            }
        }
        for mistake in &plugin.mistakes {
            if let MistakeKind::Path { problem: PathProblem::IsFile, right: Some(folder), .. } = &mistake.kind {
                let failure = ManifestFailure { file: definition.file.clone(), mistake: mistake.clone() };
                self.listed_files.insert(plugin.resolve(folder), Arc::new(failure));
            }
        }
    }

    fn listed_route(&self, folder: &Path) -> Option<&Route> {
        folder.ancestors().take(2).find_map(|path| self.listed.get(path))
    }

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
            return (!files.exists(&skills)).then_some(location);
        } else if folder.ancestors().skip(1).take_while(|above| *above != self.root).any(is_loaded_skill) {
            location.set = Set::new(folder);
            location.not_loaded = Some(NotLoaded::InsideSkill);
        } else if folder.parent() == Some(&self.root.join(manifest::FOLDER).join("skills"))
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
        if folder.parent() == Some(&self.root) && !self.has_default_skills && self.listed.is_empty() {
            return Some(NotLoaded::OutsideSkillsFolder);
        }
        let category = self.folder_in_skills(folder)?;
        let is_deliberate = !self.categories.is_empty() && !self.categories.contains(&category);
        Some(NotLoaded::UnlistedCategory { is_deliberate })
    }

    /// The folder directly in `skills/` that `path` is in, or is.
    fn folder_in_skills(&self, path: &Path) -> Option<PathBuf> {
        let skills = self.root.join("skills");
        Some(skills.join(path.strip_prefix(&skills).ok()?.iter().next()?))
    }

    fn lists_own_skills(&self) -> bool {
        self.listed.len() > usize::from(self.listed.contains_key(&self.root.join("skills")))
    }

    fn location(&self, route: &Route) -> InstallLocation {
        InstallLocation {
            targets: Target::ClaudeCode.into(),
            set: Set { folder: Some(self.root.clone()), entry: route.entry },
            plugin: Some(self.root.clone()),
            plugin_name: Some(route.name.as_deref().unwrap_or(paths::name_of(&self.root)).to_owned()),
            marketplace: self.marketplace.clone(),
            installed_root: Some(self.root.clone()),
            not_loaded: route.failure.clone().map(NotLoaded::Manifest),
            components: Some(self.components.clone()),
            ..InstallLocation::default()
        }
    }
}
