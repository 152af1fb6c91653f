//! The only code that reads, lists or writes files, and the only code that knows the rules for ignoring them.
//!
//! Everywhere else, Clippy refuses the standard library's file functions; `clippy.toml` lists them.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod checkout;
pub mod checksums;
mod disk;
mod error;
pub mod git;
mod ignore;

mod memory;
mod pattern_filter;
mod patterns;
mod source;
pub mod staging;
mod tree;
pub mod write;
pub mod zip;

pub use disk::{Disk, as_entered};
pub use error::ReadError;

pub use ignore::{Filter, IgnoreFile};
pub use memory::Memory;
pub use pattern_filter::PatternFilter;
pub use patterns::PatternList;
pub use source::{DirEntry, FileKind, FileSource, MAX_SYMLINKS, Metadata, Next, too_many_symlinks};
pub use staging::Scratch;
pub use tree::FileTree;
