//! What a skill's install location implies: its host, and the skills that it is installed with.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use super::manifest::{self, Manifest, Plugin};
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
}

/// Skills that are installed together.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Set {
    /// The skills folder or plugin. All skills that are in neither have `None`.
    pub folder: Option<PathBuf>,
    /// Tells apart marketplace entries that share one folder.
    entry: usize,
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

/// The plugins that one folder's manifests declare.
#[derive(Default)]
struct Declared {
    plugins: Vec<Plugin>,
    /// Each path under `skills`, with the index of the plugin that lists it.
    listed: HashMap<PathBuf, usize>,
}

/// What a folder and those above it imply for the skills below.
#[derive(Clone, Default)]
struct Ancestry {
    /// The nearest first.
    declared: Vec<Rc<Declared>>,
    /// The nearest folder that a host scans.
    scanned: Option<(Rc<Path>, Target)>,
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
        match (&ancestry.scanned, self.in_plugin(folder, &ancestry.declared)) {
            (Some((scanned, host)), plugin) if !plugin.as_ref().is_some_and(|it| is_plugin_inside(it, scanned)) => {
                InstallLocation {
                    targets: plugin.as_ref().map_or((*host).into(), |plugin| plugin.targets.union((*host).into())),
                    set: Set::new(scanned),
                    path_in_skills_folder: Some(paths::relative(folder, scanned)),
                    plugin: plugin.and_then(|location| location.plugin),
                    plugin_name: None,
                    installed_root: scanned.ancestors().nth(2).map(Path::to_owned),
                }
            }
            (_, Some(location)) => location,
            (_, None) => {
                InstallLocation { targets: Target::Spec.into(), set: default_set(folder), ..InstallLocation::default() }
            }
        }
    }

    fn ancestry(&mut self, folder: &Path) -> Ancestry {
        if let Some(known) = self.known.get(folder) {
            return known.clone();
        }
        let mut ancestry = folder.parent().map(|parent| self.ancestry(parent)).unwrap_or_default();
        if let Some(host) = host_of_folder(folder) {
            ancestry.scanned = Some((folder.into(), host));
        }
        let own = self.declared_in(folder);
        if !own.plugins.is_empty() {
            ancestry.declared.insert(0, Rc::new(own));
        }
        self.known.insert(folder.to_owned(), ancestry.clone());
        ancestry
    }

    fn declared_in(&self, folder: &Path) -> Declared {
        let mut declared = Declared::default();
        let manifests = folder.join(manifest::FOLDER);
        if !self.source.is_dir(&manifests) {
            return declared;
        }
        for name in manifest::FILES {
            match Manifest::read(self.source, &manifests.join(name)).map(|manifest| manifest.plugins) {
                Ok(Ok(plugins)) => declared.plugins.extend(plugins),
                // A broken plugin.json still shows that the folder is meant to be a plugin.
                Ok(Err(_)) if name == manifest::PLUGIN => {
                    declared.plugins.push(Plugin { folder: folder.to_owned(), ..Plugin::default() });
                }
                _ => {}
            }
        }
        for (index, plugin) in declared.plugins.iter().enumerate() {
            for path in &plugin.skills {
                declared.listed.entry(plugin.resolve(path)).or_insert(index);
            }
        }
        declared
    }

    fn in_plugin(&self, folder: &Path, declared: &[Rc<Declared>]) -> Option<InstallLocation> {
        let plugins = declared.iter().flat_map(|declared| &declared.plugins);
        let mut enclosing_plugins: Vec<&Plugin> = plugins.filter(|plugin| folder.starts_with(&plugin.folder)).collect();
        let root =
            enclosing_plugins.iter().map(|plugin| &plugin.folder).max_by_key(|folder| folder.as_os_str().len())?;
        enclosing_plugins.retain(|plugin| plugin.folder == *root);
        let own_manifest = enclosing_plugins.iter().find(|plugin| plugin.source.is_none());
        let location = |entry: usize, path_in_skills_folder: Option<String>, plugin: &Plugin| {
            let name = own_manifest.and_then(|own| own.name.as_deref()).or(plugin.name.as_deref());
            Some(InstallLocation {
                targets: Target::ClaudeCode.into(),
                set: Set { folder: Some(root.clone()), entry },
                path_in_skills_folder,
                plugin: Some(root.clone()),
                plugin_name: Some(name.unwrap_or(paths::name_of(root)).to_owned()),
                installed_root: Some(root.clone()),
            })
        };
        for declared in declared {
            let Some(&index) = folder.ancestors().take(2).find_map(|path| declared.listed.get(path)) else { continue };
            let plugin = &declared.plugins[index];
            if plugin.folder == *root {
                // Marketplace entries that each list their own skills from one folder are separate plugins.
                let is_entry = |other: &&Plugin| other.source.is_some() && other.folder == *root;
                let is_shared = plugin.source.is_some() && declared.plugins.iter().filter(is_entry).count() > 1;
                return location(if is_shared { index + 1 } else { 0 }, None, plugin);
            }
        }
        let (scanned, first) = (root.join("skills"), enclosing_plugins.first()?);
        if folder == root {
            return if self.source.exists(&scanned) { None } else { location(0, None, first) };
        }
        // A deeper skill was meant to load, unless it is part of another skill or the manifest lists its own.
        let lists_own =
            || enclosing_plugins.iter().any(|plugin| plugin.skills.iter().any(|path| plugin.resolve(path) != scanned));
        let is_in_another_skill = || {
            let mut between = folder.ancestors().skip(1).take_while(|above| above.starts_with(&scanned));
            between.any(|above| self.source.exists(&above.join(SKILL_FILE)))
        };
        if folder.parent() == Some(&scanned) || (folder.starts_with(&scanned) && !lists_own() && !is_in_another_skill())
        {
            return location(0, Some(paths::relative(folder, &scanned)), first);
        }
        None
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
