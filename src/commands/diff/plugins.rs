//! Changes outside the skills: to a plugin's own files, to a project's agent settings, and to files that skills share.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::base::DiffInput;
use super::run::{Side, Sides};
use super::skill::SkillChange;
use super::{CapabilityChanges, Change};
use crate::config::Config;
use crate::inspect::capabilities::{self, Capability, plugin_folder_of};
use crate::package::SKILL_FILE;
use crate::package::discover::Locations;
use crate::package::plugin::{Component, MARKETPLACE_PATH, PLUGIN_PATHS};
use crate::package::skill::File;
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
    /// Named from `folder`.
    pub files: Vec<(String, Change)>,
    /// The declared version, if the content changed and it did not.
    pub unchanged_version: Option<String>,
}

/// A plugin before or after the change.
struct PluginSide {
    folder: PathBuf,
    name: Option<String>,
    version: Option<String>,
    /// Whether a host installs the whole folder. Otherwise it is a project, or only a marketplace.
    is_package: bool,
}

impl PluginSide {
    fn project(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), name: None, version: None, is_package: false }
    }

    fn read(side: &Side, locations: &mut Locations, folder: &Path) -> Option<Self> {
        let has_sign = PLUGIN_PATHS.iter().chain(&OTHER_SIGNS).any(|name| side.tree.exists(&folder.join(name)));
        (has_sign || locations.is_plugin(folder)).then(|| {
            let [name, version] = locations.name_and_version(folder);
            let has_hooks = side.tree.exists(&folder.join(Component::Hooks.default_path()));
            let is_package = name.is_some() || has_hooks || locations.is_plugin(folder);
            Self { folder: folder.to_owned(), name, version, is_package }
        })
    }
}

/// `named` are the changed files that a skill, a command or an agent refers to.
pub fn changes(
    input: &DiffInput,
    sides: &Sides,
    skills: &[SkillChange],
    named: &BTreeSet<PathBuf>,
) -> Vec<PluginChange> {
    let folders = candidates(input, sides, skills);
    let [mut old, mut new] = [&sides.old, &sides.new].map(|side| Locations::new(&*side.tree));
    let read = |folder: &&Path| {
        [PluginSide::read(&sides.old, &mut old, folder), PluginSide::read(&sides.new, &mut new, folder)]
    };
    let mut pairs: Vec<[Option<PluginSide>; 2]> = folders.iter().map(read).collect();
    let named_files: BTreeSet<&Path> = input.difference.paths().filter_map(plugin_folder_of).collect();
    for (folder, pair) in folders.iter().zip(&mut pairs) {
        let is_project = *folder == input.path || (named_files.contains(folder) && sides.new.tree.exists(folder));
        if matches!(pair, [None, None]) && is_project {
            *pair = [(); 2].map(|()| Some(PluginSide::project(folder)));
        }
    }
    pair_moved(&mut pairs);
    let mut rest = Unclaimed::new(input, sides, skills, named);
    // A file belongs to the nearest plugin or project that takes it.
    pairs.sort_by_key(|[old, new]| Reverse(new.as_ref().or(old.as_ref()).map(|it| it.folder.clone())));
    let mut changes: Vec<_> = pairs.iter().filter_map(|pair| change(input, sides, skills, pair, &mut rest)).collect();
    changes.reverse();
    changes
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
    let configs = old_configs(input, sides);
    folders
        .retain(|folder| *folder == input.path || !configs.iter().any(|config| config.exclude.matches(folder, true)));
    folders.extend(skills.iter().filter_map(|skill| skill.plugin.as_deref()));
    folders.insert(&input.path);
    folders
}

/// The configs whose exclusions hold: those from before the change. The author of a download wrote both sides' configs.
fn old_configs<'a>(input: &DiffInput, sides: &'a Sides) -> Vec<&'a Config> {
    let mut configs: Vec<&Config> = sides.old.found.roots.iter().map(|root| &*root.config).collect();
    configs.dedup_by(|a, b| a.folder == b.folder);
    configs.retain(|config| !input.is_copy || sides.new.tree.repository_root(&config.folder).is_some());
    configs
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
    rest: &mut Unclaimed,
) -> Option<PluginChange> {
    let plugin = new.as_ref().or(old.as_ref())?;
    let folder = &plugin.folder;
    let declared = |side: &Side, plugin: &Option<PluginSide>| {
        plugin.as_ref().map(|plugin| capabilities::of_plugin(&*side.tree, &plugin.folder)).unwrap_or_default()
    };
    let [(before, parsed_before), (after, parsed_after)] = [declared(&sides.old, old), declared(&sides.new, new)];
    let (mut found, parsed) = ([before, after], [parsed_before, parsed_after]);
    let folders = [old, new].map(|plugin| plugin.as_ref().map_or(folder, |plugin| &plugin.folder).as_path());
    let is_package = [old, new].into_iter().flatten().any(|plugin| plugin.is_package);
    let mut files = rest.claim(folders, is_package, &found);
    // What starts by itself comes first, because a long list is cut.
    files
        .sort_by_cached_key(|file| (!found[1].iter().any(|it| capabilities::is_run_by(it, &file.path)), !file.can_act));
    for (index, side) in [&sides.old, &sides.new].into_iter().enumerate() {
        let is_plain = |file: &&ChangedFile| file.can_act && !parsed[index].contains(&folders[index].join(&file.path));
        let of_file = |file: &ChangedFile| capabilities::of_file(&*side.tree, folders[index], &file.path);
        found[index].extend(files.iter().filter(is_plain).flat_map(of_file));
    }
    let [before, after] = found.map(capabilities::in_order);
    let capabilities = CapabilityChanges::new(&before, &after);
    // A manifest's description, and a marketplace's other entries, are not what a user would miss.
    let is_own = |it: &Capability| !it.file.ends_with("marketplace.json");
    let is_content = |file: &ChangedFile| {
        file.can_act && !["plugin.json", "marketplace.json"].contains(&paths::file_name(&file.path))
    };
    let has_new_content = capabilities.added.iter().chain(&capabilities.removed).any(is_own)
        || files.iter().any(is_content)
        || skills.iter().any(|skill| skill.has_new_content() && skill.plugin.as_ref() == Some(folder));
    let files: Vec<_> = files.into_iter().map(|file| (file.path, file.change)).collect();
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

struct ChangedFile {
    /// From the plugin's folder.
    path: String,
    change: Change,
    /// Whether a host or the model may run or read it. A README is listed, and gives no capabilities.
    can_act: bool,
}

/// The changed files that no skill or plugin has listed yet.
struct Unclaimed<'a> {
    sides: &'a Sides,
    top: &'a Path,
    is_download: bool,
    files: BTreeSet<&'a Path>,
    named: &'a BTreeSet<PathBuf>,
    skill_folders: BTreeSet<&'a Path>,
    /// The folders of the skills that `lint` skips, such as retired ones. Some hosts load them all the same.
    skipped: BTreeSet<&'a Path>,
}

