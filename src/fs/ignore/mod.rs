//! Which files git ignores, and which a `.skillignore` keeps out of a bundle.

mod filter;
mod scope;

pub use filter::{Filter, Purpose};
pub use scope::{IgnoreCache, IgnoreFile};
