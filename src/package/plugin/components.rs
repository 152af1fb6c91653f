//! The kinds of things that a plugin has, and where a Claude Code plugin or project keeps them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::OnceLock;

use super::claude::json_parts;
use super::manifest::Definition;
use super::manifest::read_json;
use crate::fs::{FileKind, FileSource, Next};
use crate::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Component {
    Skills,
    Commands,
    Agents,
    Hooks,
    McpServers,
    LspServers,
    Monitors,
    OutputStyles,
    Themes,
    Workflows,
}

impl Component {
    pub const ALL: [Self; 10] = [
        Self::Skills,
        Self::Commands,
        Self::Agents,
        Self::Hooks,
        Self::McpServers,
        Self::LspServers,
        Self::Monitors,
        Self::OutputStyles,
        Self::Themes,
        Self::Workflows,
    ];

    /// Its key in a manifest, and the path that a host reads without being told to.
    const fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Skills => ("skills", "skills"),
            Self::Commands => ("commands", "commands"),
            Self::Agents => ("agents", "agents"),
            Self::Hooks => ("hooks", "hooks/hooks.json"),
            Self::McpServers => ("mcpServers", ".mcp.json"),
            Self::LspServers => ("lspServers", ".lsp.json"),
            Self::Monitors => ("monitors", "monitors/monitors.json"),
            Self::OutputStyles => ("outputStyles", "output-styles"),
            Self::Themes => ("themes", "themes"),
            Self::Workflows => ("workflows", "workflows"),
        }
    }

    pub const fn key(self) -> &'static str {
        self.names().0
    }

    pub const fn default_path(self) -> &'static str {
        self.names().1
    }

    /// Whether its JSON names programs that the host starts by itself.
    pub fn starts_programs(self) -> bool {
        matches!(self, Self::Hooks | Self::McpServers | Self::LspServers | Self::Monitors)
    }

    /// Whether Claude Code refuses a plugin that has a plugin.json, and this key in an entry with `strict: false`.
    pub(super) fn conflicts(self) -> bool {
        !matches!(self, Self::McpServers | Self::LspServers | Self::Monitors | Self::Workflows)
    }

    /// Whether Claude Code is known to refuse a manifest in which its path does not start with `./`.
    pub(super) fn needs_dot(self) -> bool {
        !matches!(self, Self::Monitors | Self::Themes | Self::Workflows)
    }
}

/// The skills of one plugin or project share what is read here.
#[derive(Debug)]
pub struct Components {
    /// The plugin's root, or a project's `.claude` folder.
    pub root: PathBuf,
    definitions: Vec<Arc<Definition>>,
    /// Each is a skill, or a folder of skills.
    skill_paths: BTreeSet<PathBuf>,
    /// Each is a file, or a folder of files. Empty if the manifest defines its commands in another way.
    pub command_paths: BTreeSet<PathBuf>,
    agent_paths: BTreeSet<PathBuf>,
    /// Filled by the first rule that needs it, as is `agents`.
    pub skills: OnceLock<Skills>,
    pub agents: OnceLock<Agents>,
}

#[derive(Debug, Default)]
pub struct Skills {
    /// Every name that follows `PLUGIN:` in a call that finds a skill or a command.
    pub names: BTreeSet<String>,
    /// Those of the skills that only the user can start.
    pub manual_only: BTreeSet<String>,
}

#[derive(Debug, Default)]
pub struct Agents {
    /// In lower case, without the plugin's name.
    pub names: BTreeSet<String>,
    /// Each name under `skills` in an agent, with the file of the first agent that has it.
    pub preloads: BTreeMap<String, PathBuf>,
}

