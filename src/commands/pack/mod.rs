//! Turns skills into archives. Each is built in memory, checked as `lint` checks an archive, and zipped from
//! the bytes that were checked.

mod adapt;
mod bundle;
mod contents;
mod frontmatter;
pub mod report;

mod index;
mod names;
mod output;
mod packer;
mod plugin;
mod release;
mod shared;
mod take_in;
mod zip;

pub use contents::{BundleChange, Contents};
pub use contents::{PackResult, PackRow};
pub use output::Channel;
pub use output::Output;
#[cfg(fuzzing)]
pub use packer::adapted;
pub use packer::{PackOptions, Packer, for_each_adapted};
pub use plugin::PLACEHOLDER_URL;
pub use release::{Release, Request};
pub use zip::{ZipEntry, write as write_zip};
