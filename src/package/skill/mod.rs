//! One immutable skill: its files, frontmatter, Markdown and reference graph.

pub mod archive;
pub mod data;
pub mod entries;
pub mod fences;
mod file;
pub mod files;
mod folder;

pub mod graph;
pub mod links;
pub mod local_files;
pub mod markdown;
pub mod mentions;
mod model;
pub mod names;
pub mod outline;
pub mod programs;
pub mod trigger_files;

pub use file::File;
pub use folder::{list_archived, list_shared_files};
pub use local_files::has_local_name;
pub use model::{Skill, is_reference, is_sample};
