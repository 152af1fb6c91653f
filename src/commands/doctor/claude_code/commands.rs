//! Files in a `commands` folder, which Claude Code lists as skills.

use std::path::Path;

use crate::commands::doctor::reader::InstalledReader;
use crate::commands::doctor::skill::{Cause, InstallSource, InstalledSkill};
use crate::hosts::{Installed, ListingEntry};
use crate::package::SKILL_FILE;
use crate::paths;

const MAX_DEPTH: usize = 8;
const MAX_FOLDERS: usize = 2_000;

/// The commands at or below `path`. A subfolder gives a prefix, as in `git:commit`.
pub fn read(
    reader: &InstalledReader,
    path: &Path,
    source: &InstallSource,
    plugin: Option<&str>,
) -> Vec<InstalledSkill> {
    let machine = reader.machine;
    if machine.files.is_file(path) {
        return vec![command(reader, path, paths::name_of(&path.with_extension("")), source, plugin)];
    }
    let (mut commands, mut pending, mut visited) = (Vec::new(), vec![path.to_owned()], Vec::new());
    while let Some(folder) = pending.pop() {
        let name = |file: &Path| paths::relative(file, path).replace('/', ":");
        let real_path = machine.real_path(&folder);
        if visited.contains(&real_path) || visited.len() > MAX_FOLDERS || name(&folder).matches(':').count() > MAX_DEPTH
        {
            continue;
        }
        visited.push(real_path);
        let (folders, mut files): (Vec<_>, Vec<_>) =
            machine.children(&folder).into_iter().partition(|child| machine.files.is_dir(child));
        pending.extend(folders);
        files.retain(|file| paths::extension(paths::name_of(file)) == "md");
        // A SKILL.md makes its folder one command, and the files beside it none.
        match files.iter().find(|file| folder != path && paths::name_of(file).eq_ignore_ascii_case(SKILL_FILE)) {
            Some(file) => commands.push(command(reader, file, &name(&folder), source, plugin)),
            None => commands.extend(
                files.iter().map(|file| command(reader, file, &name(&file.with_extension("")), source, plugin)),
            ),
        }
    }
    commands.sort_by(|a, b| a.file.cmp(&b.file));
    commands
}

/// A command has no `paths`. Only in a plugin does it have a `name`, which follows the prefix of its subfolder.
fn command(
    reader: &InstalledReader,
    file: &Path,
    name: &str,
    source: &InstallSource,
    plugin: Option<&str>,
) -> InstalledSkill {
    let id = plugin.map_or_else(|| name.to_owned(), |plugin| format!("{plugin}:{name}"));
    let entry = |mut command: Installed| {
        let prefix = name.rfind(':').map_or("", |at| &name[..=at]);
        command.loaded.name = plugin.and(command.loaded.name).map(|own| format!("{prefix}{own}"));
        command.loaded.has_paths = false;
        if command.loaded.is_description_from_body && command.file.body().trim().is_empty() {
            command.loaded.description = Some("Custom command".to_owned());
        }
        ListingEntry { id: Some(id.clone()), ..(reader.entry)(command) }
    };
    let mut command = InstalledReader { entry: &entry, ..*reader }.file(file, name, source, plugin);
    // A command needs no frontmatter.
    if command.is_offered() && command.has_problem(Cause::Frontmatter) {
        let has_frontmatter = reader.machine.files.read_source(file).is_ok_and(|file| file.text.starts_with("---"));
        command.problems.retain(|_| has_frontmatter);
    }
    for problem in command.problems.iter_mut().filter(|problem| problem.cause == Cause::Frontmatter) {
        problem.help = "give it frontmatter with a `description` in quotes".to_owned();
    }
    command
}
