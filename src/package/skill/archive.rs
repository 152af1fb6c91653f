//! Finds the skill in a zip, and records what else the zip holds.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::file::{File, Reader};
use super::files::Files;
use crate::fs::zip::Unpacked;
use crate::package::SKILL_FILE;
use crate::paths;

pub use crate::fs::zip::OtherEntries;

#[derive(Clone, Debug, Default)]
pub struct ArchiveLayout {
    /// The folder in the archive that holds the skill file; empty at the top.
    pub folder: String,
    pub has_skill_file: bool,
    /// The top-level names of the files that are not in `folder`.
    pub outside_names: Vec<String>,
    /// The skill files that are not in `folder`. Those skills are not checked.
    pub other_skills: Vec<String>,
    pub other_entries: OtherEntries,
}

pub struct Archive {
    pub files: Files,
    pub skill_file: String,
    pub layout: ArchiveLayout,
}

pub fn read(unpacked: Unpacked) -> Archive {
    let is_skill_file = |path: &&String| paths::file_name(path).eq_ignore_ascii_case(SKILL_FILE);
    let chosen = unpacked.paths.iter().filter(is_skill_file).min_by_key(|path| (path.matches('/').count(), *path));
    let folder = chosen.map_or("", |path| paths::parent(path));
    let (inside, outside): (Vec<&String>, _) = unpacked.paths.iter().partition(|path| paths::is_under(path, folder));
    let outside_names: BTreeSet<&str> = outside.iter().filter_map(|path| path.split('/').next()).collect();
    let layout = ArchiveLayout {
        folder: folder.to_owned(),
        has_skill_file: chosen.is_some(),
        outside_names: outside_names.into_iter().map(str::to_owned).collect(),
        other_skills: outside.iter().copied().filter(is_skill_file).cloned().collect(),
        other_entries: unpacked.other_entries,
    };
    let reader = Reader::new(Arc::new(unpacked.files));
    let file = |path: &String| File::new(path[folder.len()..].trim_start_matches('/').to_owned(), path.into(), &reader);
    Archive {
        files: Files::new(inside.into_iter().map(file).collect()),
        skill_file: chosen.map_or(SKILL_FILE, |path| paths::file_name(path)).to_owned(),
        layout,
    }
}
