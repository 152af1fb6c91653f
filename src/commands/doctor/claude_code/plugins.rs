//! Which plugins Claude Code loads, and from which folder. Older versions in its cache are never read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde_json::Value;

use super::plugin::InstalledPlugin;
use super::settings::ClaudeSettings;
use crate::commands::doctor::machine::{HostFile, Machine};
use crate::commands::doctor::reader::InstalledReader;
use crate::commands::doctor::skill::{Cause, InstalledSkill, Problem};
use crate::package::plugin::{self, Definition, MARKETPLACE_PATH};
use crate::paths;

struct Marketplace {
    file: PathBuf,
    json: Value,
    /// Whether it was added as a folder on this machine. Its plugins then load from there, not from the cache.
    is_local: bool,
}

struct Registry<'a> {
    machine: &'a Machine<'a>,
    settings: &'a ClaudeSettings,
    /// From `NAME@MARKETPLACE` to the plugin's installations.
    installed: Value,
    marketplaces: HashMap<String, Marketplace>,
}

/// The commands of all plugins, and then their skills.
pub fn skills(
    reader: &InstalledReader,
    config: &Path,
    settings: &ClaudeSettings,
    includes_available: bool,
    errors: &mut Vec<String>,
) -> Vec<InstalledSkill> {
    let registry = Registry::read(reader.machine, config, settings, errors);
    let mut plugins: Vec<InstalledPlugin> =
        registry.ids(includes_available).iter().filter_map(|id| registry.plugin(id)).collect();
    plugins.extend(in_skills_folder(reader.machine, config, settings));
    let commands = plugins.iter().flat_map(|plugin| plugin.commands(reader));
    commands.chain(plugins.iter().flat_map(|plugin| plugin.skills(reader))).collect()
}

impl<'a> Registry<'a> {
    fn read(machine: &'a Machine<'a>, config: &Path, settings: &'a ClaudeSettings, errors: &mut Vec<String>) -> Self {
        let mut read = |file: &Path, kind| {
            machine.read_json(file, kind).unwrap_or_else(|cause| {
                errors.push(format!("{} is damaged, so plugins may not load: {cause}", machine.show(file)));
                Value::Null
            })
        };
        let folder = config.join("plugins");
        let installed = read(&folder.join("installed_plugins.json"), HostFile::ClaudePluginList)["plugins"].clone();
        let known = read(&folder.join("known_marketplaces.json"), HostFile::ClaudePluginList);
        let recorded = known.as_object().into_iter().flatten().filter_map(|(name, known)| {
            let is_local = matches!(known["source"]["source"].as_str(), Some("directory" | "file"));
            Some((name, known["installLocation"].as_str()?, is_local))
        });
        let mut marketplaces = HashMap::default();
        for (name, location, is_local) in
            recorded.chain(settings.local_marketplaces().map(|(name, path)| (name, path, true)))
        {
            marketplaces.entry(name.clone()).or_insert_with(|| {
                let location = paths::normalize(&machine.start.join(location));
                let file = if machine.files.is_file(&location) { location } else { location.join(MARKETPLACE_PATH) };
                Marketplace { json: read(&file, HostFile::ClaudeManifest), file, is_local }
            });
        }
        Self { machine, settings, installed, marketplaces }
    }

    /// In the order of the settings, which is that of the listing.
    fn ids(&self, includes_available: bool) -> Vec<String> {
        let mut others: BTreeSet<String> =
            self.installed.as_object().into_iter().flat_map(|map| map.keys().cloned()).collect();
        if includes_available {
            for (name, marketplace) in &self.marketplaces {
                others.extend(
                    marketplace.entries().filter_map(|entry| Some(format!("{}@{name}", entry["name"].as_str()?))),
                );
            }
        }
        let mut ids = self.settings.plugin_ids();
        others.retain(|id| !ids.contains(id));
        ids.extend(others);
        ids
    }

