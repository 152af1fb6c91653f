//! The names beside a skill's folder. Every skill in a folder may ask for them, so they share one listing.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::fs::FileSource;

/// Skills in a larger folder are assumed not to refer to each other.
pub const MAX_SIBLINGS: usize = 1_000;

#[derive(Clone, Debug, Default)]
pub struct Siblings(Arc<OnceLock<Vec<OsString>>>);

impl Siblings {
    /// The names beside `folder` and its own, sorted; none if there are over `max` others.
    pub fn names(&self, source: &dyn FileSource, folder: &Path, max: usize) -> &[OsString] {
        let names = self.0.get_or_init(|| {
            // One more for the folder itself, and one to show that there are too many.
            let entries = folder.parent().and_then(|parent| source.list(parent, MAX_SIBLINGS + 2).ok());
            let mut names: Vec<_> = entries.into_iter().flatten().map(|(name, _)| name).collect();
            names.sort();
            names
        });
        if names.len() > max + 1 { &[] } else { names }
    }
}
