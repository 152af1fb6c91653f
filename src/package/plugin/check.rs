//! Finds the mistakes in a manifest.
//!
//! They are found here, and not in a rule, because they also decide what happens to each of the plugin's skills.

use std::collections::BTreeSet;
use std::mem;
use std::path::Path;

use serde_json::Value;

use super::components::Component;
use super::manifest::{Definition, PLUGIN_PATH, read_json, strings};
use super::mistake::{JsonShape, Mistake, MistakeKind, PathProblem};
use crate::fs::FileSource;
use crate::hosts::claude_code::shell::{self, Parsed};
use crate::hosts::condition;
use crate::paths;
use crate::text::words;

/// The fields that only describe a plugin.
const DETAILS: [(&str, JsonShape); 6] = [
    ("author", JsonShape::Person),
    ("description", JsonShape::Text),
    ("homepage", JsonShape::Text),
    ("repository", JsonShape::Text),
    ("license", JsonShape::Text),
    ("keywords", JsonShape::Words),
];

pub(super) fn no_source(entry: &Value) -> Mistake {
    let (key, shape) = ("source", JsonShape::Source);
    let kind = wrong_type(entry, key, shape).unwrap_or(MistakeKind::MissingField { key, shape });
    Mistake { entry: entry["name"].as_str().map(str::to_owned), ..Mistake::new(condition::Plugin::InvalidEntry, kind) }
}

pub(super) fn in_marketplace(json: &Value) -> Vec<Mistake> {
    let name = json["name"].as_str().filter(|name| name.is_empty() || name.contains(' '));
    let name = name.map(|name| MistakeKind::InvalidName { name: name.to_owned() });
    let fields = [("name", JsonShape::Text), ("owner", JsonShape::Person), ("plugins", JsonShape::Entries)];
    let kinds = fields.into_iter().filter_map(|(key, shape)| required(json, key, shape)).chain(name);
    kinds.map(|kind| Mistake::new(condition::Plugin::InvalidMarketplace, kind)).collect()
}

pub(super) fn in_plugin(files: &dyn FileSource, plugin: &Definition) -> Vec<Mistake> {
    let mut found = in_definition(files, plugin, condition::Plugin::InvalidManifest);
    found.extend(in_details(&plugin.fields).map(|kind| Mistake::new(condition::Plugin::MalformedDetail, kind)));
    found
}

pub(super) fn in_entry(files: &dyn FileSource, plugin: &Definition, wrong_source: Option<MistakeKind>) -> Vec<Mistake> {
    let json = &plugin.fields;
    let invalid = |kind| Mistake::new(condition::Plugin::InvalidEntry, kind);
    let mut found: Vec<Mistake> = wrong_source.into_iter().map(invalid).collect();
    if files.is_dir(&plugin.folder) {
        found.extend(in_definition(files, plugin, condition::Plugin::InvalidEntry));
        found.extend(ignored_in_entry(files, plugin, json));
    }
    found.extend(in_details(json).chain(wrong_type(json, "strict", JsonShape::Boolean)).map(invalid));
    if json["strict"] == false
        && let Some(key) = Component::ALL
            .into_iter()
            .filter(|it| it.conflicts())
            .map(Component::key)
            .find(|key| json.get(key).is_some())
        && files.exists(&plugin.folder.join(PLUGIN_PATH))
    {
        let kind = MistakeKind::StrictConflict { source: plugin.source.clone().unwrap_or_default(), key };
        found.push(Mistake::new(condition::Plugin::ConflictingManifests, kind));
    }
    let entry = plugin.name().or(plugin.source.as_deref());
    found.into_iter().map(|mistake| Mistake { entry: entry.map(str::to_owned), ..mistake }).collect()
}

/// The fields that Claude Code accepts in an entry, but does not use.
fn ignored_in_entry(files: &dyn FileSource, plugin: &Definition, entry: &Value) -> Vec<Mistake> {
    if entry.get("version").is_none() && entry.get("hooks").is_none() {
        return Vec::new();
    }
    let own = read_json(files, &plugin.folder.join(PLUGIN_PATH));
    let mut found = Vec::new();
    // A lower version in the entry is out of date, but it holds no release back.
    if let (Some(in_entry), Some(in_plugin)) = (entry["version"].as_str(), own["version"].as_str())
        && version_numbers(in_entry).zip(version_numbers(in_plugin)).is_some_and(|(entry, plugin)| entry > plugin)
    {
        let kind = MistakeKind::IgnoredVersion { in_entry: in_entry.to_owned(), in_plugin: in_plugin.to_owned() };
        found.push(Mistake::new(condition::Plugin::IgnoredVersion, kind));
    }
    // A path without `./` has been reported already.
    if let Some(written) = strings(&entry["hooks"]).find(|written| written.starts_with("./")) {
        let path = plugin.resolve(written);
        let loads_anyway = strings(&own["hooks"])
            .chain([Component::Hooks.default_path()])
            .any(|loaded| plugin.resolve(loaded) == path);
        let kind = MistakeKind::HooksPathInEntry { written: written.to_owned() };
        found.push(Mistake::new(condition::Plugin::HooksPathInEntry { loads_anyway }, kind));
    }
    found
}

