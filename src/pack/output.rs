//! The folder that archives are written to, and its list of checksums.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::bundle::Bundle;
use crate::discover::ARCHIVE_EXTENSIONS;
use crate::fs::{atomic, checksums};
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
        let there = folder.ancestors().find(|above| above.exists()).unwrap_or(&folder);
        ensure!(there.is_dir(), "cannot write to {}: {} is a file", paths::display(&folder), paths::display(there));
        let real = fs::canonicalize(there)?.join(folder.strip_prefix(there)?);
        Ok(Self { folder, real, extension: extension.to_owned() })
    }

    pub fn archive_path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.{}", self.extension))
    }

    /// Drops all of this folder from `bundle`; or, if it is the skill's own or one above, only what `pack` writes
    /// there.
    pub(super) fn keep_out_of(&self, bundle: &mut Bundle, is_packed: impl Fn(&str) -> bool) {
        let Some(Ok(skill)) = bundle.skill.folder().map(fs::canonicalize) else { return };
        let is_ours = |name: &str| {
            let is_archive = |(stem, extension)| is_packed(stem) && ARCHIVE_EXTENSIONS.contains(&extension);
            name == checksums::FILE || name.rsplit_once('.').is_some_and(is_archive)
        };
        let inside = self.real.starts_with(&skill).then(|| paths::relative(&self.real, &skill));
        let entry = |path: &str, is_folder| LeftOut { path: path.to_owned(), is_folder, reason: Reason::PackOutput };
        bundle.leave_out(|file: &File| {
            if let Some(folder) = inside.as_ref().filter(|folder| paths::is_under(&file.path, folder)) {
                return Some(entry(folder, true));
            }
            // A symlink, or a shared file, may lead here as well.
            let disk = file.disk.as_ref().filter(|_| file.is_link || is_ours(paths::file_name(&file.path)))?;
            let real = fs::canonicalize(disk).ok()?;
            let is_output = real.parent() == Some(&self.real) && is_ours(paths::name_of(&real));
            is_output.then(|| entry(&file.path, false))
        });
        // Whether another skill's archive was being written just then is no fact about this one.
        bundle
            .skill
            .files
            .left_out
            .retain(|entry| !paths::file_name(&entry.path).starts_with(atomic::TEMPORARY_PREFIX));
    }

    pub fn write(&self, name: &str, archive: &[u8]) -> Result<Written> {
        let path = self.archive_path(name);
        let written = fs::create_dir_all(&self.folder).and_then(|()| atomic::write_output(&path, archive));
        written.with_context(|| format!("cannot write {}", paths::display(&path)))?;
        Ok(Written { path, size: archive.len() as u64, sha256: digest::sha256(archive) })
    }

    /// Lists `written`, beside the archives of earlier runs that are still there.
    pub fn write_checksums<'a>(&self, written: impl Iterator<Item = &'a Written>) -> Result<()> {
        let fresh: checksums::Checksums =
            written.map(|archive| (paths::name_of(&archive.path).to_owned(), archive.sha256.clone())).collect();
        if fresh.is_empty() {
            return Ok(());
        }
        let path = self.folder.join(checksums::FILE);
        let failure = || format!("cannot write {}", paths::display(&path));
        // Runs that share the folder take turns, where the system can lock one.
        let _turn = fs::File::open(&self.folder).and_then(|folder| folder.lock().map(|()| folder));
        let earlier = checksums::read(&self.folder).with_context(failure)?;
        let earlier = earlier.into_iter().filter(|(name, _)| !fresh.contains_key(name));
        let mut all: checksums::Checksums = earlier.filter_map(|(name, hash)| self.renew(name, hash)).collect();
        all.extend(fresh);
        atomic::write_output(&path, checksums::render(&all).as_bytes()).with_context(failure)
    }

    /// An archive is hashed anew, as a run that was killed may have replaced it. Another tool's line stays as it is.
    fn renew(&self, name: String, hash: String) -> Option<(String, String)> {
        let path = Some(self.folder.join(&name)).filter(|path| path.is_file())?;
        let is_archive = paths::has_extension(&name, &ARCHIVE_EXTENSIONS) && paths::name_of(&path) == name;
        let bytes = is_archive.then(|| crate::fs::disk::read_bytes(&path, limits::SKILL_BYTES).ok()).flatten();
        Some((name, bytes.map_or(hash, |bytes| digest::sha256(&bytes))))
    }
}
