//! A private temporary folder for another program to work in.

use std::path::Path;
use std::{fs, io};

use tempfile::TempDir;

/// The folder is deleted when this is dropped.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        tempfile::Builder::new().prefix("skillcheck-").tempdir().map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Creates the file at the relative `path`, and the folders above it.
    pub fn write(&self, path: &str, text: &str) -> io::Result<()> {
        let path = self.path().join(path);
        super::write::create_parent(&path)?;
        fs::write(path, text)
    }
}
