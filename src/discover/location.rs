//! What a skill's place says: its host, and which skills it is installed with.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use super::manifest::{self, Manifest, Plugin};
use super::{Listing, SKILL_FILE};
use crate::paths;
use crate::target::{Target, Targets};

/// The folders that hold a host's `skills` folder. Many hosts read `.agents`, so the spec stands for them.
pub const HOST_FOLDERS: [(&str, Target); 7] = [
    (".claude", Target::ClaudeCode),
    (".codex", Target::Codex),
    (".gemini", Target::Gemini),
    (".opencode", Target::OpenCode),
    (".github", Target::VsCode),
    (".copilot", Target::CopilotCli),
    (".agents", Target::Spec),
];

#[derive(Clone, Debug, Default)]
pub struct InstallLocation {
    pub targets: Targets,
    pub set: Set,
    /// The way from the folder that a host scans down to the skill, where that folder is known.
    pub below_scan: Option<String>,
    /// The Claude Code plugin that holds the skill.
    pub plugin: Option<PathBuf>,
    /// The plugin or project whose other files are there when the skill runs.
    pub surroundings: Option<PathBuf>,
}

/// Skills that are installed together.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Set {
    /// The skills folder or plugin; `None` gathers the skills that are in neither.
    pub folder: Option<PathBuf>,
    /// Tells apart marketplace entries that share one folder.
    entry: usize,
}

impl Set {
    pub fn new(folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), entry: 0 }
    }
}

pub fn host_of_folder(folder: &Path) -> Option<Target> {
    let name = Some(paths::name_of(folder)).filter(|name| matches!(*name, "skills" | "skill"))?;
    let above = paths::name_of(folder.parent()?);
    let (_, host) = HOST_FOLDERS.iter().find(|(known, _)| *known == above)?;
    (name == "skills" || *host == Target::OpenCode).then_some(*host)
}

/// The plugins that one folder's manifests declare.
#[derive(Default)]
struct Declared {
    plugins: Vec<Plugin>,
    /// Each path under `skills`, with the plugin that lists it.
    listed: HashMap<OsString, usize>,
}

/// What a folder and those above it say of the skills below.
#[derive(Clone, Default)]
struct Setting {
    /// The nearest first.
    declared: Vec<Rc<Declared>>,
    /// The nearest folder that a host scans.
    scanned: Option<(Rc<Path>, Target)>,
}

/// Works out places, reading each manifest once.
#[derive(Default)]
pub struct Locations {
    settings: HashMap<OsString, Setting>,
}

impl Locations {
    /// `listing` is the folder's own, where it is known.
    pub fn of(&mut self, folder: &Path, listing: Option<&Listing>) -> InstallLocation {
        let setting = self.setting(folder, listing.is_none_or(|listing| listing.may_hold(manifest::FOLDER)));
        let plugin = in_plugin(folder, &setting.declared);
        let host = setting.scanned.as_ref().map(|(scanned, host)| (&**scanned, *host));
        match (host, plugin) {
            (Some((scanned, host)), plugin) if plugin.as_ref().is_none_or(|place| !is_put_into(place, scanned)) => {
                InstallLocation {
                    targets: plugin.as_ref().map_or(host.into(), |place| place.targets.union(host.into())),
                    set: Set::new(scanned),
                    below_scan: Some(paths::relative(folder, scanned)),
                    plugin: plugin.and_then(|place| place.plugin),
                    surroundings: scanned.ancestors().nth(2).map(Path::to_owned),
                }
            }
            (_, Some(place)) => place,
            (_, None) => {
                InstallLocation { targets: Target::Spec.into(), set: loose_set(folder), ..InstallLocation::default() }
            }
        }
    }

    fn setting(&mut self, folder: &Path, may_declare: bool) -> Setting {
        if let Some(known) = self.settings.get(folder.as_os_str()) {
            return known.clone();
        }
        let mut setting = folder.parent().map(|parent| self.setting(parent, true)).unwrap_or_default();
        setting.scanned = host_of_folder(folder).map(|host| (folder.into(), host)).or(setting.scanned);
        if may_declare {
            let own = Some(declared_in(folder)).filter(|declared| !declared.plugins.is_empty());
            setting.declared.splice(..0, own.map(Rc::new));
            self.settings.insert(folder.into(), setting.clone());
        }
        setting
    }
}

