//! Where the skills, commands and agents of a Claude Code plugin or project are. Its skills share what is read there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::manifest::Plugin;
use crate::fs::{FileKind, FileSource, Next};
use crate::paths;

#[derive(Debug)]
pub struct Components {
    /// The plugin's root, or a project's `.claude` folder.
    pub root: PathBuf,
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
    pub(super) fn new<'a>(root: &Path, definitions: impl Iterator<Item = &'a Plugin> + Clone) -> Self {
        let paths = |default: &str, listed: fn(&Plugin) -> Option<&Vec<String>>| {
            let mut lists = definitions.clone().filter_map(|plugin| Some((plugin, listed(plugin)?))).peekable();
            if lists.peek().is_none() {
                return BTreeSet::from([root.join(default)]);
            }
            let resolved = lists.flat_map(|(plugin, list)| list.iter().map(|path| plugin.resolve(path)));
            resolved.filter(|path| path.starts_with(root)).collect()
        };
        let mut skill_paths = paths("skills", |plugin| Some(&plugin.skills));
        skill_paths.insert(root.join("skills"));
        Self {
            root: root.to_owned(),
            skill_paths,
            command_paths: paths("commands", |plugin| plugin.commands.as_ref()),
            agent_paths: paths("agents", |plugin| plugin.agents.as_ref()),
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

    pub fn command_files(&self, files: &dyn FileSource) -> BTreeSet<(String, PathBuf)> {
        markdown_files(files, &self.command_paths)
    }

    pub fn agent_files(&self, files: &dyn FileSource) -> BTreeSet<(String, PathBuf)> {
        markdown_files(files, &self.agent_paths)
    }
}

/// The Markdown files at or below `listed`, each with the prefix that its subfolders give its name, such as `git:`.
fn markdown_files(project: &dyn FileSource, listed: &BTreeSet<PathBuf>) -> BTreeSet<(String, PathBuf)> {
    let mut files = BTreeSet::new();
    for top in listed {
        if project.is_file(top) {
            files.insert((String::new(), top.clone()));
            continue;
        }
        project.walk(top, &mut |entry| {
            let Ok(entry) = entry else { return Next::Continue };
            if entry.kind != FileKind::Folder && paths::has_extension(paths::name_of(&entry.path), &["md"]) {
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
