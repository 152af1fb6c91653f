//! The folder that archives are written to, and its list of checksums.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use foldhash::HashSet;

use super::packer::plain_name;
use crate::fs::checksums::{self, Checksums};
use crate::fs::staging::{self, Sink, Staged, Staging};
use crate::fs::{Disk, FileSource, write};
use crate::hosts::Target;
use crate::package::discover::{ARCHIVE_EXTENSIONS, INDEX_FOLDER, Root, RootKind};
use crate::package::left_out::{LeftOut, Reason};
use crate::package::plugin::PLUGIN_PATH;
use crate::package::skill::files::Files;
use crate::paths;

pub struct Output {
    pub(super) channel: Channel,
    /// The folder of the archives.
    pub(super) folder: PathBuf,
    /// With symlinks resolved, as far as the folder exists yet.
    real: PathBuf,
    extension: String,
    /// The real paths of the archives and shared files that the run reads.
    inputs: HashSet<PathBuf>,
    staging: Staging,
}

#[derive(Clone)]
pub struct Written {
    pub path: PathBuf,
    pub size: u64,
    pub sha256: String,
    /// Whether it differs from the archive that was there.
    pub is_changed: bool,
}

impl Output {
    pub fn new(folder: &Path, extension: &str, channel: Channel, roots: &[Root]) -> Result<Self> {
        let folder =
            paths::absolute(&if channel == Channel::Index { folder.join(INDEX_FOLDER) } else { folder.into() });
        let existing = folder.ancestors().find(|above| Disk.exists(above)).unwrap_or(&folder);
        let [shown, shown_existing] = [&folder, existing].map(paths::display);
        ensure!(Disk.is_dir(existing), "cannot write to {shown}: {shown_existing} is a file");
        let real = Disk.canonicalize(existing)?.join(folder.strip_prefix(existing)?);
        let archives = roots.iter().filter(|root| root.kind == RootKind::Archive).map(|root| &root.file);
        let shared = roots.iter().flat_map(|root| &root.config.shared_files).map(|shared| &shared.from);
        let named: HashSet<&PathBuf> = archives.chain(shared).collect();
        // If an input is a symlink, neither the link nor its target may be replaced.
        let link_itself = |path: &Path| Some(Disk.canonicalize(path.parent()?).ok()?.join(path.file_name()?));
        let inputs =
            named.iter().flat_map(|path| [Disk.canonicalize(path).ok(), link_itself(path)]).flatten().collect();
        Ok(Self { channel, staging: Staging::new(&folder), folder, real, extension: extension.to_owned(), inputs })
    }

    fn archive_path(&self, name: &str) -> Result<PathBuf> {
        Ok(self.folder.join(format!("{}.{}", plain_name(name)?, self.extension)))
    }

    /// Where the archive with this name goes, if it may be written there.
    pub(super) fn destination(&self, name: &str) -> Result<PathBuf> {
        let path = self.archive_path(name)?;
        let shown = paths::display(&path);
        let is_input = self.inputs.contains(&self.real.join(paths::name_of(&path)));
        ensure!(!is_input, "cannot write {shown}: it is an input of this run; choose another folder with `--out`");
        ensure!(Disk.is_symlink(&path) || !Disk.is_dir(&path), "cannot write {shown}: it is a folder");
        let other = if self.channel == Channel::Plugin { "skill" } else { "plugin" };
        ensure!(
            !self.is_of_other_channel(&path),
            "cannot write {shown}: it holds a {other} of the same name; choose another folder with `--out`"
        );
        Ok(path)
    }

    /// One folder may hold the archives of skills and of plugins. A plugin's starts with its manifest.
    fn is_of_other_channel(&self, archive: &Path) -> bool {
        let first = || if Disk.is_file(archive) { staging::first_entry(archive) } else { None };
        self.channel != Channel::Index
            && first().is_some_and(|first| (first == PLUGIN_PATH) != (self.channel == Channel::Plugin))
    }

    /// The archive that an earlier run wrote under this name, if there is one.
    pub(super) fn earlier_archive(&self, name: &str) -> Option<PathBuf> {
        self.destination(name).ok().filter(|path| Disk.is_file(path))
    }

    pub(super) fn entry_path(&self, plugin: &str) -> PathBuf {
        self.folder.join(format!("{plugin}{}", checksums::ENTRY_SUFFIX))
    }

