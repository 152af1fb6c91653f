//! The `skillcheck` command. The product is the command, so [`run`] is all that this crate exports.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

mod api;
mod cli;
mod compare;
mod config;
mod discover;
mod engine;
mod fix;
mod frontmatter;
mod fs;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(test)]
mod generated;
mod hosts;
mod inspect;
mod installed;
mod limits;
#[cfg(feature = "lsp")]
mod lsp;
#[cfg(feature = "mcp")]
mod mcp;
mod pack;
mod parallel;
mod paths;
mod plugin;
#[cfg(test)]
mod recorded;
mod report;
mod rules;
mod search;
mod skill;
mod split;
mod text;
mod tokens;
mod triggers;
mod watch;

pub use cli::run;
