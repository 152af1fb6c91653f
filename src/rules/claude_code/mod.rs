//! Claude Code's own features.

pub mod body;
pub mod keys;
pub mod manifests;
