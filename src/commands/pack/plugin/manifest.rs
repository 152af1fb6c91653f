//! The `plugin.json` in the archive, and the marketplace entry that points to the archive.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::PluginPlan;
use crate::commands::pack::contents::Contents;
use crate::commands::pack::output::Written;
use crate::fs::FileTree;
use crate::package::plugin::{Component, Manifest, ManifestKind, PLUGIN_PATH, strings};
use crate::paths;
use crate::text::words::{self, quote};

pub type Fields = Map<String, Value>;

/// Stands for the base URL until the user gives one. No such host can exist.
pub const PLACEHOLDER_URL: &str = "https://example.invalid";
/// The keys of an entry that a plugin.json does not have.
const ENTRY_KEYS: [&str; 4] = ["source", "strict", "category", "tags"];

impl PluginPlan<'_> {
    /// The manifest for an archive with these skills, each a folder and a name. It keeps its text if it fits them.
    pub(super) fn manifest(
        &self,
        tree: &FileTree,
        skills: &[(&str, &str)],
        files: &BTreeSet<String>,
        contents: &mut Contents,
    ) -> Result<String> {
        let (text, original) = self.read_manifest(tree, skills, contents)?;
        let mut fields = original.clone();
        let has = |written: &str| {
            let path = paths::join("", written);
            files.contains(&path)
                || files.range(format!("{path}/")..).next().is_some_and(|it| paths::is_under(it, &path))
                || path.is_empty()
        };

        let listed = original.get("skills").into_iter().flat_map(strings).map(str::to_owned);
        let (mut kept, gone): (Vec<String>, Vec<String>) = listed.partition(|path| has(path));
        let loaded: BTreeSet<String> = kept.iter().map(|path| paths::join("", path)).collect();
        // A marketplace entry may be what lists a skill, but the archive must load without it.
        let is_loaded = |folder: &str| {
            folder.is_empty()
                || paths::parent(folder) == "skills"
                || loaded.contains(folder)
                || loaded.contains(paths::parent(folder))
        };
        let added: Vec<String> =
            skills.iter().filter(|(it, _)| !is_loaded(it)).map(|(it, _)| format!("./{it}")).collect();
        for (paths, verb, preposition) in [(&gone, "removed", "from"), (&added, "added", "to")] {
            if !paths.is_empty() {
                let list = words::list(paths.iter().map(|path| quote(path)));
                contents.changes.push(format!("{verb} {list} {preposition} `skills` in the manifest").into());
            }
        }
        if !gone.is_empty() || !added.is_empty() {
            kept.extend(added);
            match kept.is_empty() {
                true => fields.remove("skills"),
                false => fields.insert("skills".to_owned(), kept.into()),
            };
        }
        let text_of = |key: &str| fields.get(key).and_then(Value::as_str).map(str::to_owned);
        (contents.version, contents.description) = (text_of("version"), text_of("description").unwrap_or_default());
        Ok(text.filter(|_| fields == original).unwrap_or_else(|| format!("{:#}\n", Value::Object(fields))))
    }

    fn read_manifest(
        &self,
        tree: &FileTree,
        skills: &[(&str, &str)],
        contents: &mut Contents,
    ) -> Result<(Option<String>, Fields)> {
        if self.has_manifest {
            let manifest = Manifest::read(&**tree, &self.folder.join(PLUGIN_PATH), ManifestKind::ClaudePlugin)
                .context("cannot read its manifest")?;
            let fields = manifest
                .plugins
                .first()
                .filter(|own| own.failure.is_none())
                .and_then(|own| own.fields.as_object().cloned());
            return Ok((Some(manifest.text), fields.context(format!("Claude Code refuses its `{PLUGIN_PATH}`"))?));
        }
        let mut fields = self.entry.clone();
        fields.retain(|key, _| !ENTRY_KEYS.contains(&key.as_str()));
        let options = &self.first.config.options.pack.plugin;
        if self.exists {
            contents.changes.push(format!("made `{PLUGIN_PATH}` from the plugin's marketplace entry").into());
        } else {
            let source = if options.name.is_some() {
                "`pack.plugin`"
            } else {
                "the folder's name; `pack.plugin` in skillcheck.toml sets another"
            };
            contents.changes.push(format!("made `{PLUGIN_PATH}` from {source}").into());
            if tree.exists(&self.folder.join(PLUGIN_PATH)) {
                let what = format!(
                    "left out the folder's own `{PLUGIN_PATH}` and its components, as it loads none of these skills"
                );
                contents.changes.push(what.into());
            }
            let description = options.description.clone().unwrap_or_else(|| {
                format!("Skills: {}", words::list(skills.iter().map(|(_, name)| name).collect::<BTreeSet<_>>()))
            });
            let author = options.author.as_ref().map(|name| json!({ "name": name }));
            let values = [json!(description), json!(options.version), json!(author), json!(options.license)];
            let given = ["description", "version", "author", "license"].map(str::to_owned).into_iter().zip(values);
            fields.extend(given.filter(|(_, value)| !value.is_null()));
        }
        fields.insert("name".to_owned(), self.name.clone().into());
        Ok((None, fields))
    }

    pub fn marketplace_entry(&self, contents: &Contents, archive: &Written) -> Value {
        let mut entry = self.entry.clone();
        // The archive's manifest now says these things.
        let is_moved = |key: &str| {
            key == "skills"
                || key == "strict"
                || (!self.has_manifest && Component::ALL.iter().any(|it| it.key() == key))
        };
        entry.retain(|key, _| !is_moved(key));
        let mut entry = Value::Object(entry);
        entry["name"] = json!(self.name);
        if entry["description"].is_null() && !contents.description.is_empty() {
            entry["description"] = json!(contents.description);
        }
        if let Some(version) = &contents.version {
            entry["version"] = json!(version);
        }
        let url = format!("{}/{}", self.base_url.as_deref().unwrap_or(PLACEHOLDER_URL), paths::name_of(&archive.path));
        entry["source"] = json!({ "source": "archive", "url": url, "sha256": archive.sha256 });
        entry
    }
}
