//! Where one skill is, and the settings that apply there.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::location::InstallLocation;
use super::siblings::Siblings;
use crate::config::{Config, Settings};
use crate::hosts::Targets;
use crate::tokens::Tokenizer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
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
    pub kind: Kind,
    pub location: InstallLocation,
    pub config: Arc<Config>,
    /// The config at the skill's real path, if a symlink leads there. What it excludes from a bundle stays excluded.
    pub real_config: Option<Arc<Config>>,

    /// Whether the skill was found only through a symlinked folder.
    pub behind_link: bool,
    pub siblings: Siblings,
}

impl Root {
    /// The skill's folder, or its file if it has no folder.
    pub fn path(&self) -> &Path {
        match self.kind {
            Kind::Folder => self.file.parent().unwrap_or(&self.file),
            Kind::LooseFile | Kind::Archive => &self.file,
        }
    }

    pub fn settings(&self) -> Cow<'_, Settings> {
        self.config.settings(&self.file)
    }

    /// The host's folder that the skill is in, such as `.claude/skills`.
    pub fn host_folder(&self) -> Option<&'static str> {
        let set = self.location.set.folder.as_deref()?;
        Targets::ALL.iter().flat_map(|target| target.host().own_folders).copied().find(|own| set.ends_with(own))
    }

    pub fn targets(&self) -> Targets {
        self.settings().targets.unwrap_or(self.location.targets)
    }

    pub fn tokenizer(&self) -> Tokenizer {
        self.settings().tokenizer.unwrap_or_else(|| self.targets().tokenizer())
    }
}
