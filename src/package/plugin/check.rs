//! Finds the mistakes in a manifest.
//!
//! They are found here, and not in a rule, because they also decide what happens to each of the plugin's skills.

use std::mem;
use std::path::Path;

use serde_json::Value;

use super::components::Component;
use super::manifest::{Definition, PLUGIN_PATH, read_json, strings};
use super::marketplace;
use super::mistake::{Mistake, MistakeKind, PathProblem};
use super::programs;
use super::schema;
use super::shape;
use super::shape::Field;
use super::shape::Shape;
use crate::fs::FileSource;
use crate::hosts::claude_code::names::GUARD_EVENTS;
use crate::hosts::condition;
use crate::paths;
use crate::text::words;

pub(super) fn no_source(entry: &Value) -> Vec<Mistake> {
    let found = shapes(entry, const { &[shape::required("source", schema::SOURCE)] });
    let name = entry["name"].as_str().map(str::to_owned);
    found.map(|kind| Mistake { entry: name.clone(), ..Mistake::new(condition::Plugin::InvalidEntry, kind) }).collect()
}

pub(super) fn in_plugin(files: &dyn FileSource, plugin: &Definition) -> Vec<Mistake> {
    let mut found = in_definition(files, plugin, condition::Plugin::InvalidManifest);
    if let Some(event) = GUARD_EVENTS.iter().find(|event| !plugin.fields[event].is_null()) {
        found.push(Mistake::new(
            condition::Plugin::InvalidGuardHook,
            MistakeKind::EventOutsideHooks { event: (*event).to_owned() },
        ));
    }
    let details = shapes(&plugin.fields, schema::DETAILS).filter(|_| plugin.fields.is_object());
    found.extend(details.map(|kind| Mistake::new(condition::Plugin::MalformedDetail, kind)));
    if files.list(&plugin.folder.join("bin"), 1).is_ok_and(|entries| !entries.is_empty()) {
        found.push(Mistake::new(condition::Plugin::BinFolder, MistakeKind::BinFolder));
    }
    found
}

pub(super) fn in_codex_plugin(files: &dyn FileSource, plugin: &Definition) -> Vec<Mistake> {
    let missing =
        plugin.paths(Component::Skills).filter(|it| it.starts_with("./") && !files.exists(&plugin.resolve(it)));
    // A generator may write the usual path for a plugin that has no skills. Nothing is lost then.
    let missing = missing.filter(|it| plugin.resolve(it) != plugin.folder.join("skills"));
    let kinds = missing.map(|it| MistakeKind::Path {
        key: "skills",
        written: it.to_owned(),
        problem: PathProblem::Missing,
        right: None,
    });
    let mut found: Vec<_> = kinds.map(|kind| Mistake::new(condition::Plugin::BadCodexSkillsPath, kind)).collect();
    let for_claude = read_json(files, &plugin.folder.join(PLUGIN_PATH));
    if let (Some(own), Some(other)) = (plugin.fields["version"].as_str(), for_claude["version"].as_str())
        && for_claude["name"] == plugin.fields["name"]
        && version_numbers(own) != version_numbers(other)
    {
        let kind = MistakeKind::OtherVersion { own: own.to_owned(), for_claude: other.to_owned() };
        found.push(Mistake::new(condition::Plugin::OtherVersion, kind));
    }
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
    found.extend(shapes(json, schema::DETAILS).chain(shapes(json, schema::ENTRY)).map(invalid));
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
    let of_names = name
        .map(|name| MistakeKind::InvalidName { name })
        .into_iter()
        .chain(marketplace::missing_dependency(files, plugin));
    let mut found: Vec<Mistake> =
        shapes(json, schema::DEFINITION).chain(of_names).map(|kind| Mistake::new(fatal, kind)).collect();
    // A command that the manifest defines has a file or a text.
    for (name, command) in json["commands"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, it)| it.is_object() && it.get("content").is_none())
    {
        let missing = shape::object(const { &[shape::required("source", Shape::Any)] }).mismatch(command);
        found.extend(missing.map(|it| Mistake::new(fatal, MistakeKind::Shape(it.below(&["commands", name])))));
    }
    // A path that is wrong in two ways has one cause.
    let is_path = |it: &Mistake, key: &str| matches!(&it.kind, MistakeKind::Shape(shape) if shape.path.first().is_some_and(|first| first == key) && matches!(shape.expected, Shape::Text(..)) && shape.path.len() < 3 && json[key].as_object().is_none());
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
            if problem != PathProblem::NoDot && found.iter().any(|it| is_path(it, key)) {
                continue;
            }
            found.retain(|it| problem != PathProblem::NoDot || !is_path(it, key));
            let condition = match problem {
                PathProblem::NoDot | PathProblem::NotMarkdown => fatal,
                _ if key == "skills" => condition::Plugin::BadSkillsPath,
                _ => condition::Plugin::BadComponentPath,
            };
            let kind = MistakeKind::Path { key, written: written.to_owned(), problem, right };
            found.push(Mistake::new(condition, kind));
        }
    }
    for (key, value) in ["hooks", "mcpServers", "lspServers"].map(|key| (key, &json[key])) {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for (index, item) in items.iter().enumerate() {
            let index = index.to_string();
            let path = &[key, &index][..1 + usize::from(value.is_array())];
            found.extend(if key == "hooks" {
                programs::in_events(files, &plugin.folder, item, path)
            } else {
                programs::in_servers(files, &plugin.folder, item)
            });
        }
    }
    if plugin.is_entry() && json["hooks"].is_object() {
        // Here, any mistake in a hook makes the entry invalid.
        found
            .retain(|it| !matches!(it.condition, condition::Plugin::InvalidHook | condition::Plugin::InvalidGuardHook));
        found.extend(
            schema::EVENTS
                .mismatch(&json["hooks"])
                .map(|it| Mistake::new(fatal, MistakeKind::Shape(it.below(&["hooks"])))),
        );
    }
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

pub(super) fn shapes(json: &Value, fields: &'static [Field]) -> impl Iterator<Item = MistakeKind> {
    shape::object(fields).mismatches(json).into_iter().map(MistakeKind::Shape)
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