fn in_plugin(folder: &Path, declared: &[Rc<Declared>]) -> Option<InstallLocation> {
    let place = |plugin: &Plugin, entry: usize, below_scan: Option<String>| InstallLocation {
        targets: Target::ClaudeCode.into(),
        set: Set { folder: Some(plugin.folder.clone()), entry },
        below_scan,
        plugin: Some(plugin.folder.clone()),
        surroundings: Some(plugin.folder.clone()),
    };
    let plugins = declared.iter().flat_map(|declared| &declared.plugins);
    let mut holders: Vec<&Plugin> = plugins.filter(|plugin| paths::is_within(folder, &plugin.folder)).collect();
    let nearest = holders.iter().map(|plugin| plugin.folder.as_os_str()).max_by_key(|folder| folder.len())?;
    holders.retain(|plugin| plugin.folder.as_os_str() == nearest);
    for declared in declared.iter().filter(|declared| !declared.listed.is_empty()) {
        let listed = folder.ancestors().take(2).find_map(|path| declared.listed.get(path.as_os_str()));
        let Some((index, plugin)) = listed.map(|index| (*index, &declared.plugins[*index])) else { continue };
        if plugin.folder.as_os_str() == nearest {
            // Entries that list their own skills out of one folder are separate plugins.
            let is_entry = |other: &&Plugin| other.source.is_some() && other.folder.as_os_str() == nearest;
            let is_shared = plugin.source.is_some() && declared.plugins.iter().filter(is_entry).count() > 1;
            return Some(place(plugin, if is_shared { index + 1 } else { 0 }, None));
        }
    }
    let (plugin, scanned) = (holders.first()?, Path::new(nearest).join("skills"));
    if folder.as_os_str() == nearest {
        return (!scanned.exists()).then(|| place(plugin, 0, None));
    }
    let is_direct = folder.parent() == Some(&scanned);
    // A deeper skill is a syntax error, unless it is part of another skill or the manifest picks its own.
    let picks_own = || holders.iter().any(|plugin| plugin.skills.iter().any(|path| plugin.resolve(path) != scanned));
    let is_syntax_error =
        || folder.starts_with(&scanned) && !picks_own() && enclosing_skill(folder, &scanned).is_none();
    (is_direct || is_syntax_error()).then(|| place(plugin, 0, Some(paths::relative(folder, &scanned))))
}

/// Whether the plugin itself was put into the host's folder.
fn is_put_into(place: &InstallLocation, scanned: &Path) -> bool {
    place.plugin.as_ref().is_some_and(|plugin| plugin.starts_with(scanned))
}

fn declared_in(folder: &Path) -> Declared {
    let mut declared = Declared::default();
    let manifests = folder.join(manifest::FOLDER);
    if !manifests.is_dir() {
        return declared;
    }
    for name in manifest::FILES {
        match Manifest::read(&manifests.join(name)).map(|manifest| manifest.plugins) {
            Ok(Ok(plugins)) => declared.plugins.extend(plugins),
            // A broken plugin.json still shows what the folder is meant to be.
            Ok(Err(_)) if name == manifest::PLUGIN => {
                declared.plugins.push(Plugin {
                    has_odd_skills: false,
                    folder: folder.to_owned(),
                    source: None,
                    skills: Vec::new(),
                    stands_alone: false,
                });
            }
            _ => {}
        }
    }
    for (index, plugin) in declared.plugins.iter().enumerate() {
        for path in &plugin.skills {
            declared.listed.entry(plugin.resolve(path).into()).or_insert(index);
        }
    }
    declared
}

fn enclosing_skill<'a>(folder: &'a Path, top: &Path) -> Option<&'a Path> {
    folder.ancestors().skip(1).take_while(|above| above.starts_with(top)).find(|above| above.join(SKILL_FILE).exists())
}

fn loose_set(folder: &Path) -> Set {
    // Two levels allow for a category; any higher, and `skills` is just where repositories are kept.
    let skills_folder = folder.ancestors().skip(1).take(2).find(|above| paths::name_of(above) == "skills");
    skills_folder.map(Set::new).unwrap_or_default()
}
