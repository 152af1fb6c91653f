//! Changes to what a plugin or a project starts by itself, and plugin versions that did not follow a change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::base::DiffInput;
use super::run::{Side, Sides};
use super::skill::SkillChange;
use super::{CapabilityChanges, Change};
use crate::inspect::capabilities::{self, Capability, CapabilityKind, plugin_folder_of};
use crate::package::discover::Locations;
use crate::package::plugin::{Component, MARKETPLACE_PATH, PLUGIN_PATHS};
use crate::paths;

/// A folder with one of these may start things, although it has no manifest.
const OTHER_SIGNS: [&str; 4] =
    [MARKETPLACE_PATH, ".claude", Component::McpServers.default_path(), Component::Hooks.default_path()];

pub struct PluginChange {
    /// `None` for a project, or a plugin with no manifest.
    pub name: Option<String>,
    pub folder: PathBuf,
    pub change: Change,
    pub capabilities: CapabilityChanges,
    /// The changed files that its hooks and servers may run, named from `folder`.
    pub files: Vec<(String, Change)>,
    /// The declared version, if the content changed and it did not.
    pub unchanged_version: Option<String>,
}

/// A plugin before or after the change.
struct PluginSide {
    folder: PathBuf,
    name: Option<String>,
    version: Option<String>,
}

impl PluginSide {
    fn read(side: &Side, locations: &mut Locations, folder: &Path) -> Option<Self> {
        let has_sign = PLUGIN_PATHS.iter().chain(&OTHER_SIGNS).any(|name| side.tree.exists(&folder.join(name)));
        (has_sign || locations.is_plugin(folder)).then(|| {
            let [name, version] = locations.name_and_version(folder);
            Self { folder: folder.to_owned(), name, version }
        })
    }
}

pub fn changes(input: &DiffInput, sides: &Sides, skills: &[SkillChange]) -> Vec<PluginChange> {
    let folders = candidates(input, sides, skills);
    let [mut old, mut new] = [&sides.old, &sides.new].map(|side| Locations::new(&*side.tree));
    let read = |folder: &&Path| {
        [PluginSide::read(&sides.old, &mut old, folder), PluginSide::read(&sides.new, &mut new, folder)]
    };
    let mut pairs: Vec<[Option<PluginSide>; 2]> = folders.iter().map(read).collect();
    let named_files: BTreeSet<&Path> = input.difference.paths().filter_map(plugin_folder_of).collect();
    for (folder, pair) in folders.iter().zip(&mut pairs) {
        if matches!(pair, [None, None]) && named_files.contains(folder) && sides.new.tree.exists(folder) {
            *pair = [(); 2].map(|()| Some(PluginSide { folder: folder.to_path_buf(), name: None, version: None }));
        }
    }
    pair_moved(&mut pairs);
    pairs.iter().filter_map(|pair| change(input, sides, skills, pair)).collect()
}

/// The folders above a changed file, within the path, and the plugins of the changed skills.
fn candidates<'a>(input: &'a DiffInput, sides: &Sides, skills: &'a [SkillChange]) -> BTreeSet<&'a Path> {
    let above_changes = input.difference.paths().flat_map(|file| file.ancestors().skip(1));
    let mut folders: BTreeSet<&Path> = above_changes.filter(|folder| folder.starts_with(&input.path)).collect();
    let unshipped = [&sides.old, &sides.new].into_iter().flat_map(|side| &side.found.unshipped);
    let unshipped: Vec<&PathBuf> = unshipped.map(|(path, _)| path).collect();
    let has_skills = |folder: &Path| sides.new.found.roots.iter().any(|root| root.path().starts_with(folder));
    folders.retain(|folder| {
        let is_fixture =
            *folder != input.path && unshipped.iter().any(|it| it.starts_with(folder)) && !has_skills(folder);
        !is_fixture && !folder.strip_prefix(&input.path).is_ok_and(|it| it.iter().any(|name| name == "node_modules"))
    });
    // The plugin.json in a folder such as `.claude-plugin` belongs to the plugin above it.
    folders.retain(|folder| *folder == input.path || plugin_folder_of(&folder.join("plugin.json")) == Some(folder));
    // Only what was excluded before the change stays out.
    let mut configs: Vec<_> = sides.old.found.roots.iter().map(|root| &root.config).collect();
    configs.dedup_by(|a, b| a.folder == b.folder);
    folders
        .retain(|folder| *folder == input.path || !configs.iter().any(|config| config.exclude.matches(folder, true)));
    folders.extend(skills.iter().filter_map(|skill| skill.plugin.as_deref()));
    folders
}

/// A plugin that is gone from one folder, and new in another with the same name, has moved.
fn pair_moved(pairs: &mut [[Option<PluginSide>; 2]]) {
    for index in 0..pairs.len() {
        let [None, Some(PluginSide { name: name @ Some(_), .. })] = &pairs[index] else { continue };
        let origin = pairs.iter().position(|pair| matches!(pair, [Some(old), None] if old.name == *name));
        if let Some(origin) = origin {
            pairs[index][0] = pairs[origin][0].take();
        }
    }
}

