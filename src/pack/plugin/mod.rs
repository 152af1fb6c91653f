//! `pack --as plugin`. An existing plugin keeps its layout and its other files, so every path in it stays valid.

mod archive;
mod components;
mod group;
mod manifest;

use std::collections::BTreeMap;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;

pub(super) use archive::{build, leave_out_marketplace};
pub(super) use group::group;
pub use manifest::PLACEHOLDER_URL;

use crate::discover::Root;
use crate::fs::{Disk, FileSource};
use crate::paths;

pub(super) struct Plugin<'a> {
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
    base_url: Option<String>,
}

impl Plugin<'_> {
    /// Whether a link that leaves the skill at `root` leads to a file of the plugin.
    pub fn has_link_target(&self, root: &Root, file: &str, link: &str) -> bool {
        let Some(skill) = self.skills.get(&root.file) else { return false };
        let link = percent_decode_str(link.split(['#', '?']).next().unwrap_or(link)).decode_utf8_lossy();
        let path = paths::join(&paths::join(skill, paths::parent(file)), &link);
        if self.exists {
            return !paths::escapes(&path) && Disk.exists(&self.folder.join(path));
        }
        self.skills.iter().any(|(source, folder)| {
            (path == *folder || paths::is_under(&path, folder))
                && Disk.exists(&source.with_file_name(path[folder.len()..].trim_start_matches('/')))
        })
    }
}
