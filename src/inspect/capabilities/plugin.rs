//! What a plugin starts by itself: hooks, servers, and the load-time parts of its commands and agents.

use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde_json::Value;

use super::keys;
use super::scan::Scan;
use super::{BROKEN_FRONTMATTER, Capability, CapabilityKind};
use crate::frontmatter::Frontmatter;
use crate::frontmatter::yaml::{self, Node};
use crate::fs::FileSource;
use crate::hosts::claude_code::{names, tools};
use crate::package::plugin::{self, Component, is_manifest_folder};
use crate::paths;
use crate::text::source::{Encoding, Source};

/// What a file holds, or a key of a manifest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holds {
    Manifest,
    Component(Component),
}

const SETTINGS: [&str; 7] = [
    plugin::MARKETPLACE_PATH,
    ".agents/plugins/marketplace.json",
    ".cursor-plugin/marketplace.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/config.toml",
    ".gemini/settings.json",
];

const PROJECT_FILES: [(&str, Holds); 3] = [
    (".codex/hooks.json", Holds::Component(Component::Hooks)),
    (".cursor/hooks.json", Holds::Component(Component::Hooks)),
    (".cursor/mcp.json", Holds::Component(Component::McpServers)),
];

/// Examples have these names too, so they count only beside one of [`host_files`].
const OTHER_FILES: [(&str, Holds); 3] = [
    ("hooks.json", Holds::Component(Component::Hooks)),
    ("mcp.json", Holds::Component(Component::McpServers)),
    ("settings.json", Holds::Manifest),
];

/// The files that hosts read without being told to. A longer path comes before one that it ends with.
fn host_files() -> impl Iterator<Item = (&'static str, Holds)> {
    let components = Component::ALL.into_iter().filter(|component| component.starts_programs());
    let manifests = SETTINGS.into_iter().chain(plugin::PLUGIN_PATHS).map(|name| (name, Holds::Manifest));
    manifests.chain(PROJECT_FILES).chain(components.map(|it| (it.default_path(), Holds::Component(it))))
}

const PROMPTS: Holds = Holds::Component(Component::Commands);
const PROMPT_FOLDERS: [&str; 4] = ["commands", "agents", ".claude/commands", ".claude/agents"];

/// The plugin's folder, if `file` is one that only a plugin or a project's settings have.
pub fn plugin_folder_of(file: &Path) -> Option<&Path> {
    if file.ends_with(plugin::PLUGIN) && file.parent().is_some_and(is_manifest_folder) {
        return file.ancestors().nth(2);
    }
    let (name, _) = host_files().find(|(name, _)| file.ends_with(name))?;
    file.ancestors().nth(name.split('/').count())
}

pub struct PluginReader<'a> {
    files: &'a dyn FileSource,
    /// Nothing outside this real path is read.
    top: PathBuf,
    seen: HashSet<(PathBuf, Holds)>,
    /// The manifests, settings and files of hooks and servers. `found` has all that matters in them.
    pub parsed: Vec<PathBuf>,
    pub found: Vec<Capability>,
    /// The files whose hooks and servers are unknown, with the cause.
    pub unread: Vec<(PathBuf, String)>,
}

impl<'a> PluginReader<'a> {
    /// Reads the plugin in `folder`, and follows its paths and symlinks as long as they stay below `top`.
    pub fn read(files: &'a dyn FileSource, folder: &Path, top: &Path) -> Self {
        let top = files.canonicalize(top).unwrap_or_else(|_| top.to_owned());
        let mut reader =
            Self { files, top, seen: HashSet::default(), parsed: Vec::new(), found: Vec::new(), unread: Vec::new() };
        let entries = files.list(folder, usize::MAX).unwrap_or_default().into_iter().map(|(name, _)| folder.join(name));
        let mut manifest_folders: Vec<PathBuf> = entries.filter(|entry| is_manifest_folder(entry)).collect();
        manifest_folders.sort();
        for manifest_folder in &manifest_folders {
            reader.read_path(folder, &manifest_folder.join(plugin::PLUGIN), Holds::Manifest);
        }
        let is_plugin = !manifest_folders.is_empty() || host_files().any(|(name, _)| files.exists(&folder.join(name)));
        let known = host_files().chain(OTHER_FILES).filter(|_| is_plugin);
        for (name, part) in known.chain(PROMPT_FOLDERS.map(|name| (name, PROMPTS))) {
            reader.read_path(folder, &folder.join(name), part);
        }
        reader
    }

    fn read_path(&mut self, folder: &Path, path: &Path, part: Holds) {
        let Ok(real) = self.files.canonicalize(path) else { return };
        if !real.starts_with(&self.top) {
            self.unread.push((path.to_owned(), "outside the audited folder".into()));
            return;
        }
        if !self.seen.insert((real, part)) {
            return;
        }
        if part == PROMPTS && self.files.is_dir(path) {
            for prompt in markdown_below(self.files, path) {
                self.read_path(folder, &prompt, part);
            }
        } else if let Err(error) = self.read_file(folder, path, part) {
            self.unread.push((path.to_owned(), error.to_string()));
        }
    }

