//! The YAML libraries that several hosts share.

pub mod constructs;
pub mod library;
mod yaml11;

pub use yaml11::{is_impossible_date, legacy_type};
