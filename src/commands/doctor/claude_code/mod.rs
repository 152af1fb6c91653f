//! Claude Code's skills, commands and plugins, in the order of its listing. The first with a name wins.

mod commands;
mod plugin;
mod plugins;
mod settings;

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::installation::{Collected, hide_second_links, hide_shadowed};
use super::machine::Machine;
use super::reader::InstalledReader;
use super::skill::{Cause, InstallScope, InstallSource, InstalledSkill, Problem};
use crate::fs::{FileKind, Next};
use crate::hosts::claude_code::listing;
use crate::hosts::{Installed, Target};
use crate::paths;
use settings::ClaudeSettings;

const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

pub fn collect(machine: &Machine, includes_available: bool) -> Collected {
    let config = machine.config_folder("CLAUDE_CONFIG_DIR", ".claude");
    let managed = machine.system_folder("claude-code", MANAGED_FOLDER);
    let mut errors = Vec::new();
    let settings = ClaudeSettings::read(machine, &config, &managed, &mut errors);
    let max_len = settings.max_description_len();
    let entry = |skill: Installed| listing::entry_cut_at(skill, max_len);
    let reader = InstalledReader { machine, target: Target::ClaudeCode, entry: &entry };

    let folders = folders(machine, &config, &managed);
    let mut skills = own_skills(&reader, &folders);
    let from_plugins = plugins::skills(&reader, &config, &settings, includes_available, &mut errors);
    // A folder in `skills` may be a plugin, and then its skills are not misplaced.
    let plugin_files: HashSet<&Path> = from_plugins.iter().map(|skill| skill.file.as_path()).collect();
    skills.retain(|skill| skill.is_offered() || !plugin_files.contains(skill.file.as_path()));
    skills.extend(from_plugins);
    hide_second_links(machine, &mut skills);
    settings::apply(&settings, &mut skills);
    settings::apply_to_all(&settings, &mut skills);
    hide_shadowed(machine, &mut skills);
    drop_taken_aliases(&mut skills);

    add(&reader, &mut skills);
    let roots: Vec<PathBuf> = folders.iter().map(|(_, folder)| folder.join("skills")).collect();
    super::misplaced::add(&reader, &roots, &config.join("skills"), &mut skills);
    Collected { skills, limit: Some(settings::from_settings(&settings)), notes: Vec::new(), errors }
}

/// The folders that hold `skills` and `commands`. The search upwards ends at the repository's top, or below the home folder.
fn folders(machine: &Machine, config: &Path, managed: &Path) -> Vec<(InstallScope, PathBuf)> {
    let mut folders =
        vec![(InstallScope::Managed, managed.join(".claude")), (InstallScope::Personal, config.to_owned())];
    for folder in machine.start.ancestors().take_while(|folder| *folder != machine.home) {
        folders.push((InstallScope::Project, folder.join(".claude")));
        if Some(folder) == machine.repository() {
            break;
        }
    }
    folders
}

fn own_skills(reader: &InstalledReader, folders: &[(InstallScope, PathBuf)]) -> Vec<InstalledSkill> {
    let (mut skills, mut commands) = (Vec::new(), Vec::new());
    for (scope, folder) in folders {
        let mut found = reader.own_folder(&folder.join("skills"), *scope);
        // Claude Code keeps the skills of the user's account here, and loads them in its own way.
        let synced = folder.join("skills/synced");
        found.retain(|skill| {
            *scope != InstallScope::Personal || skill.path() == synced || !skill.file.starts_with(&synced)
        });
        found.sort_by_cached_key(|skill| listing::sort_key(skill.name()));
        skills.extend(found);
        let folder = folder.join("commands");
        let source = InstallSource { scope: *scope, origin: reader.machine.show(&folder) };
        commands.extend(commands::read(reader, &folder, &source, None));
    }
    commands.sort_by_cached_key(|command| listing::sort_key(command.name()));
    skills.extend(commands);
    skills
}

/// The listing gives a skill's `name` only if no other skill is called that.
fn drop_taken_aliases(skills: &mut [InstalledSkill]) {
    let is_loaded = |skill: &&InstalledSkill| {
        skill.is_offered()
            || skill
                .problems
                .iter()
                .all(|it| matches!(it.cause, Cause::ManualOnly | Cause::Disabled | Cause::Frontmatter))
    };
    let mut taken: HashSet<String> = skills.iter().filter(is_loaded).map(|skill| skill.name().to_owned()).collect();
    taken.extend(listing::BUDGET.bundled.iter().map(|(name, _)| (*name).to_owned()));
    for skill in skills.iter_mut().filter(|skill| skill.is_offered()) {
        skill.entry.alias.take_if(|alias| !taken.insert(alias.clone()));
    }
}

const MAX_DEPTH: usize = 4;
const MAX_ENTRIES: usize = 20_000;
const SKIPPED: [&str; 5] = ["build", "dist", "node_modules", "target", "vendor"];

pub fn add(reader: &InstalledReader, skills: &mut Vec<InstalledSkill>) {
    let machine = reader.machine;
    // Below a home folder there are other projects, not parts of this one.
    if machine.home.starts_with(&machine.start) {
        return;
    }
    let (mut folders, mut entry_count) = (Vec::new(), 0);
    machine.files.walk(&machine.start, &mut |entry| {
        entry_count += 1;
        let Ok(entry) = entry else { return Next::Continue };
        let name = paths::name_of(&entry.path);
        if name == ".claude" && entry.depth > 1 && entry.kind == FileKind::Folder {
            folders.push(entry.path.clone());
        }
        if entry_count > MAX_ENTRIES {
            Next::Stop
        } else if name.starts_with('.') || entry.depth > MAX_DEPTH || SKIPPED.contains(&name) {
            Next::Skip
        } else {
            Next::Continue
        }
    });
    folders.sort();
    for folder in folders {
        let parent = machine.show(folder.parent().unwrap_or(&folder));
        let reason = format!("it is listed only after the model uses a file in {parent}");
        let help = format!("start Claude Code in {parent}, or move the skill to .claude/skills");
        for mut skill in reader.own_folder(&folder.join("skills"), InstallScope::Project) {
            skill.hide(Problem::new(Cause::Subfolder, &reason, &help));
            skills.push(skill);
        }
    }
}
