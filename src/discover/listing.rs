//! A folder's entries. The search keeps those of skills, so that no folder is listed twice.

use std::ffi::OsString;
use std::fs::{self, FileType};
use std::io;
use std::path::Path;
use std::sync::Arc;

#[derive(Debug)]
pub struct Listing(pub Vec<Entry>);

#[derive(Debug)]
pub struct Entry {
    pub name: OsString,
    /// A symlink is not followed.
    pub kind: FileType,
    /// For a folder that has been listed too.
    pub inside: Option<Arc<Listing>>,
}

impl Listing {
    /// The first `most` entries of `folder`.
    pub fn read(folder: &Path, most: usize) -> io::Result<Self> {
        let entries = fs::read_dir(folder)?.take(most).map(|entry| {
            entry.and_then(|entry| Ok(Entry { name: entry.file_name(), kind: entry.file_type()?, inside: None }))
        });
        entries.collect::<io::Result<_>>().map(Self)
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.name == name)
    }

    /// Whether `name` may lead to an entry, as it does in any letter case on some disks.
    pub fn may_hold(&self, name: &str) -> bool {
        self.0.iter().any(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    /// The names of all but the folders.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|entry| !entry.kind.is_dir()).filter_map(|entry| entry.name.to_str())
    }
}
