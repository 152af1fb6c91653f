//! The YAML of the frontmatter, and its keys.

pub mod fields;
pub mod keys;
pub mod portability;
mod swallowed_key;
pub mod yaml;