fn change(
    input: &DiffInput,
    sides: &Sides,
    skills: &[SkillChange],
    [old, new]: &[Option<PluginSide>; 2],
) -> Option<PluginChange> {
    let plugin = new.as_ref().or(old.as_ref())?;
    let folder = &plugin.folder;
    let declared = |side: &Side, plugin: &Option<PluginSide>| {
        plugin.as_ref().map(|plugin| capabilities::of_plugin(&*side.tree, &plugin.folder)).unwrap_or_default()
    };
    let mut found = [declared(&sides.old, old), declared(&sides.new, new)];
    let folders = [old, new].map(|plugin| plugin.as_ref().map_or(folder, |plugin| &plugin.folder).as_path());
    let files = changed(input, sides, skills, folders, &found);
    for ((found, side), folder) in found.iter_mut().zip([&sides.old, &sides.new]).zip(folders) {
        found.extend(files.iter().flat_map(|(path, _)| capabilities::of_file(&*side.tree, folder, path)));
    }
    let capabilities = CapabilityChanges::new(&found[0], &found[1]);
    let has_new_content = !capabilities.is_empty()
        || !files.is_empty()
        || ["commands", "agents", "hooks"].iter().any(|name| input.difference.touches(&folder.join(name)))
        || skills.iter().any(|skill| skill.has_new_content() && skill.plugin.as_ref() == Some(folder));
    let versions = [old, new].map(|plugin| plugin.as_ref().and_then(|plugin| plugin.version.clone()));
    // A copy of a part of the plugin does not say which version it came from.
    let knows_old_version = !input.is_copy || folder.starts_with(&input.path);
    let is_unchanged = has_new_content && knows_old_version && versions[0] == versions[1];
    let unchanged_version = if is_unchanged { plugin.version.clone() } else { None };
    if capabilities.is_empty() && files.is_empty() && unchanged_version.is_none() {
        return None;
    }
    let change = if plugin.name.is_some() { Change::new([old.is_some(), new.is_some()]) } else { Change::Changed };
    Some(PluginChange {
        name: plugin.name.clone(),
        folder: folder.clone(),
        change,
        capabilities,
        files,
        unchanged_version,
    })
}

/// The changed files in `folder` that a hook or a server of `declared` names, or whose `hooks` folder it names. A
/// skill's files are left out, because the skill has its own section.
pub fn changed(
    input: &DiffInput,
    sides: &Sides,
    skills: &[SkillChange],
    [old_folder, folder]: [&Path; 2],
    declared: &[Vec<Capability>; 2],
) -> Vec<(String, Change)> {
    let hooks: Vec<&Capability> = declared.iter().flatten().filter(|it| it.kind == CapabilityKind::Hook).collect();
    let commands: Vec<String> = hooks.iter().map(|hook| hook.value.replace('\\', "/")).collect();
    let is_in_skill = |file: &Path| {
        let has_it = |skill: &SkillChange| skill.files.iter().any(|(path, _)| skill.path.join(path) == file);
        skills.iter().filter(|skill| file.starts_with(&skill.path)).any(has_it)
    };
    let change = |file: &Path| {
        let path = paths::relative(file, folder);
        let is_run = commands.iter().any(|command| may_run(command, &path))
            && !hooks.iter().any(|hook| hook.file == file)
            && !is_in_skill(file);
        let places = is_run.then(|| [(&sides.old, old_folder.join(&path)), (&sides.new, file.to_owned())])?;
        let exists = places.each_ref().map(|(side, file)| side.tree.is_file(file));
        let has_only_moved = old_folder != folder && {
            let [old, new] = places.map(|(side, file)| side.tree.read_source(&file).ok());
            old.zip(new).is_some_and(|(old, new)| !new.text.is_empty() && old.text.lines().eq(new.text.lines()))
        };
        (exists.contains(&true) && !has_only_moved).then(|| (path, Change::new(exists)))
    };
    input.difference.paths().filter(|file| file.starts_with(folder)).filter_map(change).collect()
}

/// A hook's script often starts others beside it, so one file of a `hooks` folder stands for all.
fn may_run(command: &str, path: &str) -> bool {
    let hooks_folder = format!("/{path}").find("/hooks/").map(|at| &path[..at + "hooks/".len()]);
    let name = hooks_folder.unwrap_or(path);
    command.match_indices(name).any(|(at, _)| {
        let is_whole = hooks_folder.is_some() || !command[at + name.len()..].starts_with(is_in_name);
        is_whole && is_at_top(&command[..at])
    })
}

/// Whether a path that follows `before` starts in the plugin's folder: it stands alone, or after `./` or a variable.
fn is_at_top(before: &str) -> bool {
    let Some(parent) = before.strip_suffix('/') else { return !before.ends_with(is_in_name) };
    let rest = parent.trim_end_matches(is_in_name);
    matches!(&parent[rest.len()..], "" | ".") || rest.ends_with('$')
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_' | '.')
}

#[cfg(test)]
mod tests {
    use super::may_run;

    #[test]
    fn a_command_names_a_file_from_the_top_of_the_plugin() {
        for command in ["bin/a.sh", "sh ./bin/a.sh -v", "\"${ROOT}/bin/a.sh\"", "$ROOT/bin/a.sh", "\"$ROOT\"/bin/a.sh"]
        {
            assert!(may_run(command, "bin/a.sh"), "{command}");
        }
        for command in ["sbin/a.sh", "bin/a.sh.old", "${ROOT}/other/bin/a.sh", "../bin/a.sh", "bin/b.sh"] {
            assert!(!may_run(command, "bin/a.sh"), "{command}");
        }
        assert!(may_run("$ROOT/.claude/hooks/a.sh", ".claude/hooks/lib/b.sh"));
        assert!(!may_run("$ROOT/.claude/hooks/a.sh", "hooks/useForm.ts"));
    }
}
