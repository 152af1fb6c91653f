//! Simulates each host's loader: where it splits a SKILL.md, how it parses the YAML, and what it repairs.

mod codex;
pub mod constructs;
mod field_loader;
mod gemini;
mod library;
mod loaded;
mod opencode;
mod results;
mod skills_ref;
mod yaml11;

pub use field_loader::FieldLoader;
pub use loaded::LoadError;
pub use results::{LoadResult, load_results};
pub use yaml11::legacy_type;
