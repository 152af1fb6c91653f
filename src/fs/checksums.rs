//! The list of hashes that `sha256sum -c` reads.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::source::FileSource;
use crate::limits;

pub const FILE: &str = "SHA256SUMS";
/// The other files that `pack` writes beside its archives.
pub const INDEX_FILE: &str = "index.json";
pub const ENTRY_SUFFIX: &str = ".marketplace-entry.json";

/// Hashes by file name.
pub type Checksums = BTreeMap<String, String>;

/// The list in `folder`; empty if there is none.
pub fn read(source: &dyn FileSource, folder: &Path) -> io::Result<Checksums> {
    let text = match source.read_text(&folder.join(FILE), limits::TEXT_FILE_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        read => read?,
    };
    let entries = text.split(['\r', '\n']).filter_map(|line| {
        let (hash, rest) = line.trim_end().split_once(' ')?;
        Some((rest.strip_prefix([' ', '*'])?.to_owned(), hash.to_owned()))
    });
    Ok(entries.collect())
}

pub fn render(checksums: &Checksums) -> String {
    checksums.iter().map(|(name, hash)| format!("{hash}  {name}\n")).collect()
}
