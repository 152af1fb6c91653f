//! Turns a download, which is untrusted, into an archive that is safe to unpack and ready to upload.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::client::Client;
use super::skills::Deployed;
use crate::commands::pack::{ZipEntry, write_zip};
use crate::frontmatter::Frontmatter;
use crate::fs::FileSource;
use crate::fs::zip::{Unpacked, unpack};
use crate::limits;
use crate::package::SKILL_FILE;
use crate::text::words::{self, quote};

impl Client {
    /// A zip with the version's files under `NAME/`.
    pub fn download_skill(&self, skill: &Deployed, version_id: &str) -> Result<Vec<u8>> {
        let bytes = self.skills().download(self, &skill.skill_id, version_id).map_err(|mut error| {
            if matches!(error.status, Some(400 | 404)) {
                error.help = "check the version's id; `skillcheck remote list` shows them".into();
            }
            error
        })?;
        rebuild(&skill.name, &bytes).or_else(|problem| {
            let (name, problem) = (quote(&skill.name), self.sanitize(&format!("{problem:#}")));
            bail!("the download of {name} was not saved: {problem}; choose another version with `--version ID`")
        })
    }
}

/// Zips the checked files again, so that nothing is saved that another unzip program could read differently.
fn rebuild(name: &str, download: &[u8]) -> Result<Vec<u8>> {
    let unpacked = unpack(download)?;
    check_entries(&unpacked)?;
    let main = skill_file(&unpacked)?;
    check_name(name, &unpacked, main)?;
    let folder = &main[..main.len() - SKILL_FILE.len()];
    let mut entries = Vec::new();
    for path in &unpacked.paths {
        let inside = path.strip_prefix(folder).with_context(|| format!("{} is outside the skill", quote(path)))?;
        let is_executable = unpacked.files.metadata(Path::new(path))?.is_executable == Some(true);
        let bytes = unpacked.files.read(Path::new(path), limits::SKILL_BYTES)?;
        entries.push(ZipEntry { path: format!("{name}/{inside}"), bytes: bytes.into(), is_executable });
    }
    Ok(write_zip(Cursor::new(Vec::new()), &entries)?.into_inner())
}

fn check_entries(unpacked: &Unpacked) -> Result<()> {
    let other = &unpacked.other_entries;
    let has_control_character = |path: &&String| path.chars().any(char::is_control);
    let problems = [
        (other.unsafe_names.first(), "leads out of the archive"),
        (other.symlinks.first(), "is a symlink"),
        (other.repeated_names.first(), "is in the archive twice"),
        (unpacked.paths.iter().find(has_control_character), "has a control character in its name"),
    ];
    for (path, problem) in problems {
        if let Some(path) = path {
            bail!("{} {problem}", quote(&words::printable(path)));
        }
    }
    Ok(())
}

/// The SKILL.md at the root, or else in a top-level folder.
fn skill_file(unpacked: &Unpacked) -> Result<&str> {
    let is_main = |path: &str| path.eq_ignore_ascii_case(SKILL_FILE);
    let at_root = unpacked.paths.iter().find(|path| is_main(path));
    let in_folder = || unpacked.paths.iter().find(|path| path.split_once('/').is_some_and(|(_, rest)| is_main(rest)));
    Ok(at_root.or_else(in_folder).with_context(|| format!("it has no {SKILL_FILE}"))?)
}

/// `upload` goes by the name inside the archive, so a wrong name would replace another skill.
fn check_name(name: &str, unpacked: &Unpacked, main: &str) -> Result<()> {
    let text = unpacked.files.read_text(Path::new(main), limits::TEXT_FILE_BYTES)?;
    if let Some(theirs) = Frontmatter::parse(&text).text("name") {
        ensure!(theirs.trim() == name, "it contains the skill {}", quote(theirs));
    }
    Ok(())
}