/// The numbers of a version such as `1.2.0`, without the zeros at its end.
fn version_numbers(version: &str) -> Option<Vec<u64>> {
    let release = version.trim_start_matches('v').split(['-', '+']).next()?;
    let mut numbers: Vec<u64> = release.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    while numbers.last() == Some(&0) {
        numbers.pop();
    }
    Some(numbers)
}

pub(super) fn in_source(
    files: &dyn FileSource,
    marketplace: &Path,
    plugin: &Definition,
    has_valid_start: bool,
    exists: bool,
) -> Option<MistakeKind> {
    let written = plugin.source.clone()?;
    let problem = if written.split('/').any(|part| part == "..") {
        PathProblem::HasParentPart
    } else if !has_valid_start {
        PathProblem::NoDot
    } else if written.contains('\\') {
        PathProblem::Backslash
    } else if !exists {
        PathProblem::Missing
    } else {
        return None;
    };
    Some(MistakeKind::Path { key: "source", written, problem, right: with_dot(files, &plugin.folder, marketplace) })
}

/// Checks what a plugin.json and a marketplace entry have in common.
fn in_definition(files: &dyn FileSource, plugin: &Definition, fatal: condition::Plugin) -> Vec<Mistake> {
    let is_refused = |c: char| matches!(c, '@' | ':' | '/' | '\\') || c.is_whitespace() || words::is_unprintable(c);
    let json = &plugin.fields;
    let name = plugin.name().map(str::to_owned).filter(|name| name.is_empty() || name.contains(is_refused));
    let fields = [
        required(json, "name", JsonShape::Text),
        name.map(|name| MistakeKind::InvalidName { name }),
        wrong_type(json, "version", JsonShape::Text),
        wrong_type(json, "skills", JsonShape::Paths),
    ];
    let mut found: Vec<Mistake> = fields.into_iter().flatten().map(|kind| Mistake::new(fatal, kind)).collect();
    for component in Component::ALL {
        let key = component.key();
        let mut has_missing_folder = false;
        for written in plugin.paths(component) {
            let Some((problem, right)) = check_path(files, plugin, component, written) else { continue };
            // Commands or agents whose folders are gone have one cause.
            let is_folder_gone = || plugin.resolve(written).parent().is_some_and(|folder| !files.exists(folder));
            if key != "skills"
                && problem == PathProblem::Missing
                && is_folder_gone()
                && mem::replace(&mut has_missing_folder, true)
            {
                continue;
            }
            let condition = match problem {
                PathProblem::NoDot | PathProblem::NotMarkdown => fatal,
                _ if key == "skills" => condition::Plugin::BadSkillsPath,
                _ => condition::Plugin::BadComponentPath,
            };
            let kind = MistakeKind::Path { key, written: written.to_owned(), problem, right };
            found.push(Mistake::new(condition, kind));
        }
    }
    found.extend(in_hooks(files, &plugin.folder, json));
    found
}

fn check_path(
    files: &dyn FileSource,
    plugin: &Definition,
    component: Component,
    written: &str,
) -> Option<(PathProblem, Option<String>)> {
    let (key, path) = (component.key(), plugin.resolve(written));
    // An MCP bundle is built for a release, so it is often not in the repository.
    let is_bundle = key == "mcpServers" && paths::has_extension(written, &["mcpb", "dxt"]);
    // No path works there, so a correct one would not help.
    let is_hooks_in_entry = key == "hooks" && plugin.is_entry();
    let is_url = key == "mcpServers" && written.contains("://");
    if component.needs_dot() && !(written.starts_with("./") || is_url || (key == "skills" && written == ".")) {
        Some((PathProblem::NoDot, with_dot(files, &path, &plugin.folder)))
    } else if key == "agents" && paths::extension(written) != "md" {
        Some((PathProblem::NotMarkdown, None))
    } else if is_url || is_bundle || is_hooks_in_entry {
        None
    } else if !path.starts_with(&plugin.folder) {
        Some((PathProblem::Outside, None))
    } else if written.contains('\\') {
        Some((PathProblem::Backslash, None))
    } else if !files.exists(&path) {
        Some((PathProblem::Missing, None))
    } else if key == "skills" && !files.is_dir(&path) {
        Some((PathProblem::IsFile, with_dot(files, path.parent()?, &plugin.folder)))
    } else {
        None
    }
}

