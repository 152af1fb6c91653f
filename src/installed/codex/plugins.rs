//! The plugins in Codex's cache, which is laid out as `MARKETPLACE/NAME/VERSION`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::config::Config;
use crate::discover::CodexPlugin;
use crate::discover::manifest::strings;
use crate::installed::encodings::HostFile;
use crate::installed::machine::Machine;
use crate::installed::reader::Reader;
use crate::installed::skill::{Cause, InstalledSkill, Problem, Scope, Source};
use crate::paths;

const CACHE: &str = "plugins/cache";
const MANIFESTS: [&str; 2] = [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];

pub fn skills(reader: &Reader, home: &Path, config: &Config) -> Vec<InstalledSkill> {
    let machine = reader.machine;
    let mut skills = Vec::new();
    for marketplace in machine.children(&home.join(CACHE)) {
        for plugin in machine.children(&marketplace) {
            let Some(root) = active_version(machine, &plugin) else { continue };
            let id = format!("{}@{}", paths::name_of(&plugin), paths::name_of(&marketplace));
            let problem = disabled(config, &id).or_else(|| broken(machine, &id, &root));
            for mut skill in read(reader, &root, &Source { scope: Scope::Plugin, origin: id }) {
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

fn read(reader: &Reader, root: &Path, source: &Source) -> Vec<InstalledSkill> {
    let (machine, default) = (reader.machine, root.join("skills"));
    let mut in_default = reader.folder(&default, source, None);
    if is_agent_plugin(machine, root) {
        for skill in in_default.iter_mut().filter(|skill| skill.path().parent() != Some(&default)) {
            let reason = "an Agent Plugin loads only the folders that are directly in `skills`";
            skill.hide(Problem::new(Cause::WrongFolder, reason, "move its folder there"));
        }
        return in_default;
    }
    let manifest = read_manifest(machine, root).unwrap_or_default();
    // Codex ignores a path without `./`.
    let written = strings(&manifest["skills"]).filter(|path| path.starts_with("./"));
    let folders: BTreeSet<PathBuf> =
        written.map(|path| paths::normalize(&root.join(path))).filter(|folder| folder.starts_with(root)).collect();
    if folders.is_empty() {
        return in_default;
    }
    let mut skills: Vec<_> = folders.iter().flat_map(|folder| reader.folder(folder, source, None)).collect();
    in_default.retain(|skill| !folders.iter().any(|folder| skill.file.starts_with(folder)));
    for mut skill in in_default {
        let reason = format!("the plugin.json of {} lists other folders under `skills`", source.origin);
        skill.hide(Problem::new(Cause::WrongFolder, reason, "add its folder to that list"));
        skills.push(skill);
    }
    skills
}

fn is_agent_plugin(machine: &Machine, root: &Path) -> bool {
    CodexPlugin::read(machine.files, root).is_some_and(|plugin| plugin.is_agent_plugin)
}

/// The error has the cause, unless there is no manifest.
fn read_manifest(machine: &Machine, root: &Path) -> Result<Value, Option<String>> {
    let names = if is_agent_plugin(machine, root) { &["plugin.json"][..] } else { &MANIFESTS };
    let file = names.iter().map(|name| root.join(name)).find(|file| machine.files.is_file(file)).ok_or(None)?;
    machine.read_json(&file, HostFile::CodexManifest).map_err(Some)
}

fn disabled(config: &Config, id: &str) -> Option<Problem> {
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

fn broken(machine: &Machine, id: &str, root: &Path) -> Option<Problem> {
    let cause = read_manifest(machine, root).err()?.map(|cause| format!(": {cause}")).unwrap_or_default();
    let reason = format!("the plugin {id} does not load, because it has no valid plugin.json{cause}");
    Some(Problem::new(Cause::PluginBroken, reason, "install the plugin again"))
}

/// `None` if `root` is not a plugin.
fn plugin_name(machine: &Machine, root: &Path) -> Option<String> {
    let json = read_manifest(machine, root).ok()?;
    Some(json["name"].as_str().filter(|name| !name.trim().is_empty()).unwrap_or(paths::name_of(root)).to_owned())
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
