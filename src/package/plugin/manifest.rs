//! Reads a manifest: a plugin.json, a marketplace.json or a hooks.json.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::check;
use super::components::Component;
use super::marketplace;
use super::mistake::{ManifestFailure, Mistake, MistakeKind};
use super::programs;
use super::schema;
use crate::fs::FileSource;
use crate::hosts::{Target, condition};
use crate::text::source::{Encoding, Source};
use crate::text::words;
use crate::{limits, paths};

/// Claude Code's folder for manifests.
pub const FOLDER: &str = ".claude-plugin";
pub const PLUGIN: &str = "plugin.json";
pub const PLUGIN_PATH: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE_PATH: &str = ".claude-plugin/marketplace.json";
pub const CURSOR_PATH: &str = ".cursor-plugin/plugin.json";
const CODEX_MARKETPLACE_PATH: &str = ".agents/plugins/marketplace.json";
pub const CODEX_PATH: &str = ".codex-plugin/plugin.json";
/// Each host's manifest of a plugin. Of those that skillcheck does not check, it reads only the name and the version.
pub const PLUGIN_PATHS: [&str; 6] =
    [PLUGIN_PATH, CODEX_PATH, CURSOR_PATH, ".github/plugin/plugin.json", PLUGIN, "gemini-extension.json"];
/// Other programs have a root plugin.json too, so only this `$schema` makes an Agent Plugin.
const AGENT_PLUGIN_SCHEMAS: &str = "https://agent-plugins.org/schemas/";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ManifestKind {
    ClaudePlugin,
    Marketplace,
    /// A marketplace.json that is not in `.claude-plugin`.
    MisplacedMarketplace,
    /// A file of hooks, servers, a command or an agent of a Claude Code plugin.
    Part(Component),
    CodexMarketplace,
    CodexPlugin,
    AgentPlugin,
}

impl ManifestKind {
    /// The files in a plugin's folder that may be its own manifests.
    pub const OF_PLUGIN: [&str; 3] = [PLUGIN_PATH, CODEX_PATH, PLUGIN];

    /// `None` if `file` is not a manifest that skillcheck checks. Only a plugin knows which files are its parts.
    pub fn from_file(files: &dyn FileSource, file: &Path) -> Option<Self> {
        let is_plugin = |folder: &Path| files.exists(&folder.join(PLUGIN_PATH));
        match paths::name_of(file) {
            PLUGIN if file.ends_with(PLUGIN_PATH) => Some(Self::ClaudePlugin),
            PLUGIN if file.ends_with(CODEX_PATH) => Some(Self::CodexPlugin),
            // Other hosts read this one, so it must not be a symlink that leads nowhere.
            PLUGIN if !files.exists(file) => {
                (files.is_symlink(file) && is_plugin(file.parent()?)).then_some(Self::AgentPlugin)
            }
            "marketplace.json" if file.ends_with(CODEX_MARKETPLACE_PATH) => Some(Self::CodexMarketplace),
            PLUGIN => {
                let text = files.read_source(file).ok()?.text;
                let has_schema =
                    |json: Value| json["$schema"].as_str().is_some_and(|url| url.starts_with(AGENT_PLUGIN_SCHEMAS));
                serde_json::from_str(&text)
                    .map_or(text.contains(AGENT_PLUGIN_SCHEMAS), has_schema)
                    .then_some(Self::AgentPlugin)
            }
            "marketplace.json" if file.ends_with(MARKETPLACE_PATH) => Some(Self::Marketplace),
            // Other tools have a marketplace.json too, so the file counts only if a plugin of Claude Code is there.
            "marketplace.json" if !file.ancestors().any(|above| files.exists(&above.join(MARKETPLACE_PATH))) => {
                let lists_plugin = |entry: &Value| {
                    let path = entry["source"].as_str().or(entry["source"]["path"].as_str());
                    path.is_some_and(|path| {
                        !paths::escapes(path) && is_plugin(&paths::normalize(&file.with_file_name(path)))
                    })
                };
                entries(&read_json(files, file)).any(lists_plugin).then_some(Self::MisplacedMarketplace)
            }

            _ => None,
        }
    }

    pub fn host(self) -> Target {
        if matches!(self, Self::CodexPlugin | Self::AgentPlugin | Self::CodexMarketplace) {
            Target::Codex
        } else {
            Target::ClaudeCode
        }
    }

    /// What it means if the file cannot be parsed.
    fn failure(self) -> Option<condition::Plugin> {
        match self {
            Self::ClaudePlugin => Some(condition::Plugin::InvalidManifest),
            Self::Marketplace => Some(condition::Plugin::InvalidMarketplace),
            Self::CodexPlugin | Self::AgentPlugin => Some(condition::Plugin::InvalidCodexManifest),
            Self::CodexMarketplace => Some(condition::Plugin::InvalidCodexEntry),
            Self::Part(Component::Hooks) => Some(condition::Plugin::InvalidHooksFile),
            Self::Part(_) => Some(condition::Plugin::InvalidServer),
            Self::MisplacedMarketplace => None,
        }
    }
}

