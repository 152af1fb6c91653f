//! Reads files from disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::limits::{self, too_large};
use crate::text::source::{Encoding, Source};

impl Source {
    /// Reads a regular file of at most [`limits::TEXT_FILE_BYTES`].
    pub fn read(path: &Path) -> io::Result<Self> {
        Self::read_up_to(path, limits::TEXT_FILE_BYTES)
    }

    pub fn read_up_to(path: &Path, limit: u64) -> io::Result<Self> {
        // Opening a named pipe would wait for a writer.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        read_bytes(path, limit).map(Self::decode)
    }

    /// As [`Source::read`], for a file that a listing has shown to be regular.
    pub fn read_regular(path: &Path) -> io::Result<Self> {
        read_bytes(path, limits::TEXT_FILE_BYTES).map(Self::decode)
    }

    /// Reads a file that is of no use unless all of it decodes, such as a config.
    pub fn read_text(path: &Path, limit: u64) -> io::Result<String> {
        let source = Self::read_up_to(path, limit)?;
        match source.encoding {
            Encoding::Utf8 | Encoding::Utf16 => Ok(source.text),
            Encoding::Other(_) | Encoding::Binary => Err(io::Error::other("not UTF-8 text; save it as UTF-8")),
        }
    }
}

/// Reads a file known to be regular, refusing one over `limit` with [`io::ErrorKind::FileTooLarge`].
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > limit {
        return Err(too_large(length, limit));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