    fn plugin(&self, id: &str) -> Option<InstalledPlugin> {
        let (name, marketplace_name) = id.rsplit_once('@')?;
        let marketplace = self.marketplaces.get(marketplace_name);
        let entry = marketplace.and_then(|marketplace| marketplace.entries().find(|entry| entry["name"] == name));
        let in_marketplace = marketplace.zip(entry).and_then(|(marketplace, entry)| marketplace.folder_of(entry));
        let in_place = in_marketplace.clone().filter(|_| marketplace.is_some_and(|marketplace| marketplace.is_local));
        let records = self.installed[id].as_array().map_or(std::slice::from_ref(&self.installed[id]), Vec::as_slice);
        let path_of = |record: &Value| record["installPath"].as_str().map(PathBuf::from);
        let here = records.iter().filter(|record| self.applies_here(record)).find_map(path_of);
        let elsewhere = records.iter().find_map(path_of);
        let is_enabled = self.settings.get(&["enabledPlugins", id]).is_some_and(|(value, _)| *value != false);

        let install = format!("run `claude plugin install {id}`");
        let not_installed = |reason: String| Some(Problem::new(Cause::PluginNotInstalled, reason, &install));
        let (folder, problem) = match (in_place.clone().or(here), elsewhere) {
            (Some(folder), None) if !is_enabled => (folder, not_installed(format!("the plugin {id} is not installed"))),
            (Some(folder), _) if self.machine.files.is_dir(&folder) => (folder, disabled(self.settings, id, false)),
            (Some(_), _) => {
                (in_marketplace?, not_installed(format!("the installed files of the plugin {id} are gone")))
            }
            (None, Some(folder)) => {
                (folder, not_installed(format!("the plugin {id} is installed only for another project")))
            }
            (None, None) => (in_marketplace?, not_installed(format!("the plugin {id} is not installed"))),
        };
        let problem = problem.or_else(|| entry.is_none().then(|| not_in_marketplace(id, marketplace.is_some())));
        let entry = marketplace
            .zip(entry)
            .map(|(it, entry)| Definition::from_installed_entry(self.machine.files, &it.file, entry, &folder));
        Some(InstalledPlugin::read(self.machine, id, folder, entry, problem))
    }

    fn applies_here(&self, record: &Value) -> bool {
        if !matches!(record["scope"].as_str(), Some("project" | "local")) {
            return true;
        }
        let Some(project) = record["projectPath"].as_str() else { return false };
        let (machine, project) = (self.machine, self.machine.real_path(Path::new(project)));
        let repository = machine.files.repository_root(&project);
        project == machine.start || (repository.is_some() && repository == machine.repository())
    }
}

impl Marketplace {
    fn entries(&self) -> impl Iterator<Item = &Value> {
        plugin::entries(&self.json)
    }

    /// `None` if the plugin's source is not in the marketplace.
    fn folder_of(&self, entry: &Value) -> Option<PathBuf> {
        Some(plugin::resolve_source(
            self.file.ancestors().nth(2)?,
            plugin::plugin_root(&self.json),
            entry["source"].as_str()?,
        ))
    }
}

/// A folder in the personal `skills` folder is a plugin if it has a manifest.
fn in_skills_folder(machine: &Machine, config: &Path, settings: &ClaudeSettings) -> Vec<InstalledPlugin> {
    let mut plugins = Vec::new();
    for folder in machine.children(&config.join("skills")) {
        let manifest =
            machine.read_json(&folder.join(plugin::PLUGIN_PATH), HostFile::ClaudeManifest).unwrap_or_default();
        let Some(name) = manifest["name"].as_str() else { continue };
        let id = format!("{name}@skills-dir");
        let problem = disabled(settings, &id, manifest["defaultEnabled"] != false);
        plugins.push(InstalledPlugin::read(machine, &id, folder, None, problem).without_own_skill());
    }
    plugins
}

fn disabled(settings: &ClaudeSettings, id: &str, is_on_by_default: bool) -> Option<Problem> {
    let (reason, help) = match settings.get(&["enabledPlugins", id]) {
        Some((Value::Bool(false), file)) => (
            format!("the plugin {id} is disabled by `enabledPlugins` in {file}"),
            format!("set it to `true` there, or run `claude plugin enable {id}`"),
        ),
        None if !is_on_by_default => (
            format!("the plugin {id} is not enabled: no settings file has it in `enabledPlugins`"),
            format!("run `claude plugin enable {id}`"),
        ),
        _ => return None,
    };
    Some(Problem::new(Cause::PluginDisabled, reason, help))
}

fn not_in_marketplace(id: &str, is_marketplace_known: bool) -> Problem {
    let (state, help) = match is_marketplace_known {
        true => ("does not list it", "run `claude plugin marketplace update`, or uninstall the plugin"),
        false => ("is not added", "add it again with `claude plugin marketplace add`"),
    };
    Problem::new(Cause::PluginBroken, format!("the plugin {id} does not load, because its marketplace {state}"), help)
}