/// Where a manifest or a part of a plugin is.
#[derive(Clone, Debug)]
pub struct ManifestFile {
    pub file: PathBuf,
    pub kind: ManifestKind,
    /// The top of its plugin or marketplace.
    pub folder: PathBuf,
}

impl ManifestFile {
    /// For any kind but a part.
    pub fn new(file: PathBuf, kind: ManifestKind) -> Self {
        let depth = match kind {
            ManifestKind::AgentPlugin => 1,
            ManifestKind::CodexMarketplace => 3,
            _ => 2,
        };
        Self { folder: file.ancestors().nth(depth).unwrap_or(&file).to_owned(), file, kind }
    }

    pub fn at(files: &dyn FileSource, file: &Path) -> Option<Self> {
        ManifestKind::from_file(files, file).map(|kind| Self::new(file.to_owned(), kind))
    }
}

pub struct Manifest {
    pub kind: ManifestKind,
    pub text: String,
    /// The plugin itself, or the entries of a marketplace that have a local source.
    pub plugins: Vec<Definition>,
    /// The mistakes that are not about one of `plugins`.
    pub mistakes: Vec<Mistake>,
}

/// What one manifest says about a plugin: a plugin.json, or an entry of a marketplace.
#[derive(Clone, Debug)]
pub struct Definition {
    pub folder: PathBuf,
    /// An entry's `source` as written. It is empty if that is not a path, and `None` in a plugin.json.
    pub source: Option<String>,
    pub fields: Value,
    pub mistakes: Vec<Mistake>,
    /// Why the plugin does not load from this definition.
    pub failure: Option<Arc<ManifestFailure>>,
    pub file: PathBuf,
}

impl Manifest {
    pub fn read(files: &dyn FileSource, file: &Path, kind: ManifestKind) -> io::Result<Self> {
        Self::read_in(files, &ManifestFile::new(file.to_owned(), kind))
    }

    pub fn read_in(files: &dyn FileSource, ManifestFile { file, kind, folder }: &ManifestFile) -> io::Result<Self> {
        let (Source { text, encoding, has_bom, .. }, kind) = (files.read_source(file)?, *kind);
        let parsed = serde_json::from_str::<Value>(&text);
        let is_codex = kind.host() == Target::Codex;
        let unreadable = match (encoding, &parsed) {
            (Encoding::Utf16 | Encoding::Binary, _) => Some(MistakeKind::NotUtf8),
            (Encoding::InvalidUtf8(_), _) if is_codex => Some(MistakeKind::NotUtf8),
            _ if is_codex && has_bom => Some(MistakeKind::ByteOrderMark),
            (_, Err(error)) => {
                Some(MistakeKind::InvalidJson { line: error.line(), message: words::without_position(error) })
            }
            (_, Ok(_)) => None,
        };
        let mut mistakes: Vec<Mistake> =
            kind.failure().zip(unreadable).map(|(on, what)| Mistake::new(on, what)).into_iter().collect();
        let (is_parsed, json) = (parsed.is_ok(), parsed.unwrap_or_default());
        if count_paths(&json) > limits::MANIFEST_PATHS {
            return Err(limits::over_limit(format!("it lists over {} paths", words::number(limits::MANIFEST_PATHS))));
        }
        let mut plugins = Vec::new();
        match kind {
            ManifestKind::MisplacedMarketplace => {
                mistakes.push(Mistake::new(condition::Plugin::MisplacedMarketplace, MistakeKind::MisplacedMarketplace));
            }
            ManifestKind::Marketplace | ManifestKind::Part(_) if !is_parsed => {}
            ManifestKind::Part(Component::Hooks) => mistakes.extend(programs::in_hooks_file(files, folder, &json)),
            ManifestKind::Part(Component::McpServers) => mistakes.extend(programs::in_mcp_file(files, folder, &json)),
            ManifestKind::Part(_) => {
                mistakes.extend(programs::in_server_file(files, folder, &json, &schema::LSP_SERVERS, &[]))
            }
            ManifestKind::CodexMarketplace => mistakes.extend(marketplace::in_codex_marketplace(files, folder, &json)),
            ManifestKind::Marketplace => {
                mistakes.extend(marketplace::in_marketplace(&json));
                for entry in entries(&json) {
                    match entry["source"].as_str() {
                        Some(source) => plugins.push(Definition::from_local_entry(files, file, &json, entry, source)),
                        None if entry["source"].is_object() => mistakes.extend(check::in_remote_source(entry)),
                        None => mistakes.extend(check::no_source(entry)),
                    }
                }
                mistakes.extend(marketplace::unlisted(files, folder, &json, &plugins));
            }
            // A broken plugin.json still shows that the folder is meant to be a plugin.
            ManifestKind::ClaudePlugin | ManifestKind::CodexPlugin | ManifestKind::AgentPlugin => {
                let mut plugin = Definition::new(file, folder, None, json);
                match kind {
                    ManifestKind::ClaudePlugin if is_parsed => plugin.mistakes = check::in_plugin(files, &plugin),
                    ManifestKind::CodexPlugin => plugin.mistakes = check::in_codex_plugin(files, &plugin),
                    _ => {}
                }
                plugins.push(plugin);
            }
        }
        plugins.iter_mut().for_each(|plugin| plugin.find_failure(&mistakes));
        Ok(Self { kind, text, plugins, mistakes })
    }
}