impl Components {
    pub fn new(root: &Path, all: &[Arc<Definition>]) -> Self {
        let definitions = all.iter();
        let paths = |component: Component| {
            if definitions.clone().all(|plugin| plugin.fields.get(component.key()).is_none()) {
                return BTreeSet::from([root.join(component.default_path())]);
            }
            let resolved =
                definitions.clone().flat_map(|plugin| plugin.paths(component).map(|path| plugin.resolve(path)));
            resolved.filter(|path| path.starts_with(root)).collect()
        };
        let mut skill_paths = paths(Component::Skills);
        skill_paths.insert(root.join("skills"));
        Self {
            root: root.to_owned(),
            definitions: all.to_vec(),
            skill_paths,
            command_paths: paths(Component::Commands),
            agent_paths: paths(Component::Agents),
            skills: OnceLock::new(),
            agents: OnceLock::new(),
        }
    }

    /// The folders that may hold one of the skills.
    pub fn skill_folders(&self, files: &dyn FileSource) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::from([self.root.clone()]);
        for path in &self.skill_paths {
            folders.insert(path.clone());
            folders.extend(files.list(path, usize::MAX).into_iter().flatten().map(|(name, _)| path.join(name)));
        }
        folders
    }

    /// The keys under `userConfig`.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        let channels = self.definitions.iter().filter_map(|it| it.fields["channels"].as_array()).flatten();
        let holders = self.definitions.iter().map(|it| &it.fields).chain(channels);
        holders.filter_map(|it| it["userConfig"].as_object()).flat_map(|it| it.keys()).map(String::as_str)
    }

    pub fn has_server(&self, files: &dyn FileSource, name: &str) -> bool {
        let in_files = json_parts(files, &self.root, &self.definitions, Component::McpServers).into_iter();
        let mut all = in_files
            .map(|part| read_json(files, &part.file))
            .chain(self.definitions.iter().map(|it| it.fields.clone()));
        all.any(|json| json["mcpServers"][name].is_object())
    }

    pub fn command_files(&self, files: &dyn FileSource) -> BTreeSet<(String, PathBuf)> {
        markdown_files(files, &self.command_paths)
    }

    pub fn agent_files(&self, files: &dyn FileSource) -> BTreeSet<(String, PathBuf)> {
        markdown_files(files, &self.agent_paths)
    }
}

/// The Markdown files at or below `listed`, each with the prefix that its subfolders give its name, such as `git:`.
/// Claude Code follows symlinks to folders.
pub fn markdown_files(project: &dyn FileSource, listed: &BTreeSet<PathBuf>) -> BTreeSet<(String, PathBuf)> {
    const MAX_LINKED_FOLDERS: usize = 100;
    let (mut files, mut linked) = (BTreeSet::new(), BTreeSet::new());
    let mut pending: Vec<(&PathBuf, PathBuf)> = listed.iter().map(|top| (top, top.clone())).collect();
    while let Some((top, folder)) = pending.pop() {
        if project.is_file(&folder) {
            files.insert((String::new(), folder));
            continue;
        }
        project.walk(&folder, &mut |entry| {
            let Ok(entry) = entry else { return Next::Continue };
            if entry.kind == FileKind::Symlink && project.is_dir(&entry.path) {
                // A link to a folder above it would take in the whole project, and one that leaves it the user's files.
                let bound = project.repository_root(top).or(top.parent()).and_then(|it| project.canonicalize(it).ok());
                let is_inside = |real: &PathBuf| bound.is_some_and(|it| real.starts_with(it)) && !top.starts_with(real);
                let real = project.canonicalize(&entry.path).ok().filter(is_inside);
                if linked.len() < MAX_LINKED_FOLDERS && real.is_some_and(|real| linked.insert(real)) {
                    pending.push((top, entry.path.clone()));
                }
            } else if entry.kind != FileKind::Folder && paths::has_extension(paths::name_of(&entry.path), &["md"]) {
                let relative = paths::relative(&entry.path, top);
                let prefix = relative.strip_suffix(paths::file_name(&relative)).unwrap_or_default();
                files.insert((prefix.replace('/', ":"), entry.path.clone()));
            }
            // A folder that is listed too gets its own walk.
            if listed.contains(&entry.path) { Next::Skip } else { Next::Continue }
        });
    }
    files
}
