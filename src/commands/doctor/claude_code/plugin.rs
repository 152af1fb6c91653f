//! The skills and commands of one Claude Code plugin.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::commands;
use crate::commands::doctor::machine::Machine;
use crate::commands::doctor::reader::InstalledReader;
use crate::commands::doctor::scan;
use crate::commands::doctor::skill::{Cause, InstallScope, InstallSource, InstalledSkill, Problem};
use crate::hosts::Installed;
use crate::package::SKILL_FILE;
use crate::package::plugin::{ClaudePlugin, Definition};
use crate::paths;

pub struct InstalledPlugin {
    root: PathBuf,
    /// The prefix of its skills' names.
    name: String,
    source: InstallSource,
    /// Each is a skill, or a folder of skills.
    skill_paths: Vec<PathBuf>,
    command_paths: Vec<PathBuf>,
    /// Why none of it loads.
    problem: Option<Problem>,
}

impl InstalledPlugin {
    /// `entry` is the plugin's entry in its marketplace.
    pub fn read(
        machine: &Machine,
        id: &str,
        root: PathBuf,
        entry: Option<Definition>,
        problem: Option<Problem>,
    ) -> Self {
        let plugin = ClaudePlugin::installed(machine.files, &root, entry);
        Self {
            name: plugin.name().unwrap_or(id.rsplit_once('@').map_or(id, |(name, _)| name)).to_owned(),
            source: InstallSource { scope: InstallScope::Plugin, origin: id.to_owned() },
            skill_paths: plugin.skill_paths(machine.files),
            command_paths: plugin.components.command_paths.iter().cloned().collect(),
            problem: problem.or_else(|| plugin.failure().map(|failure| Problem::from_manifest(machine, id, failure))),
            root,
        }
    }

    /// For a plugin whose own SKILL.md is already loaded as an ordinary skill.
    pub fn without_own_skill(mut self) -> Self {
        self.skill_paths.retain(|path| *path != self.root);
        self
    }

    pub fn commands(&self, reader: &InstalledReader) -> Vec<InstalledSkill> {
        let read = |path: &PathBuf| commands::read(reader, path, &self.source, Some(&self.name));
        self.finish(self.command_paths.iter().flat_map(read).collect())
    }

    pub fn skills(&self, reader: &InstalledReader) -> Vec<InstalledSkill> {
        let mut skills = Vec::new();
        for path in &self.skill_paths {
            if reader.machine.files.is_file(&path.join(SKILL_FILE)) {
                skills.push(self.listed_skill(reader, path));
            } else {
                skills.extend(reader.folder(path, &self.source, Some(&self.name)));
            }
        }
        // Another path in the manifest may list a skill that is too deep in `skills`.
        skills.sort_by_key(|skill| skill.has_problem(Cause::WrongFolder));
        skills.extend(self.outside_skills_folder(reader, &skills));
        self.hide_links_out_of_cache(reader.machine, &mut skills);
        self.finish(skills)
    }

    fn hide_links_out_of_cache(&self, machine: &Machine, skills: &mut [InstalledSkill]) {
        if !self.root.ancestors().any(|folder| folder.ends_with("plugins/cache")) {
            return;
        }
        let root = machine.real_path(&self.root);
        for skill in skills.iter_mut().filter(|skill| skill.is_offered()) {
            if !machine.real_path(&skill.file).starts_with(&root) {
                let reason = "it is a symlink that leads out of its installed plugin";
                skill.hide(Problem::new(Cause::WrongFolder, reason, "put a copy of the skill in the plugin"));
            }
        }
    }

    /// A skill that the manifest names by its own folder is called by its `name`.
    fn listed_skill(&self, reader: &InstalledReader, folder: &Path) -> InstalledSkill {
        let entry = |skill: Installed| {
            let name = skill.name().to_owned();
            let own = name.strip_prefix(&format!("{}:", self.name)).unwrap_or(&name);
            let file = crate::hosts::SkillFile { folder: own, ..skill.file };
            (reader.entry)(Installed { file, read: &|_| None, loaded: skill.loaded })
        };
        let reader = InstalledReader { entry: &entry, ..*reader };
        reader.file(&folder.join(SKILL_FILE), paths::name_of(folder), &self.source, Some(&self.name))
    }

    /// A plugin that loads no skill may have them in a folder that Claude Code does not read.
    fn outside_skills_folder(&self, reader: &InstalledReader, found: &[InstalledSkill]) -> Vec<InstalledSkill> {
        if !found.is_empty() || self.problem.is_some() || reader.machine.files.exists(&self.root.join(SKILL_FILE)) {
            return Vec::new();
        }
        let reason = format!("it is not in the `skills` folder of the plugin {}", self.source.origin);
        let problem =
            Problem::new(Cause::WrongFolder, reason, "move it there, or list it under `skills` in plugin.json");
        let mut skills = Vec::new();
        for candidate in scan::candidates(reader.machine, &self.root) {
            let is_command = self.command_paths.iter().any(|path| candidate.file.starts_with(path));
            if paths::name_of(&candidate.file) == SKILL_FILE && !is_command {
                let mut skill = reader.file(&candidate.file, &candidate.name, &self.source, Some(&self.name));
                skill.hide(problem.clone());
                skills.push(skill);
            }
        }
        skills
    }

    fn finish(&self, mut skills: Vec<InstalledSkill>) -> Vec<InstalledSkill> {
        let mut seen = HashSet::default();
        skills.retain(|skill| seen.insert(skill.file.clone()));
        if let Some(problem) = &self.problem {
            skills.iter_mut().for_each(|skill| skill.hide(problem.clone()));
        }
        skills
    }
}