impl Definition {
    fn new(file: &Path, folder: &Path, source: Option<&str>, fields: Value) -> Self {
        let (folder, source) = (paths::normalize(folder), source.map(str::to_owned));
        Self { folder, source, fields, mistakes: Vec::new(), failure: None, file: file.to_owned() }
    }

    fn from_local_entry(files: &dyn FileSource, file: &Path, marketplace: &Value, entry: &Value, source: &str) -> Self {
        let (top, plugin_root) = (file.ancestors().nth(2).unwrap_or(file), plugin_root(marketplace));
        let mut plugin = Self::new(file, &resolve_source(top, plugin_root, source), Some(source), entry.clone());
        // The skills of a plugin with a wrong source still belong to it.
        let meant = paths::normalize(&top.join(plugin_root.unwrap_or_default()).join(source));
        let exists = files.is_dir(&plugin.folder);
        if !exists && files.is_dir(&meant) {
            plugin.folder = meant;
        }
        let has_valid_start = source.starts_with("./") || source == "." || (is_bare(source) && plugin_root.is_some());
        let wrong_source = check::in_source(files, top, &plugin, has_valid_start, exists);
        plugin.mistakes = check::in_entry(files, &plugin, wrong_source);
        plugin
    }

    /// An entry of the marketplace in `file`, for the copy of its plugin that is installed in `folder`.
    pub fn from_installed_entry(files: &dyn FileSource, file: &Path, entry: &Value, folder: &Path) -> Self {
        let mut plugin = Self::new(file, folder, Some(entry["source"].as_str().unwrap_or_default()), entry.clone());
        plugin.mistakes = check::in_entry(files, &plugin, None);
        plugin.find_failure(&[]);
        plugin
    }

    fn find_failure(&mut self, of_manifest: &[Mistake]) {
        let of_file = of_manifest.iter().find(|mistake| mistake.is_about_whole_file());
        let mistake = of_file.or(self.mistakes.iter().find(|mistake| mistake.is_fatal()));
        self.failure = mistake.map(|mistake| ManifestFailure::new(&self.file, mistake));
    }

    pub fn name(&self) -> Option<&str> {
        self.fields["name"].as_str()
    }

    pub fn is_entry(&self) -> bool {
        self.source.is_some()
    }

    /// The paths under the component's key, as written.
    pub fn paths(&self, component: Component) -> impl Iterator<Item = &str> {
        strings(&self.fields[component.key()])
    }

    pub fn resolve(&self, written: &str) -> PathBuf {
        paths::normalize(&self.folder.join(written))
    }
}

/// The plugins that a marketplace lists.
pub fn entries(marketplace: &Value) -> impl Iterator<Item = &Value> {
    marketplace["plugins"].as_array().into_iter().flatten()
}

pub fn plugin_root(marketplace: &Value) -> Option<&str> {
    marketplace["metadata"]["pluginRoot"].as_str()
}

/// The folder that an entry's local `source` names, for the marketplace in the folder `top`.
pub fn resolve_source(top: &Path, plugin_root: Option<&str>, source: &str) -> PathBuf {
    paths::normalize(&top.join(plugin_root.filter(|_| is_bare(source)).unwrap_or_default()).join(source))
}

/// Only such a source is looked up under `pluginRoot`.
fn is_bare(source: &str) -> bool {
    !source.contains('/') && !source.starts_with('.')
}

/// Whether `folder` holds some host's manifests, as `.claude-plugin` and `.codex-plugin` do.
pub fn is_manifest_folder(folder: &Path) -> bool {
    paths::name_of(folder).starts_with('.') && paths::name_of(folder).ends_with("-plugin")
}

/// `null` if the file is missing or is not JSON.
pub fn read_json(files: &dyn FileSource, file: &Path) -> Value {
    files.read_source(file).ok().and_then(|source| serde_json::from_str(&source.text).ok()).unwrap_or_default()
}

/// The string that `value` is, or those in the list that it is.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn count_paths(json: &Value) -> usize {
    let listed = |json: &Value| Component::ALL.iter().map(|it| strings(&json[it.key()]).count()).sum::<usize>();
    listed(json) + entries(json).map(|entry| 1 + listed(entry)).sum::<usize>()
}
