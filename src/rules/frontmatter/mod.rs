//! The YAML of the frontmatter, and its keys.

pub mod fields;
pub mod keys;
pub mod portability;
pub mod yaml;
