//! Claude Code's own features.

pub mod body;
pub mod calls;
mod components;
pub mod keys;
pub mod manifests;
