//! The only code that reads, lists or writes files, and the only code that knows the rules for ignoring them.
//!
//! Everywhere else, Clippy refuses the standard library's file functions; `clippy.toml` lists them.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

pub mod checksums;
mod deleted;
mod disk;
pub mod earlier;
mod git;
mod ignore;
mod listed;
mod memory;
mod overlay;
mod pattern_filter;
mod patterns;
mod scratch;
mod source;
pub mod staging;
mod tree;
pub mod write;
pub mod write_all;
pub mod zip;

pub use deleted::deleted_files;
pub use disk::Disk;
pub use git::{Repository, blob_id};
pub use ignore::{Filter, IgnoreFile};
pub use memory::Memory;
pub use pattern_filter::PatternFilter;
pub use patterns::PatternList;
pub use scratch::Scratch;
pub use source::{DirEntry, FileKind, FileSource, Next};
pub use tree::{FileTree, NotCheckedOut};
