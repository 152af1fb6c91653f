//! Tells which files are manifests of Claude Code.

use std::path::Path;

use serde_json::Value;

use super::plugin::{FOLDER, HOOKS, MARKETPLACE, PLUGIN};
use super::read::read_json;
use crate::fs::FileSource;
use crate::paths;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Plugin,
    Marketplace,
    /// A marketplace.json that is not in `.claude-plugin`.
    MisplacedMarketplace,
    /// A plugin's `hooks/hooks.json`.
    Hooks,
}

impl Role {
    /// What `file` is if it is a manifest at all.
    pub(super) fn from_path(file: &Path) -> Option<Self> {
        let is_in_folder = || file.parent().is_some_and(|folder| folder.ends_with(FOLDER));
        match paths::name_of(file) {
            PLUGIN if is_in_folder() => Some(Self::Plugin),
            MARKETPLACE if is_in_folder() => Some(Self::Marketplace),
            MARKETPLACE => Some(Self::MisplacedMarketplace),
            "hooks.json" if file.ends_with(HOOKS) => Some(Self::Hooks),
            _ => None,
        }
    }
}

pub fn is_manifest(files: &dyn FileSource, file: &Path) -> bool {
    match Role::from_path(file) {
        Some(Role::Plugin | Role::Marketplace) => true,
        Some(Role::MisplacedMarketplace) => is_only_claude_marketplace(files, file),
        Some(Role::Hooks) => file.ancestors().nth(2).is_some_and(|root| is_plugin(files, root)),
        None => false,
    }
}

/// Other tools have a marketplace.json too, so the file counts only if a plugin of Claude Code is there.
fn is_only_claude_marketplace(files: &dyn FileSource, file: &Path) -> bool {
    let Some(folder) = file.parent() else { return false };
    if folder.ancestors().any(|above| files.exists(&above.join(FOLDER).join(MARKETPLACE))) {
        return false;
    }
    let json = read_json(files, file);
    let lists_plugin = |entry: &Value| {
        let path = entry["source"].as_str().or(entry["source"]["path"].as_str());
        path.is_some_and(|path| !paths::escapes(path) && is_plugin(files, &paths::normalize(&folder.join(path))))
    };
    json["plugins"].as_array().is_some_and(|entries| entries.iter().any(lists_plugin))
}

fn is_plugin(files: &dyn FileSource, folder: &Path) -> bool {
    files.exists(&folder.join(FOLDER).join(PLUGIN))
}
