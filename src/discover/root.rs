//! Where one skill is, and the settings that hold there.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Ignores, Place};
use crate::base::target::Targets;
use crate::config::{Config, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Folder,
    /// A skill's text lying in a skills folder, with no folder of its own.
    LooseFile,
    Archive,
}

/// Where one skill is, before it is read.
#[derive(Clone, Debug)]
pub struct Root {
    /// The SKILL.md, the loose file or the archive.
    pub file: PathBuf,
    pub kind: Kind,
    pub place: Place,
    pub config: Arc<Config>,
    /// The ignore files above the skill's folder.
    pub ignores: Ignores,
    /// Whether the only way to the skill is through a symlinked folder.
    pub behind_link: bool,
}

impl Root {
    /// The skill's folder, or the file that stands in for one.
    pub fn path(&self) -> &Path {
        match self.kind {
            Kind::Folder => self.file.parent().unwrap_or(&self.file),
            Kind::LooseFile | Kind::Archive => &self.file,
        }
    }

    pub fn settings(&self) -> Cow<'_, Settings> {
        self.config.settings(&self.file)
    }

    pub fn targets(&self) -> Targets {
        self.settings().targets.unwrap_or(self.place.targets)
    }
}