impl<'a> Unclaimed<'a> {
    fn new(input: &'a DiffInput, sides: &'a Sides, skills: &[SkillChange], named: &'a BTreeSet<PathBuf>) -> Self {
        let mut files: BTreeSet<&Path> = input.difference.paths().collect();
        for skill in skills {
            for (path, _) in &skill.files {
                files.remove(&*skill.path.join(path));
            }
            // The files of a skill that moved are compared there.
            if let Some(old) = &skill.old_path {
                files.retain(|file| !file.starts_with(old) && !file.starts_with(&skill.path));
            }
        }
        let configs = old_configs(input, sides);
        files.retain(|file| named.contains(*file) || !configs.iter().any(|config| config.exclude.matches(file, false)));
        let found = [&sides.old.found, &sides.new.found];
        let skill_folders = found.iter().flat_map(|it| &it.roots).map(|root| root.path()).collect();
        let skipped = found.iter().flat_map(|it| &it.unshipped).map(|(path, _)| path.as_path()).collect();
        let is_download = input.is_copy && sides.new.tree.repository_root(&input.path).is_none();
        Self { sides, top: &input.path, is_download, files, named, skill_folders, skipped }
    }

    /// Takes the files of a plugin or a project, which may have moved from the first of `folders` to the second.
    fn claim(&mut self, folders: [&Path; 2], is_package: bool, declared: &[Vec<Capability>; 2]) -> Vec<ChangedFile> {
        let mut claimed = std::collections::BTreeMap::new();
        let is_changed_script =
            |file: &&Path| file.starts_with(folders[1]) && File::has_script_name(paths::name_of(file));
        let has_script = self.files.iter().any(is_changed_script);
        let started = if has_script {
            capabilities::started_scripts(&*self.sides.new.tree, folders[1], &declared[1])
        } else {
            BTreeSet::new()
        };
        for file in self.files.clone() {
            let is_shared = folders[1] == self.top && self.named.contains(file);
            let Some(folder) = folders.into_iter().rfind(|folder| file.starts_with(folder) || is_shared) else {
                continue;
            };
            let path = paths::relative(file, folder);
            let is_in = |folders: &BTreeSet<&Path>| file.ancestors().any(|above| folders.contains(above));
            let is_run =
                started.contains(file) || declared.iter().flatten().any(|it| capabilities::is_run_by(it, &path));
            // An installer copies a skill's whole folder, whatever an ignore file or a config leaves out.
            let is_left_out = (file.ends_with(SKILL_FILE) && self.is_download)
                || (is_in(&self.skill_folders) && File::has_script_name(&path) && !path.contains("evals/"));
            let is_used = is_run || is_left_out || self.named.contains(file) || is_in(&self.skipped);
            let is_for_agents = is_package || capabilities::is_agent_file(&path);
            if is_used || is_for_agents || is_in(&self.skill_folders) {
                self.files.remove(file);
                let can_act = is_used || (is_for_agents && !is_in(&self.skill_folders) && !is_for_people(&path));
                claimed.insert(path, can_act);
            }
        }
        let changed = |(path, can_act): (String, bool)| {
            let places = [(&self.sides.old, folders[0].join(&path)), (&self.sides.new, folders[1].join(&path))];
            let change = Change::new(places.each_ref().map(|(side, file)| side.tree.has_entry(file)));
            let has_only_moved = folders[0] != folders[1] && {
                let [old, new] = places.map(|(side, file)| side.tree.read(&file, crate::limits::TEXT_FILE_BYTES).ok());
                old.is_some() && old == new
            };
            (!has_only_moved).then_some(ChangedFile { path, change, can_act })
        };
        claimed.into_iter().filter_map(changed).collect()
    }
}

/// A repository's own documents and tools, which ship with a plugin although nothing in it uses them.
fn is_for_people(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or(path);
    let is_tooling = top.starts_with('.') && !capabilities::is_agent_file(path);
    let is_document = File::has_markdown_name(path) && (top == path || top == "docs");
    let is_lock = path.ends_with(".lock") || path.contains("-lock.");
    // Each host's catalogue describes plugins. What its manifests start is read from them.
    let is_catalogue = crate::package::plugin::is_manifest_folder(Path::new(top)) && path.ends_with(".json");
    is_tooling
        || is_catalogue
        || is_document
        || is_lock
        || top.starts_with("LICENSE")
        || top == crate::config::FILE_NAME
}
