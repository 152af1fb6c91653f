//! What a skill or a plugin may do, as its author wrote it, whether or not a host acts on it.
//!
//! `audit` and `diff` use the flat list of [`Capability`]. `show` groups the same facts as [`Capabilities`].

mod declared;
mod hidden;
mod keys;
mod plugin;

mod project;
mod remote_code;
mod scan;
mod sensitive;
mod summary;
mod text;

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::Serialize;

use crate::frontmatter::Frontmatter;
use crate::fs::FileSource;
use crate::package::SKILL_FILE;
use crate::package::skill::{File, Skill};
use crate::text::{digest, words};
use crate::{limits, paths};
use scan::Scan;

pub use declared::Hook;
pub use plugin::{PluginReader, plugin_folder_of, prompt_files};
pub use project::{is_agent_file, is_run_by, started_scripts};
pub use summary::{Capabilities, NetworkHost, NotExamined};
pub use text::text_of;

/// Why a file's capabilities may be incomplete.
pub const BROKEN_FRONTMATTER: &str = "broken frontmatter, which may have more tools and hooks";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CapabilityKind {
    Tool,
    /// It runs when the skill loads.
    Command,
    /// A hook, or a server that a plugin starts.
    Hook,
    /// A key of a manifest or of settings that is not known to be harmless.
    Setting,
    /// A plugin that a marketplace installs from elsewhere.
    RemotePlugin,
    Script,
    Network,
    SensitivePath,
    HiddenText,
    RemoteCode,
}

impl CapabilityKind {
    pub fn id(self) -> &'static str {
        match self {
            Self::Tool => "tool",
            Self::Command => "command",
            Self::Hook => "hook",
            Self::Setting => "setting",
            Self::RemotePlugin => "remote-plugin",
            Self::Script => "script",
            Self::Network => "network",
            Self::SensitivePath => "sensitive-path",
            Self::HiddenText => "hidden-text",
            Self::RemoteCode => "remote-code",
        }
    }
}

/// Where a capability is written. In a later place it is nearer to happening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Prose,
    /// Code in Markdown, which the model may run or only quote.
    Example,
    /// A script, or anything else that a host or a program acts on.
    Program,
}

/// One fact. `kind` and `value` identify it, and stay the same if it moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capability {
    pub kind: CapabilityKind,
    /// Secrets are masked. It may be long, and have several lines.
    pub value: String,
    /// Absolute. A file in an archive is below the archive's path.
    pub file: PathBuf,
    pub line: Option<usize>,
    /// The everyday form of its kind: a narrow tool rule, a host in prose, a comment, or a package from a registry.
    pub is_ordinary: bool,
    pub place: Place,
}

impl Capability {
    fn script(path: &str, file: PathBuf) -> Self {
        let value = path.to_owned();
        Self { kind: CapabilityKind::Script, value, file, line: None, is_ordinary: false, place: Place::Program }
    }
}

/// The capabilities in the skill's own files, by kind. A value may come once for each file.
pub fn of_skill(skill: &Skill) -> Vec<Capability> {
    let others = skill.own_files().filter(|(index, _)| *index != skill.main_index).map(|(_, file)| file);
    let mut found = Vec::new();
    for file in std::iter::once(skill.main()).chain(others).map(text::as_text) {
        let mut scan = Scan::new(skill.locate(&file.path), file.text());
        if file.path == skill.main().path && file.text() == skill.text() {
            scan.add_declared(&skill.frontmatter);
        } else if file.path == skill.main().path || file.path.eq_ignore_ascii_case(SKILL_FILE) {
            // Where case does not matter, this file may replace the skill file.
            scan.add_declared(&Frontmatter::parse(file.text()));
        }
        scan.add_contents(&file);
        found.extend(scan.found);
        // Any change to what cannot be read may be a gain, so the value has its hash.
        if file.is_script() && file.size() > limits::TEXT_FILE_BYTES {
            let hash = file.bytes().map(|bytes| digest::sha256(&bytes)).unwrap_or_default();
            let value = format!("{} was not examined: it is too large (SHA-256 {})", file.path, words::head(&hash, 12));
            found.push(Capability {
                kind: CapabilityKind::Setting,
                value,
                ..Capability::script(&file.path, skill.locate(&file.path))
            });
        }
    }
    in_order(found)
}

/// The hooks and servers of a plugin, and what its commands and agents declare. Its skills are not included.
/// Also gives the files that were parsed for it.
pub fn of_plugin(files: &dyn FileSource, plugin_folder: &Path) -> (Vec<Capability>, Vec<PathBuf>) {
    let top = files.repository_root(plugin_folder).unwrap_or(plugin_folder);
    let reader = PluginReader::read(files, plugin_folder, top);
    let (mut found, unread, parsed) = (reader.found, reader.unread, reader.parsed);
    // What cannot be read may hold anything.
    found.extend(unread.into_iter().map(|(file, why)| {
        let value = format!("{} was not examined: {why}", paths::relative(&file, plugin_folder));
        Capability { kind: CapabilityKind::Setting, value, file, line: None, is_ordinary: false, place: Place::Program }
    }));
    (in_order(found), parsed)
}

/// The capabilities in one file of a plugin. A file that a symlink puts outside has none.
pub fn of_file(files: &dyn FileSource, plugin_folder: &Path, path: &str) -> Vec<Capability> {
    let (origin, top) = (plugin_folder.join(path), files.repository_root(plugin_folder).unwrap_or(plugin_folder));
    let top = files.canonicalize(top).unwrap_or_else(|_| top.to_owned());
    let real = files.canonicalize(&origin).ok().filter(|real| real.starts_with(&top));
    let file = File::without_content(path.to_owned());
    let bytes = real.and_then(|real| files.read(&real, limits::TEXT_FILE_BYTES).ok());
    let Some(text) = bytes.and_then(|bytes| text_of(&file, &bytes)) else {
        let is_program = files.is_file(&origin) && scan::has_program_name(path);
        return is_program.then(|| Capability::script(path, origin)).into_iter().collect();
    };
    let file = file.with_text(text);
    let mut scan = Scan::new(origin, file.text());
    if paths::file_name(path).eq_ignore_ascii_case(SKILL_FILE) {
        scan.add_declared(&Frontmatter::parse(file.text()));
    }
    scan.add_contents(&file);
    in_order(scan.found)
}

/// Sorts by kind, with the ordinary ones last, and removes repeats within a file.
pub fn in_order(mut found: Vec<Capability>) -> Vec<Capability> {
    found.sort_by_key(|capability| (capability.kind, capability.is_ordinary, std::cmp::Reverse(capability.place)));
    let mut seen = HashSet::default();
    found.retain(|capability| seen.insert((capability.kind, capability.value.clone(), capability.file.clone())));
    // A hook's command is found twice: as the host reads it, and as it is written.
    let mut lines = HashSet::default();
    let runs_download = |it: &Capability| it.kind == CapabilityKind::RemoteCode && !it.is_ordinary && it.line.is_some();
    found.retain(|capability| !runs_download(capability) || lines.insert((capability.file.clone(), capability.line)));
    found
}
