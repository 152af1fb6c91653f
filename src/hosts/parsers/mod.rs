//! The YAML libraries that several hosts share.

pub mod constructs;
pub mod javascript;
pub mod library;
pub mod libyaml;
mod yaml11;

pub use yaml11::{is_impossible_date, legacy_type};