    fn read_file(&mut self, folder: &Path, file: &Path, part: Holds) -> io::Result<()> {
        let Source { text, encoding, .. } = self.files.read_source(file)?;
        if encoding == Encoding::Binary {
            return Err(io::Error::other("not text, so its tools, hooks and commands are unknown"));
        }
        if part == PROMPTS {
            let mut scan = Scan::new(file.to_owned(), &text);
            let frontmatter = Frontmatter::parse(&text);
            if frontmatter.may_hide_fields() {
                self.unread.push((file.to_owned(), BROKEN_FRONTMATTER.into()));
            }
            scan.add_declared(&frontmatter);
            self.found.extend(scan.found);
            return Ok(());
        }
        // JSON is read as YAML, because that parser gives positions. The rare JSON that it refuses is rewritten first.
        let is_toml = paths::has_extension(paths::name_of(file), &["toml"]);
        let has_lines = !is_toml && yaml::parse(&text, 0..text.len()).is_ok();
        let text = match (has_lines, is_toml) {
            (true, _) => text,
            (_, true) => {
                toml::from_str::<Value>(&text).map_err(|it| io::Error::other(it.message().to_owned()))?.to_string()
            }
            _ => serde_json::from_str::<Value>(&text)?.to_string(),
        };
        self.parsed.push(file.to_owned());
        let root = yaml::parse(&text, 0..text.len()).map_err(|error| io::Error::other(error.message))?;
        let mut scan = Scan::new(file.to_owned(), &text);
        if let Some(root) = &root {
            self.add(&mut scan, folder, root, part);
        }
        self.found.extend(scan.found.into_iter().map(|it| Capability { line: it.line.filter(|_| has_lines), ..it }));
        Ok(())
    }

    /// `node` is the part itself, a path to it, or a list of those.
    fn add(&mut self, scan: &mut Scan, folder: &Path, node: &Node, part: Holds) {
        for node in node.one_or_many() {
            match (node.text(), part) {
                (Some(_), Holds::Manifest) | (None, PROMPTS) => {}
                (Some(path), _) => {
                    let path = names::after_plugin_root(path).map_or(path, |rest| rest.trim_start_matches('/'));
                    self.read_path(folder, &paths::normalize(&folder.join(path)), part);
                }
                (None, Holds::Manifest) => self.add_manifest(scan, folder, node, None),
                (None, Holds::Component(Component::Hooks)) => {
                    scan.add_hooks(node.get("hooks").unwrap_or(node));
                    node.get("hooks").into_iter().for_each(|_| keys::add_of_hooks_file(scan, node));
                }
                (None, Holds::Component(component)) => add_servers(scan, node, component),
            }
        }
    }

    /// `listed_as` is the plugin's name, if `manifest` is an entry of a marketplace.
    fn add_manifest(&mut self, scan: &mut Scan, folder: &Path, manifest: &Node, listed_as: Option<&str>) {
        let prefix = listed_as.map(|name| format!("plugin {name}, ")).unwrap_or_default();
        for entry in manifest.entries() {
            let (key, value) = (entry.name(), &entry.value);
            match (Component::ALL.into_iter().find(|component| component.key() == key), key, listed_as) {
                (Some(Component::Commands | Component::Agents), ..) if value.entries().is_empty() => {
                    self.add(scan, folder, value, PROMPTS)
                }
                (Some(component), ..) if component.starts_programs() => {
                    self.add(scan, folder, value, Holds::Component(component))
                }
                (_, "source", Some(name)) if value.text().is_none() => keys::add_source(scan, name, value),
                (_, "source" | "policy", Some(_)) => {}
                (_, "plugins", None) if value.entries().is_empty() => {
                    let plugin_root = manifest.get("metadata").and_then(|it| it.get("pluginRoot")).and_then(Node::text);
                    for listed in value.items() {
                        let [name, source] =
                            ["name", "source"].map(|key| listed.get(key).and_then(Node::text).unwrap_or_default());
                        self.add_manifest(
                            scan,
                            &plugin::resolve_source(folder, plugin_root, source),
                            listed,
                            Some(name),
                        );
                    }
                }
                _ => keys::add_of_manifest(scan, &prefix, key, value),
            }
        }
    }
}

fn add_servers(scan: &mut Scan, node: &Node, component: Component) {
    let noun = match component {
        Component::McpServers => "MCP server",
        Component::LspServers => "language server",
        _ => "monitor",
    };
    let servers = node.get("mcpServers").or_else(|| node.get("servers")).unwrap_or(node);
    let named = servers.entries().iter().map(|entry| (entry.name(), &entry.value));
    // A monitor holds its own name.
    let itself = node.get("name").and_then(Node::text).map(|name| (name, node));
    for (name, server) in named.chain(itself) {
        for action in ["command", "url", "httpUrl", "headersHelper"].iter().filter_map(|key| server.get(key)) {
            let command = tools::with_arguments(action, server);
            if action.text() != Some("") {
                scan.add_action(
                    CapabilityKind::Hook,
                    &format!("{noun} {name}: {command}"),
                    &command,
                    action.span.start,
                );
            }
        }
        keys::add_of_server(scan, &format!("{noun} {name}"), server);
    }
}

/// The commands and agents in the default folders of a plugin or a project.
pub fn prompt_files(files: &dyn FileSource, folder: &Path) -> Vec<PathBuf> {
    PROMPT_FOLDERS.iter().flat_map(|name| markdown_below(files, &folder.join(name))).collect()
}

fn markdown_below(files: &dyn FileSource, folder: &Path) -> Vec<PathBuf> {
    plugin::markdown_files(files, &[folder.to_owned()].into()).into_iter().map(|(_, file)| file).collect()
}
