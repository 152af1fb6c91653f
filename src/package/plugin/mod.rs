//! Plugins and marketplaces, for every host. No other module reads what a manifest means.

mod check;
mod claude;
mod codex;
mod components;
mod manifest;
mod mistake;

pub use check::{SOURCE_TYPES, relative_script};
pub use claude::{ClaudePlugin, Declared, LoadRoute};
pub use codex::CodexPlugin;
pub use components::{Agents, Component, Components, Skills};
pub use manifest::*;
pub use mistake::{JsonShape, ManifestFailure, Mistake, MistakeKind, PathProblem};
