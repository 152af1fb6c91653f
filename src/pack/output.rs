//! The folder that archives are written to, and its list of checksums.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::bundle::Bundle;
use crate::discover::ARCHIVE_EXTENSIONS;
use crate::fs::checksums::{self, Checksums};
use crate::fs::{Disk, FileSource, write};
use crate::skill::File;
use crate::skill::files::{LeftOut, Reason};
use crate::text::digest;
use crate::{limits, paths};

pub struct Output {
    folder: PathBuf,
    /// With symlinks resolved, as far as the folder exists yet.
    real: PathBuf,
    extension: String,
}

pub struct Written {
    pub path: PathBuf,
    pub size: u64,
    pub sha256: String,
}

impl Output {
    pub fn new(folder: &Path, extension: &str) -> Result<Self> {
        let folder = paths::absolute(folder);
        let existing = folder.ancestors().find(|above| Disk.exists(above)).unwrap_or(&folder);
        let [shown, shown_existing] = [&folder, existing].map(paths::display);
        ensure!(Disk.is_dir(existing), "cannot write to {shown}: {shown_existing} is a file");
        let real = Disk.canonicalize(existing)?.join(folder.strip_prefix(existing)?);
        Ok(Self { folder, real, extension: extension.to_owned() })
    }

    pub fn archive_path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.{}", self.extension))
    }

    /// The archive that an earlier run wrote for this skill, if there is one.
    pub fn earlier_archive(&self, name: &str) -> Option<PathBuf> {
        let path = self.archive_path(name);
        if Disk.is_file(&path) { Some(path) } else { None }
    }

    /// Drops this whole folder from `bundle`. If it is the skill's own folder or one above it, drops only the files
    /// that `pack` writes there.
    pub(super) fn leave_out_of(&self, bundle: &mut Bundle, is_packed: impl Fn(&str) -> bool) {
        let Some(Ok(skill)) = bundle.skill.folder().map(|folder| Disk.canonicalize(folder)) else { return };
        let is_output_name = |name: &str| {
            let is_archive = |(stem, extension)| is_packed(stem) && ARCHIVE_EXTENSIONS.contains(&extension);
            name == checksums::FILE || name.rsplit_once('.').is_some_and(is_archive)
        };
        let from_skill = paths::relative(&self.real, &skill);
        let entry = |path: &str, is_folder| LeftOut { path: path.to_owned(), is_folder, reason: Reason::PackOutput };
        bundle.leave_out(|file: &File| {
            if paths::is_under(&file.path, &from_skill) {
                return Some(entry(&from_skill, true));
            }
            // A symlink or a shared file may also lead here.
            if !file.is_link && !is_output_name(paths::file_name(&file.path)) {
                return None;
            }
            let real = Disk.canonicalize(&file.origin).ok()?;
            let is_output = real.parent() == Some(&self.real) && is_output_name(paths::name_of(&real));
            is_output.then(|| entry(&file.path, false))
        });
        // The report must not depend on whether another skill's archive was being written at that moment.
        let is_temporary = |entry: &LeftOut| paths::file_name(&entry.path).starts_with(write::TEMPORARY_PREFIX);
        bundle.skill.files.left_out.retain(|entry| !is_temporary(entry));
    }

    pub fn write(&self, name: &str, archive: &[u8]) -> Result<Written> {
        let path = self.archive_path(name);
        write::output(&path, archive).with_context(|| format!("cannot write {}", paths::display(&path)))?;
        Ok(Written { path, size: archive.len() as u64, sha256: digest::sha256(archive) })
    }

    /// Lists the `written` archives, and those of earlier runs that are still there.
    pub fn write_checksums<'a>(&self, written: impl Iterator<Item = &'a Written>) -> Result<()> {
        let new: Checksums =
            written.map(|archive| (paths::name_of(&archive.path).to_owned(), archive.sha256.clone())).collect();
        if new.is_empty() {
            return Ok(());
        }
        let path = self.folder.join(checksums::FILE);
        let failure = || format!("cannot write {}", paths::display(&path));
        let _lock = write::lock(&self.folder);
        let earlier = checksums::read(&Disk, &self.folder).with_context(failure)?;
        let earlier = earlier.into_iter().filter(|(name, _)| !new.contains_key(name));
        let mut all: Checksums = earlier.filter_map(|(name, hash)| self.refresh(name, hash)).collect();
        all.extend(new);
        write::output(&path, checksums::render(&all).as_bytes()).with_context(failure)
    }

    /// An archive is hashed again, because a run that was killed may have replaced it. Another tool's line stays.
    fn refresh(&self, name: String, hash: String) -> Option<(String, String)> {
        let path = self.folder.join(&name);
        if !Disk.is_file(&path) {
            return None;
        }
        let is_archive = paths::has_extension(&name, &ARCHIVE_EXTENSIONS) && paths::name_of(&path) == name;
        if is_archive && let Ok(bytes) = Disk.read(&path, limits::SKILL_BYTES) {
            return Some((name, digest::sha256(&bytes)));
        }
        Some((name, hash))
    }
}
