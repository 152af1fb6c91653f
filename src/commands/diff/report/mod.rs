//! The reports of `skillcheck diff`. Fields may be added to the JSON, but never changed or removed.

mod document;
mod sections;
mod skill;

use serde_json::{Map, Value, json};

use super::{CapabilityChanges, Change, Comparison, PluginChange, SkillChange, Tokens};
use crate::inspect::capabilities::Capability;
use crate::output::json::{diagnostics, versioned};
use crate::output::safe_json::SafeJson;
use crate::paths;

pub use document::{markdown, text};

pub fn json(comparison: &Comparison) -> SafeJson {
    let (new, resolved) = (diagnostics(&comparison.report.diagnostics), diagnostics(&comparison.resolved));
    versioned(&json!({
        "skills": comparison.skills.iter().map(skill).collect::<Vec<_>>(),
        "plugins": comparison.plugins.iter().map(plugin).collect::<Vec<_>>(),
        "tokens": { "metadata": comparison.metadata_tokens, "body": comparison.body_tokens },
    "listings": comparison.listings,
        "settings": comparison.settings,
        "diagnostics": new,
        "omitted": comparison.report.diagnostics.len() - new.len(),
        "resolved": resolved,
        "unread_submodules": comparison.unread_submodules.iter().map(|it| paths::display(it)).collect::<Vec<_>>(),
    }))
}

fn skill(skill: &SkillChange) -> Value {
    let level = |count: fn(Tokens) -> usize| skill.tokens.map(|tokens| tokens.map_or(0, count));
    let hosts = skill.hosts.iter().map(|(host, outcomes)| (host.id().to_owned(), json!(outcomes)));
    json!({
        "name": skill.name,
        "path": paths::display(&skill.path),
        "change": skill.change,
        "old_name": skill.old_name,
        "old_path": skill.old_path.as_deref().map(paths::display),
        "description": skill.description,
        "fields": skill.fields,
        "tokens": { "metadata": level(|it| it.metadata), "body": level(|it| it.body), "resources": level(|it| it.resources) },
        "capabilities": capabilities(&skill.capabilities),
        "hosts": hosts.collect::<Map<_, _>>(),
        "files": files(&skill.files),
        "suppressions": skill.suppressions,
        "unchanged_version": skill.unchanged_version,
        "hidden": skill.is_hidden,
        "hidden_files": skill.hidden_files,
    })
}

fn plugin(plugin: &PluginChange) -> Value {
    json!({
        "name": plugin.name,
        "path": paths::display(&plugin.folder),
        "change": plugin.change,
        "capabilities": capabilities(&plugin.capabilities),
        "files": files(&plugin.files),
        "unchanged_version": plugin.unchanged_version,
    })
}

fn files(files: &[(String, Change)]) -> Value {
    files.iter().map(|(path, change)| json!({ "path": path, "change": change })).collect()
}

fn capabilities(changes: &CapabilityChanges) -> Value {
    let one = |it: &Capability| json!({ "kind": it.kind, "value": it.value, "path": paths::display(&it.file), "line": it.line });
    let all = |list: &[Capability]| list.iter().map(one).collect::<Vec<_>>();
    json!({ "added": all(&changes.added), "removed": all(&changes.removed) })
}
