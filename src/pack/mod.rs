//! Turns skills into archives. A bundle is built in memory, checked, and zipped from the bytes that were checked.

mod adapt;
mod bundle;
mod contents;
mod frontmatter;
mod output;
mod packer;
mod shared;
mod spans;
mod zip;

pub use contents::{Change, Contents};
pub use output::{Output, Written};
#[cfg(fuzzing)]
pub use packer::adapted;
pub use packer::{Options, Packer};
