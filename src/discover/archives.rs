//! Lets a folder of archives stand for those archives.

use std::path::{Path, PathBuf};

use super::location::SKILL_FILE;
use super::named::ARCHIVE_EXTENSIONS;
use crate::fs::{FileKind, FileSource, Next};
use crate::paths;

/// The archives directly in `folder`, sorted. Empty if there is a skill's source in it or below it, or might be.
pub fn archives_in(source: &dyn FileSource, folder: &Path) -> Vec<PathBuf> {
    let mut archives = Vec::new();
    for (name, _) in source.list(folder, usize::MAX).unwrap_or_default() {
        let path = folder.join(name);
        let name = paths::name_of(&path);
        if !name.starts_with('.') && paths::has_extension(name, &ARCHIVE_EXTENSIONS) && !source.is_dir(&path) {
            archives.push(path);
        }
    }
    if archives.is_empty() || may_have_sources(source, folder) {
        return Vec::new();
    }
    archives.sort();
    archives
}

fn may_have_sources(source: &dyn FileSource, folder: &Path) -> bool {
    let mut found = false;
    source.walk(folder, &mut |entry| {
        let Ok(entry) = entry else {
            found = true;
            return Next::Stop;
        };
        let name = paths::name_of(&entry.path);
        found |=
            name.eq_ignore_ascii_case(SKILL_FILE) || (entry.kind == FileKind::Symlink && source.is_dir(&entry.path));
        match name {
            _ if found => Next::Stop,
            // `pack --as index` writes there.
            ".well-known" => Next::Skip,
            _ => Next::Continue,
        }
    });
    found
}
