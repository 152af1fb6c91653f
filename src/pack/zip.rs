//! Writes the archive. Its bytes depend on nothing but the files' paths, contents and executable bits.

use std::io::{Cursor, Read, Seek, Write};

use anyhow::{Context, Result, ensure};
use foldhash::HashSet;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use crate::skill::File;
use crate::text::words::quote;
use crate::{limits, paths};

/// `files`, in their order, under `folder`, which may be empty.
pub fn write(folder: &str, files: &[File]) -> Result<Vec<u8>> {
    let size = files.iter().map(File::size).fold(0, u64::saturating_add);
    ensure!(size <= limits::SKILL_BYTES, "it is over skillcheck's limit of {} MiB", limits::SKILL_BYTES >> 20);
    let mut writer = Writer::new(Cursor::new(Vec::new()));
    for file in files {
        writer.add_file(folder, file)?;
    }
    Ok(writer.finish()?.into_inner())
}

/// Writes no folder entries, which claude.ai may count as files. Of two entries with one path, the first stays.
pub struct Writer<W: Write + Seek> {
    zip: ZipWriter<W>,
    paths: HashSet<String>,
}

impl<W: Write + Seek> Writer<W> {
    pub fn new(sink: W) -> Self {
        Self { zip: ZipWriter::new(sink), paths: HashSet::default() }
    }

    pub fn add_file(&mut self, folder: &str, file: &File) -> Result<()> {
        // Text comes from memory, so it is what was checked. For other files, only the size was checked.
        let bytes = file.bytes().with_context(|| format!("cannot read {}", quote(&file.path)))?;
        ensure!(bytes.len() as u64 == file.size(), "{} changed while it was being packed", quote(&file.path));
        self.add(&paths::join(folder, &file.path), &bytes, file.is_executable())
    }

    pub fn add(&mut self, path: &str, bytes: &[u8], is_executable: bool) -> Result<()> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(6))
            .last_modified_time(DateTime::DEFAULT)
            .system(System::Unix)
            .unix_permissions(if is_executable { 0o755 } else { 0o644 });
        if self.paths.insert(path.to_owned()) {
            self.zip.start_file(path, options)?;
            self.zip.write_all(bytes)?;
        }
        Ok(())
    }

    /// Adds the entries of another archive, without compressing them again.
    pub fn merge(&mut self, archive: impl Read + Seek) -> Result<()> {
        let mut archive = ZipArchive::new(archive)?;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            if self.paths.insert(entry.name()?.into_owned()) {
                self.zip.raw_copy_file(entry)?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<W> {
        Ok(self.zip.finish()?)
    }
}
