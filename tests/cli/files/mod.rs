//! Which files are read, and how: git, symlinks, encodings and limits.

mod checkouts;
mod discover;
pub mod encodings;
#[cfg(target_os = "linux")]
mod git_agreement;
mod limits;
mod membership;
