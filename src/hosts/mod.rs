//! What each host accepts and does. A host is one file or folder here, and one line in `registry.rs`.

mod api;
mod claude_ai;
pub mod claude_code;
pub mod codex;
mod copilot_cli;
mod cursor;
mod gemini;
mod hermes;

mod npx_skills;
mod openai_api;
mod openclaw;
mod opencode;
mod spec;
mod vscode;

pub mod budget;
pub mod condition;
pub mod effect;
mod effects;
mod entry;
mod host;
pub mod keys;
pub mod limits;

mod loaded;
pub mod loading;
pub mod names;
pub mod parsers;
mod targets;
mod usual;

pub use effect::{Effect, Outcome, Severity};
pub use effects::{Effects, ExampleRuns, Stage};
pub use entry::{Installed, ListingEntry};
pub use host::{HostKind, Loader};
pub use loaded::{LoadError, Loaded, SkillFile};
pub use loading::is_simple_frontmatter;
pub use targets::Target;
pub use targets::Targets;
