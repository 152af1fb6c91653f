//! What each host accepts and does. `docs/hosts.md` is generated from this module.

pub mod claude_code;
mod effect;
pub mod effects;
pub mod keys;
pub mod limits;
pub mod listing;
pub mod loaders;
#[cfg(test)]
pub mod sources;

pub use effect::{Effect, Effects, Outcome};
