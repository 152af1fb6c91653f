//! Claude Code's own features.

pub mod body;
pub mod calls;
pub mod commands;
pub mod hooks;
pub mod keys;
mod manifest_paths;
pub mod manifests;
pub mod plugin_files;
mod shapes;
pub mod tool_rules;
pub mod variables;
