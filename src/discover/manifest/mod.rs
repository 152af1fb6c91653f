//! Claude Code's plugin and marketplace manifests, as far as they decide which skills load.

mod check;
mod mistake;
mod plugin;
mod read;

pub use mistake::{Mistake, MistakeKind, PathProblem, Shape};
pub use plugin::{FILES, FOLDER, PLUGIN, Plugin, strings};
pub use read::{Manifest, is_manifest};
