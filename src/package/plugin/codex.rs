//! Which skills Codex loads from a plugin: one with `.codex-plugin/plugin.json`, or an Agent Plugin.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::components::Component;
use super::manifest::{self, Definition, Manifest, ManifestKind};
use crate::fs::FileSource;

pub struct CodexPlugin {
    pub definition: Definition,
    pub skills_folders: BTreeSet<PathBuf>,
    pub is_agent_plugin: bool,
}

impl CodexPlugin {
    /// The plugin in `root`, if it is made for Codex.
    pub fn declared(files: &dyn FileSource, root: &Path) -> Option<Self> {
        let file = root.join(manifest::PLUGIN);
        match ManifestKind::from_file(files, &file) {
            Some(kind) => Self::read(files, &file, kind),
            None => Self::read(files, &root.join(manifest::CODEX_PATH), ManifestKind::CodexPlugin),
        }
    }

    /// Codex also installs a plugin that has only Claude Code's manifest.
    pub fn installed(files: &dyn FileSource, root: &Path) -> Option<Self> {
        Self::declared(files, root)
            .or_else(|| Self::read(files, &root.join(manifest::PLUGIN_PATH), ManifestKind::CodexPlugin))
    }

    fn read(files: &dyn FileSource, file: &Path, kind: ManifestKind) -> Option<Self> {
        let definition = Manifest::read(files, file, kind).ok()?.plugins.pop()?;
        let is_agent_plugin = kind == ManifestKind::AgentPlugin;
        // Codex ignores a path without `./`.
        let listed = definition.paths(Component::Skills).filter(|path| !is_agent_plugin && path.starts_with("./"));
        let listed =
            listed.map(|path| definition.resolve(path)).filter(|folder| folder.starts_with(&definition.folder));
        let mut skills_folders: BTreeSet<PathBuf> = listed.collect();
        if skills_folders.is_empty() {
            skills_folders.insert(definition.folder.join("skills"));
        }
        Some(Self { definition, skills_folders, is_agent_plugin })
    }
}
