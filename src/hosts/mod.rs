//! What each host accepts and does. `docs/hosts.md` is generated from this module.

pub mod claude_code;
mod fate;
pub mod fates;
pub mod keys;
pub mod limits;
pub mod listing;
pub mod reading;
#[cfg(test)]
pub mod sources;

pub use fate::{Fate, Fates, Outcome};
