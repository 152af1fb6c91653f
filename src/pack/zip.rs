//! Writes the archive. Its bytes depend on nothing but the files' paths, contents and executable bits.

use std::io::{Cursor, Write};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::limits;
use crate::skill::File;
use crate::text::words::quote;

/// `files`, in their order, under `folder/`. There are no folder entries, which claude.ai may count as files.
pub fn write(folder: &str, files: &[File]) -> Result<Vec<u8>> {
    // The rules check the name too, but not if a problem that is only a warning hides the frontmatter.
    let is_plain = !folder.is_empty() && folder.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    ensure!(is_plain, "{} is not a valid archive name; give the skill a valid `name`", quote(folder));
    let size = files.iter().map(File::size).fold(0, u64::saturating_add);
    ensure!(size <= limits::SKILL_BYTES, "it is over skillcheck's limit of {} MiB", limits::SKILL_BYTES >> 20);
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(6))
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        // Text comes from memory, so it is what was checked. For other files, only the size was checked.
        let bytes = file.bytes().with_context(|| format!("cannot read {}", quote(&file.path)))?;
        ensure!(bytes.len() as u64 == file.size(), "{} changed while it was being packed", quote(&file.path));
        let mode = if file.is_executable() { 0o755 } else { 0o644 };
        writer.start_file(format!("{folder}/{}", file.path), options.unix_permissions(mode))?;
        writer.write_all(&bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}
