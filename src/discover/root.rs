//! Where one skill is, and the settings that hold there.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Ignores, InstallLocation, Listing, Siblings};
use crate::config::{Config, Settings};
use crate::paths;
use crate::target::Targets;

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
    pub location: InstallLocation,
    pub config: Arc<Config>,
    /// The ignore files above the skill's folder.
    pub ignores: Ignores,
    /// Whether the only way to the skill is through a symlinked folder.
    pub behind_link: bool,
    /// The folder of `file` as the search saw it.
    pub listing: Option<Arc<Listing>>,
    pub siblings: Siblings,
}

impl Root {
    /// The skill's folder, or the file that stands in for one.
    pub fn path(&self) -> &Path {
        match self.kind {
            Kind::Folder => self.file.parent().unwrap_or(&self.file),
            Kind::LooseFile | Kind::Archive => &self.file,
        }
    }

    /// Whether the search saw `file` to be a regular one, and no symlink.
    pub fn is_listed_file(&self) -> bool {
        let entry = self.listing.as_ref().and_then(|listing| listing.get(paths::name_of(&self.file)));
        entry.is_some_and(|entry| entry.kind.is_file())
    }

    pub fn is_symlink(&self) -> bool {
        !self.is_listed_file() && self.file.is_symlink()
    }

    pub fn settings(&self) -> Cow<'_, Settings> {
        self.config.settings(&self.file)
    }

    pub fn targets(&self) -> Targets {
        self.settings().targets.unwrap_or(self.location.targets)
    }
}
