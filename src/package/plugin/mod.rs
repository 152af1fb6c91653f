//! Plugins and marketplaces, for every host. No other module reads what a manifest means.

mod check;
mod claude;
mod codex;
mod components;
mod manifest;
mod marketplace;
mod mistake;
pub mod programs;
pub mod schema;
pub mod shape;

pub use check::SOURCE_TYPES;
pub use claude::{ClaudePlugin, Declared, LoadRoute};
pub use codex::CodexPlugin;
pub use components::{Agents, Component, Components, Skills, markdown_files};
pub use manifest::*;
pub use mistake::{ManifestFailure, Mistake, MistakeKind, PathProblem, ProgramProblem};
