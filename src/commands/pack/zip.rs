//! An archive's entries, and the zip of them. Its bytes depend on nothing but their paths, contents and executable bits.

use std::io::{Seek, Write};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::fs::zip::Unpacked;
use crate::package::skill::File;
use crate::paths;
use crate::text::words::{self, quote};

/// A file of an archive. The same bytes are checked and written.
#[derive(Clone)]
pub struct ZipEntry {
    pub path: String,
    pub bytes: Arc<[u8]>,
    pub is_executable: bool,
}

impl ZipEntry {
    pub fn in_folder(&self, folder: &str) -> Self {
        Self { path: paths::join(folder, &self.path), ..self.clone() }
    }
}

/// Reads `files`, which may take up to `max_bytes`.
pub fn read(files: &[File], max_bytes: u64) -> Result<Vec<ZipEntry>> {
    let size = files.iter().map(File::size).fold(0, u64::saturating_add);
    ensure!(size <= max_bytes, "it is {} unpacked, over the limit of {} MiB", words::size(size), max_bytes >> 20);
    let entry = |file: &File| {
        let bytes = file.bytes().with_context(|| format!("cannot read {}", quote(&file.path)))?;
        Ok(ZipEntry { path: file.path.clone(), bytes: (*bytes).into(), is_executable: file.is_executable() })
    };
    files.iter().map(entry).collect()
}

/// What unpacking the zip of `entries` gives.
pub fn unpacked(entries: &[ZipEntry]) -> Unpacked {
    let mut unpacked = Unpacked::default();
    for ZipEntry { path, bytes, is_executable } in entries {
        unpacked.files.insert(path.into(), bytes.clone(), *is_executable);
        unpacked.paths.insert(path.clone());
    }
    unpacked
}

/// Writes no folder entries, which claude.ai may count as files.
pub fn write<W: Write + Seek>(sink: W, entries: &[ZipEntry]) -> Result<W> {
    let mut zip = ZipWriter::new(sink);
    for ZipEntry { path, bytes, is_executable } in entries {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(6))
            .last_modified_time(DateTime::DEFAULT)
            .system(System::Unix)
            .unix_permissions(if *is_executable { 0o755 } else { 0o644 });
        zip.start_file(path, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?)
}