    /// Drops the files that this run writes, so that no archive ends up inside another. The folder's other files may be
    /// the author's.
    pub(super) fn leave_out_of(&self, files: &mut Files, is_packed: impl Fn(&str) -> bool) {
        let is_output_name = |name: &str| {
            let is_archive = |(stem, extension)| is_packed(stem) && ARCHIVE_EXTENSIONS.contains(&extension);
            let is_listing = (self.channel == Channel::Index && name == checksums::INDEX_FILE)
                || name.strip_suffix(checksums::ENTRY_SUFFIX).is_some_and(&is_packed);
            is_listing || name == checksums::FILE || name.rsplit_once('.').is_some_and(is_archive)
        };
        files.leave_out(|file| {
            // A symlink or a shared file may also lead here.
            if !file.is_link && !is_output_name(paths::file_name(&file.path)) {
                return None;
            }
            let real = Disk.canonicalize(&file.origin).ok()?;
            let is_output = real.parent() == Some(&self.real) && is_output_name(paths::name_of(&real));
            is_output.then(|| LeftOut { path: file.path.clone(), is_folder: false, reason: Reason::PackOutput })
        });
        // The report must not depend on whether another skill's archive was being written at that moment.
        files.left_out.retain(|entry| !paths::file_name(&entry.path).starts_with(write::TEMPORARY_PREFIX));
    }

    pub(super) fn stage(&self, write: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<Staged> {
        self.staging.add(write).with_context(|| format!("cannot write to {}", paths::display(&self.folder)))
    }

    /// This channel's archives of earlier runs that are still there, and that this run does not read.
    pub(super) fn earlier_archives(&self) -> Vec<PathBuf> {
        let names = checksums::read(&Disk, &self.folder).unwrap_or_default().into_keys();
        let names = names.filter(|name| self.has_archive(name) && !self.inputs.contains(&self.real.join(name)));
        names.map(|name| self.folder.join(name)).filter(|path| !self.is_of_other_channel(path)).collect()
    }

    fn has_archive(&self, name: &str) -> bool {
        let path = self.folder.join(name);
        paths::has_extension(name, &ARCHIVE_EXTENSIONS) && paths::name_of(&path) == name && Disk.is_file(&path)
    }

    pub(super) fn read_checksums(&self) -> Result<Checksums> {
        let shown = paths::display(&self.folder.join(checksums::FILE));
        checksums::read(&Disk, &self.folder).with_context(|| format!("cannot read {shown}, so nothing was written"))
    }

    /// Lists the `written` archives, and those of earlier runs that are still there. The caller holds the lock.
    pub(super) fn write_checksums<'a>(
        &self,
        earlier: Checksums,
        written: impl Iterator<Item = &'a Written>,
    ) -> Result<()> {
        let new: Checksums =
            written.map(|archive| (paths::name_of(&archive.path).to_owned(), archive.sha256.clone())).collect();
        let path = self.folder.join(checksums::FILE);

        let earlier = earlier.into_iter().filter(|(name, _)| !new.contains_key(name));
        let mut all: Checksums = earlier.filter_map(|(name, hash)| self.refresh(name, hash)).collect();
        all.extend(new);
        write_text(&path, &checksums::render(&all))
    }

    /// An archive is hashed again, because a run that was killed may have replaced it. Another tool's line stays.
    fn refresh(&self, name: String, hash: String) -> Option<(String, String)> {
        let path = self.folder.join(&name);
        if self.has_archive(&name) {
            return Some((name, Disk.sha256(&path).unwrap_or(hash)));
        }
        if Disk.is_file(&path) { Some((name, hash)) } else { None }
    }
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", paths::display(path))
}

pub(super) fn write_text(path: &Path, text: &str) -> Result<()> {
    write::output(path, text.as_bytes()).with_context(|| cannot_write(path))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Channel {
    /// An archive of each skill, for claude.ai
    #[default]
    ClaudeAi,
    /// One archive of the skills as a Claude Code plugin, and its marketplace entry
    Plugin,
    /// A static site with .well-known/agent-skills/index.json, for `npx skills add`
    Index,
}

impl Channel {
    pub fn target(self) -> Target {
        match self {
            Self::ClaudeAi => Target::ClaudeAi,
            Self::Plugin => Target::ClaudeCode,
            Self::Index => Target::NpxSkills,
        }
    }
}
