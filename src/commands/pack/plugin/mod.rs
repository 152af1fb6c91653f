//! `pack --as plugin`. An existing plugin keeps its layout and its other files, so every path in it stays valid.

mod archive;
mod group;
mod manifest;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::package::discover::Root;

pub(super) use archive::{build, leave_out_marketplace};
pub(super) use group::group;
pub use manifest::PLACEHOLDER_URL;

/// A plugin that a run packs.
pub(super) struct PluginPlan<'a> {
    pub name: String,
    pub folder: PathBuf,
    /// Whether a manifest or a marketplace already defines it. If not, it has nothing but the skills.
    exists: bool,
    /// One of its skills, for the config and the install location.
    first: &'a Root,
    /// The folder in the archive for each skill, by the skill's file.
    pub skills: BTreeMap<PathBuf, String>,
    /// Its entry in the repository's own marketplace.
    entry: manifest::Fields,
    /// Whether it has a plugin.json of its own.
    has_manifest: bool,
    base_url: Option<String>,
}
