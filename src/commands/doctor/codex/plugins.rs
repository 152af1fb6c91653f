//! The plugins in Codex's cache, which is laid out as `MARKETPLACE/NAME/VERSION`.

use std::path::{Path, PathBuf};

use super::config::CodexConfig;
use crate::commands::doctor::machine::Machine;
use crate::commands::doctor::reader::InstalledReader;
use crate::commands::doctor::skill::{Cause, InstallScope, InstallSource, InstalledSkill, Problem};
use crate::package::plugin::CodexPlugin;
use crate::paths;

const CACHE: &str = "plugins/cache";

pub fn skills(reader: &InstalledReader, home: &Path, config: &CodexConfig) -> Vec<InstalledSkill> {
    let machine = reader.machine;
    let mut skills = Vec::new();
    for marketplace in machine.children(&home.join(CACHE)) {
        for plugin in machine.children(&marketplace) {
            let Some(root) = active_version(machine, &plugin) else { continue };
            let id = format!("{}@{}", paths::name_of(&plugin), paths::name_of(&marketplace));
            let plugin = CodexPlugin::installed(machine.files, &root);
            let problem = disabled(config, &id).or_else(|| broken(machine, &id, plugin.as_ref()));
            for mut skill in
                read(reader, &root, plugin.as_ref(), &InstallSource { scope: InstallScope::Plugin, origin: id })
            {
                problem.iter().for_each(|problem| skill.hide(problem.clone()));
                skills.push(skill);
            }
        }
    }
    skills
}

/// `local` wins, and otherwise the highest version.
fn active_version(machine: &Machine, plugin: &Path) -> Option<PathBuf> {
    let versions = machine.children(plugin).into_iter().filter(|version| machine.files.is_dir(version));
    versions.max_by_key(|folder| {
        let name = paths::name_of(folder);
        let (release, pre_release) = name.split_once('-').unwrap_or((name, ""));
        let numbers: Vec<Option<u64>> = release.split('.').map(|part| part.parse().ok()).collect();
        (name == "local", numbers, pre_release.is_empty())
    })
}

fn read(
    reader: &InstalledReader,
    root: &Path,
    plugin: Option<&CodexPlugin>,
    source: &InstallSource,
) -> Vec<InstalledSkill> {
    let default = root.join("skills");
    let folders = plugin.map_or_else(|| [default.clone()].into(), |plugin| plugin.skills_folders.clone());
    let mut skills: Vec<_> = folders.iter().flat_map(|folder| reader.folder(folder, source, None)).collect();
    if plugin.is_some_and(|plugin| plugin.is_agent_plugin) {
        for skill in skills.iter_mut().filter(|skill| skill.path().parent() != Some(&default)) {
            let reason = "an Agent Plugin loads only the folders that are directly in `skills`";
            skill.hide(Problem::new(Cause::WrongFolder, reason, "move its folder there"));
        }
    }
    let in_default = if folders.contains(&default) { Vec::new() } else { reader.folder(&default, source, None) };
    for mut skill in in_default.into_iter().filter(|skill| !folders.iter().any(|folder| skill.file.starts_with(folder)))
    {
        let reason = format!("the plugin.json of {} lists other folders under `skills`", source.origin);
        skill.hide(Problem::new(Cause::WrongFolder, reason, "add its folder to that list"));
        skills.push(skill);
    }
    skills
}

fn disabled(config: &CodexConfig, id: &str) -> Option<Problem> {
    let (reason, help) = if let Some(file) = config.file_that_turns_off(&["features", "plugins"]) {
        (format!("`plugins = false` under `[features]` in {file} turns off all plugins"), "remove that line".to_owned())
    } else if let Some(file) = config.file_that_turns_off(&["plugins", id, "enabled"]) {
        (format!("the plugin {id} is disabled in {file}"), "set `enabled = true` for it there".to_owned())
    } else if config.get(&["plugins", id]).is_none() {
        (
            format!("the plugin {id} is not enabled in config.toml"),
            format!("add `[plugins.\"{id}\"]` with `enabled = true`"),
        )
    } else {
        return None;
    };
    Some(Problem::new(Cause::PluginDisabled, reason, help))
}

fn broken(machine: &Machine, id: &str, plugin: Option<&CodexPlugin>) -> Option<Problem> {
    let Some(plugin) = plugin else {
        let reason = format!("the plugin {id} does not load, because it has no plugin.json");
        return Some(Problem::new(Cause::PluginBroken, reason, "install the plugin again"));
    };
    Some(Problem::from_manifest(machine, id, plugin.definition.failure.as_ref()?))
}

/// `None` if `root` is not a plugin.
fn plugin_name(machine: &Machine, root: &Path) -> Option<String> {
    let plugin = CodexPlugin::installed(machine.files, root).filter(|plugin| plugin.definition.failure.is_none())?;
    Some(plugin.definition.name().filter(|name| !name.trim().is_empty()).unwrap_or(paths::name_of(root)).to_owned())
}

/// A skill anywhere below a plugin's manifest is named `PLUGIN:NAME`, even in a project's own skills folder.
pub fn add_prefix(machine: &Machine, skill: &mut InstalledSkill) {
    let file = machine.real_path(&skill.file);
    if let Some(plugin) = file.ancestors().skip(1).find_map(|folder| plugin_name(machine, folder)) {
        skill.entry.id = Some(format!("{plugin}:{}", skill.entry.name));
    }
}

/// The folders from which the listing gives plugins' paths: the marketplace, or `skills` if a plugin has several.
pub fn listing_roots(home: &Path, skills: &[InstalledSkill]) -> Vec<PathBuf> {
    let cache = home.join(CACHE);
    let offered = || skills.iter().filter(|skill| skill.is_offered());
    let mut roots = Vec::new();
    for skill in offered() {
        let Ok(inside) = skill.file.strip_prefix(&cache) else { continue };
        let has_several = offered().filter(|other| other.source == skill.source).nth(1).is_some();
        roots.push(cache.join(inside.iter().take(if has_several { 4 } else { 1 }).collect::<PathBuf>()));
    }
    // The longer path must be found first.
    roots.sort_by(|a, b| b.cmp(a));
    roots.dedup();
    roots
}
