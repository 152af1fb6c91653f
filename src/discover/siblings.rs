//! What lies beside a skill. Each skill of a catalogue may ask, so they share one listing.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::Listing;

/// In a larger folder, no skill is taken to know its neighbours.
pub const MAX_SIBLINGS: usize = 1_000;

#[derive(Clone, Debug, Default)]
pub struct Siblings(Arc<OnceLock<Vec<OsString>>>);

impl Siblings {
    /// The names beside `folder`, sorted; none where there are over `most`.
    pub fn of<'a>(&'a self, folder: &'a Path, most: usize) -> impl Iterator<Item = &'a OsString> {
        let names = self.0.get_or_init(|| {
            // With the folder itself, and one more to tell that there are too many.
            let listing = folder.parent().and_then(|parent| Listing::read(parent, MAX_SIBLINGS + 2).ok());
            let mut names: Vec<_> = listing.into_iter().flat_map(|listing| listing.0).map(|entry| entry.name).collect();
            names.sort();
            names
        });
        let (few, own) = (if names.len() > most + 1 { &[] } else { &names[..] }, folder.file_name());
        few.iter().filter(move |name| Some(name.as_os_str()) != own)
    }
}