/// `path` as a manifest in `base` must write it, if it exists there.
fn with_dot(files: &dyn FileSource, path: &Path, base: &Path) -> Option<String> {
    let relative = if path == base { String::new() } else { paths::relative(path, base) };
    (path.starts_with(base) && files.exists(path)).then(|| format!("./{relative}"))
}

fn in_details(json: &Value) -> impl Iterator<Item = MistakeKind> {
    DETAILS.into_iter().filter_map(|(key, shape)| wrong_type(json, key, shape))
}

fn required(json: &Value, key: &'static str, shape: JsonShape) -> Option<MistakeKind> {
    if json.get(key).is_none() { Some(MistakeKind::MissingField { key, shape }) } else { wrong_type(json, key, shape) }
}

fn wrong_type(json: &Value, key: &'static str, shape: JsonShape) -> Option<MistakeKind> {
    (!shape.fits(json.get(key)?)).then_some(MistakeKind::WrongType { key, shape })
}

/// Each type of source, with the strings that it needs.
pub const SOURCE_TYPES: [(&str, &[&str]); 6] = [
    ("github", &["repo"]),
    ("url", &["url"]),
    ("git-subdir", &["url", "path"]),
    ("npm", &["package"]),
    ("archive", &["url"]),
    ("command", &["command"]),
];
/// Claude Code was seen to refuse these. Its list of types is not public, so any other type may be a valid one.
const REFUSED_TYPES: [&str; 7] = ["local", "directory", "file", "path", "git", "zip", "pip"];

/// Checks a `source` that is an object.
pub(super) fn in_remote_source(entry: &Value) -> Option<Mistake> {
    let source = &entry["source"];
    let mistake = match source["source"].as_str() {
        None => Mistake::new(condition::Plugin::InvalidEntry, MistakeKind::NoSourceType),
        Some(written) => match SOURCE_TYPES.iter().find(|(name, _)| *name == written) {
            Some((source_type, keys)) => {
                let key = keys.iter().find(|key| !source[**key].is_string())?;
                Mistake::new(condition::Plugin::InvalidEntry, MistakeKind::IncompleteSource { source_type, key })
            }
            None => {
                let is_refused = REFUSED_TYPES.contains(&written)
                    || SOURCE_TYPES.iter().any(|(name, _)| name.eq_ignore_ascii_case(written));
                let kind = MistakeKind::UnknownSourceType { written: written.to_owned() };
                Mistake::new(
                    if is_refused { condition::Plugin::InvalidEntry } else { condition::Plugin::UnknownSourceType },
                    kind,
                )
            }
        },
    };
    Some(Mistake { entry: entry["name"].as_str().map(str::to_owned), ..mistake })
}

/// Finds the hooks that name a script as if they ran in their plugin's folder, `root`. They run in the user's project.
pub(super) fn in_hooks(files: &dyn FileSource, root: &Path, json: &Value) -> Vec<Mistake> {
    let events = json["hooks"].as_object().into_iter().flat_map(|events| events.values());
    let groups = events.filter_map(Value::as_array).flatten();
    let handlers = groups.filter_map(|group| group["hooks"].as_array()).flatten();
    let mut seen = BTreeSet::new();
    let mistakes = handlers.filter_map(|handler| {
        let command = handler["command"].as_str()?;
        let path = relative_script(command).filter(|path| seen.insert(*path) && files.is_file(&root.join(path)))?;
        let kind = MistakeKind::RelativeHook { command: command.to_owned(), path: path.to_owned() };
        Some(Mistake::new(condition::Plugin::RelativePathInHook, kind))
    });
    mistakes.collect()
}

/// The relative path, without `./`, of the script that a hook's command starts with.
pub fn relative_script(command: &str) -> Option<&str> {
    let Parsed::Parts(parts) = shell::parse(command)? else { return None };
    // A later part may run after a `cd`, or after a test that the file exists.
    let first = parts.first()?;
    let written = first.script()?;
    let path = written.strip_prefix("./").unwrap_or(written);
    let has_fallback = first.operator == "||" && command.matches(paths::file_name(path)).count() > 1;
    let is_relative = !path.is_empty() && !path.starts_with(['/', '~', '$', '-']) && !paths::escapes(path);
    (is_relative && !has_fallback).then_some(path)
}
