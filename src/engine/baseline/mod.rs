//! The findings that a project has accepted for now, so that only new ones are reported.

mod apply;
mod entries;
mod file;
mod version_1;

pub use apply::{BaselineChoice, Baselines, DEFAULT_FILE};
pub use file::describe_entries;
