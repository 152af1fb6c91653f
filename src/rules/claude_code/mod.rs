//! Claude Code's own features.

pub mod body;
pub mod calls;
pub mod commands;
pub mod components;
pub mod keys;
pub mod manifests;
pub mod tool_rules;
pub mod variables;
