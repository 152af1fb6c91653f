//! Finds the skills at the paths that the user names, and the set that each is installed with.

mod archives;
mod claude_plugin;
mod codex_plugin;
mod components;
mod found;
pub mod link_text;
mod locate;
mod location;
pub mod manifest;

mod named;
mod root;
mod search;
mod siblings;
mod skill_files;
mod unshipped;

pub use archives::archives_in;
pub use codex_plugin::CodexPlugin;
pub use components::{Agents, Components, Skills};
pub use found::{Found, SkipReason, Unreadable};
pub use location::{INDEX_FOLDER, InstallLocation, NotLoaded, SKILL_FILE, Set, is_host_folder};
pub use named::{ARCHIVE_EXTENSIONS, Discovery};
pub use root::{Kind, Root};
pub use siblings::MAX_SIBLINGS;
pub use unshipped::Unshipped;
