//! Where one skill is, and the settings that apply there.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::archives::PluginArchive;
use super::location::InstallLocation;
use crate::config::{Config, Settings};
use crate::frontmatter::Frontmatter;
use crate::fs::FileSource;
use crate::hosts::{Target, Targets};
use crate::package::left_out::LeftOut;
use crate::tokens::Tokenizer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootKind {
    Folder,
    /// A skill's text directly in a skills folder, with no folder of its own.
    LooseFile,
    Archive,
}

/// A skill that was found, before it is read.
#[derive(Clone, Debug)]
pub struct Root {
    /// The SKILL.md, the loose file or the archive.
    pub file: PathBuf,
    pub kind: RootKind,
    pub location: InstallLocation,
    pub config: Arc<Config>,
    /// Another path to the skill's folder, with its config. One of the two paths has a symlink. What is excluded from a
    /// bundle at either path stays excluded.
    pub alias: Option<(PathBuf, Arc<Config>)>,

    /// Whether the skill was found only through a symlinked folder.
    pub behind_link: bool,
    pub siblings: Siblings,
    /// The plugin's archive that the skill's folder is in.
    pub archive: Option<Arc<PluginArchive>>,
    pub packed: Option<Arc<Packed>>,
    /// Whether the targets that take an archive are checked on the adapted archive, and not on these files.
    pub is_adapted: bool,
}

/// What `pack` knows about a skill that it is about to ship.
#[derive(Debug)]
pub struct Packed {
    /// The skill file that the author wrote. The settings for its path apply.
    pub source: PathBuf,
    pub target: Target,
    pub left_out: Vec<LeftOut>,
}

impl Root {
    pub fn new(file: PathBuf, kind: RootKind, config: Arc<Config>) -> Self {
        let (location, alias, behind_link, siblings, archive, packed) = Default::default();
        Self { file, kind, location, config, alias, behind_link, siblings, archive, packed, is_adapted: false }
    }

    /// Whether the skill is an archive or is in one. Such a skill is never changed.
    pub fn is_archived(&self) -> bool {
        self.kind == RootKind::Archive || self.archive.is_some()
    }

    /// The skill file, as the config knows it.
    pub fn configured_file(&self) -> &Path {
        self.packed.as_ref().map_or(&self.file, |packed| &packed.source)
    }

    /// The host to inspect the skill for. The default is Claude Code, because it supports the most skill features.
    pub fn host(&self) -> Target {
        let implied = if self.kind == RootKind::Archive { None } else { Some(self.location.targets) };
        let targets = self.settings().targets.or(implied).unwrap_or_default();
        targets.iter().find(|target| target.host().has_model()).unwrap_or(Target::ClaudeCode)
    }

    /// The skill's folder, or its file if it has no folder.
    pub fn path(&self) -> &Path {
        match self.kind {
            RootKind::Folder => self.file.parent().unwrap_or(&self.file),
            RootKind::LooseFile | RootKind::Archive => &self.file,
        }
    }

    pub fn settings(&self) -> Cow<'_, Settings> {
        self.config.settings(self.configured_file())
    }

    /// The host's folder that the skill is in, such as `.claude/skills`.
    pub fn host_folder(&self) -> Option<&'static str> {
        let set = self.location.set.folder.as_deref()?;
        Targets::ALL.iter().flat_map(|target| target.host().own_folders).copied().find(|own| set.ends_with(own))
    }

    pub fn targets(&self) -> Targets {
        let all = self.all_targets();
        if self.is_adapted { Targets::matching(|it| all.contains(it) && !Targets::from(it).has_upload()) } else { all }
    }

    pub fn all_targets(&self) -> Targets {
        let packed_for = self.packed.as_ref().map(|packed| packed.target.into());
        packed_for.or(self.settings().targets).unwrap_or(self.location.targets)
    }

    pub fn tokenizer(&self) -> Tokenizer {
        self.settings().tokenizer.unwrap_or_else(|| self.targets().tokenizer())
    }
}

/// Skills in a larger folder are assumed not to refer to each other.
pub const MAX_SIBLINGS: usize = 1_000;

/// The names beside a skill's folder. Every skill in a folder may ask for them, so they share one listing.
#[derive(Clone, Debug, Default)]
pub struct Siblings(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    names: OnceLock<Vec<OsString>>,
    documents: OnceLock<Vec<(OsString, String)>>,
    sample: OnceLock<Vec<(OsString, Frontmatter)>>,
}

impl Siblings {
    /// The names beside `folder` and its own, sorted; none if there are over `max` others.
    pub fn names(&self, source: &dyn FileSource, folder: &Path, max: usize) -> &[OsString] {
        let names = self.0.names.get_or_init(|| {
            // One more for the folder itself, and one to show that there are too many.
            let entries = folder.parent().and_then(|parent| source.list(parent, MAX_SIBLINGS + 2).ok());
            let mut names: Vec<_> = entries.into_iter().flatten().map(|(name, _)| name).collect();
            names.sort();
            names
        });
        if names.len() > max + 1 { &[] } else { names }
    }

    /// The folders and the frontmatter of some of the skills. Only the first to ask runs `read`.
    pub fn sample(&self, read: impl FnOnce() -> Vec<(OsString, Frontmatter)>) -> &[(OsString, Frontmatter)] {
        self.0.sample.get_or_init(read)
    }

    /// Each path to a document that one of the skills names, with that skill's folder. Only the first to ask runs `find`.
    pub fn named_documents(&self, find: impl FnOnce() -> Vec<(OsString, String)>) -> &[(OsString, String)] {
        self.0.documents.get_or_init(find)
    }
}
