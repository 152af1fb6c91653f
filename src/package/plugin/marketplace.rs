//! Mistakes in a marketplace as a whole: its name, the plugins that it lacks, and Codex's own marketplace.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::manifest::{self, CODEX_PATH, Definition, MARKETPLACE_PATH, PLUGIN, PLUGIN_PATH, entries, read_json};
use super::mistake::{Mistake, MistakeKind};
use super::{check, schema};
use crate::fs::FileSource;
use crate::hosts::claude_code::names;
use crate::hosts::condition::Plugin;
use crate::paths;

pub(super) fn in_marketplace(json: &Value) -> Vec<Mistake> {
    let name = json["name"].as_str().unwrap_or("a").to_owned();
    let is_refused = |c: char| !c.is_ascii() || " /\\@:".contains(c);
    // Anthropic's own repositories have these names.
    let is_anthropic = || json["owner"].to_string().to_lowercase().contains("anthropic");
    let wrong_name = if name.is_empty() || name == "." || name.contains("..") || name.contains(is_refused) {
        Some(MistakeKind::InvalidName { name })
    } else {
        (names::is_reserved_marketplace(&name) && !is_anthropic()).then_some(MistakeKind::ReservedName { name })
    };
    let kinds = check::shapes(json, schema::MARKETPLACE).chain(wrong_name);
    kinds.map(|kind| Mistake::new(Plugin::InvalidMarketplace, kind)).collect()
}

/// The few plugins that are beside many listed ones, and that no entry lists. Where more are left out, that is a choice.
pub(super) fn unlisted(files: &dyn FileSource, top: &Path, json: &Value, listed: &[Definition]) -> Vec<Mistake> {
    let folders: BTreeSet<&Path> = listed.iter().map(|plugin| plugin.folder.as_path()).collect();
    let parents: BTreeSet<&Path> = folders.iter().filter(|it| **it != top).filter_map(|it| it.parent()).collect();
    // An entry may name the same plugin by a remote source.
    let names: BTreeSet<&str> = entries(json).filter_map(|entry| entry["name"].as_str()).collect();
    let mut found = Vec::new();
    for parent in parents {
        let beside = files.list(parent, usize::MAX).unwrap_or_default().into_iter().map(|(name, _)| parent.join(name));
        let (known, others): (BTreeSet<_>, BTreeSet<_>) = beside.partition(|it| folders.contains(it.as_path()));
        let is_left_out = |folder: &&std::path::PathBuf| {
            let (own, name) = (read_json(files, &folder.join(PLUGIN_PATH)), paths::name_of(folder));
            !name.starts_with(['.', '_'])
                && !["template", "example"].iter().any(|word| name.contains(word))
                && own["name"].as_str().is_some_and(|it| !names.contains(it))
        };
        let left_out: Vec<_> = others.iter().filter(is_left_out).collect();
        if left_out.len() * 3 <= known.len() {
            let kinds = left_out.iter().map(|folder| MistakeKind::Unlisted { folder: paths::relative(folder, top) });
            found.extend(kinds.map(|kind| Mistake::new(Plugin::NotInMarketplace, kind)));
        }
    }
    found
}

/// The first dependency that should be in the plugin's own marketplace, and is not.
pub(super) fn missing_dependency(files: &dyn FileSource, plugin: &Definition) -> Option<MistakeKind> {
    let dependencies = plugin.fields["dependencies"].as_array()?;
    let marketplace = match plugin.is_entry() {
        true => read_json(files, &plugin.file),
        false => plugin
            .folder
            .ancestors()
            .map(|above| read_json(files, &above.join(MARKETPLACE_PATH)))
            .find(Value::is_object)?,
    };
    let is_listed = |name: &str| entries(&marketplace).any(|entry| entry["name"] == name);
    let missing = dependencies.iter().filter(|_| plugin.name().is_some_and(is_listed)).find_map(|dependency| {
        let mut parts = dependency.as_str().or(dependency["name"].as_str())?.split('@');
        let name = parts.next().filter(|name| name.starts_with(char::is_alphanumeric))?;
        let from = parts.next().filter(|it| it.starts_with(char::is_alphabetic)).or(dependency["marketplace"].as_str());
        (from.is_none_or(|from| marketplace["name"] == from) && !is_listed(name)).then_some(name)
    });
    Some(MistakeKind::MissingDependency { name: missing?.to_owned() })
}

/// Each local source must hold a manifest that Codex reads.
pub(super) fn in_codex_marketplace(files: &dyn FileSource, top: &Path, json: &Value) -> Vec<Mistake> {
    let is_plugin = |folder: &Path| {
        let others = [CODEX_PATH, PLUGIN_PATH, PLUGIN, manifest::CURSOR_PATH];
        others.iter().any(|name| files.exists(&folder.join(name)))
    };
    let mistakes = entries(json).filter_map(|entry| {
        let source = &entry["source"];
        let written = source.as_str().or(source["path"].as_str().filter(|_| source["source"] == "local"))?;
        let name = entry["name"].as_str()?;
        let is_it = |path: &&String| read_json(files, &top.join(path).join(CODEX_PATH))["name"] == name;
        let right = ["./".to_owned(), format!("./plugins/{name}")].iter().find(is_it).cloned();
        let kind = MistakeKind::NoPluginAtSource { written: written.to_owned(), right };
        let is_missing = !written.contains(':') && !is_plugin(&paths::normalize(&top.join(written)));
        is_missing.then(|| Mistake { entry: Some(name.to_owned()), ..Mistake::new(Plugin::InvalidCodexEntry, kind) })
    });
    mistakes.collect()
}
