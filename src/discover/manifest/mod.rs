//! Claude Code's plugin and marketplace manifests, as far as they decide what loads.

mod check;
mod hooks;
mod mistake;
mod plugin;
mod read;
mod remote;
mod role;

pub use hooks::relative_script;
pub use mistake::{Mistake, MistakeKind, PathProblem, Shape};
pub use plugin::{FILES, FOLDER, MARKETPLACE_PATH, PLUGIN, PLUGIN_PATH, Plugin, strings};
pub use read::Manifest;
pub use remote::SOURCE_TYPES;
pub use role::is_manifest;
