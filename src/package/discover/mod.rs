//! Finds the skills at the paths that the user names, and the set that each is installed with.

mod archives;

mod found;
mod in_plugin;
pub mod link_text;
mod locate;
mod location;

mod named;
mod root;
mod search;

mod skill_files;
mod unshipped;

pub use archives::{PluginArchive, archives_in, is_archive};
pub use found::{Found, SkipReason, Unreadable};
pub use locate::Locations;
pub use location::{INDEX_FOLDER, InstallLocation, NotLoaded, Set, is_host_folder};
pub use named::{ARCHIVE_EXTENSIONS, Discovery};
pub use root::{MAX_SIBLINGS, Packed, Root, RootKind};
pub use skill_files::{loose_skill, misnamed_skill_file};

pub use unshipped::Unshipped;
