//! The `skillcheck` command. The product is the command, so [`run`] is all that this crate exports.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
// What only the network commands or the servers call is unused without them.
#![cfg_attr(not(all(feature = "network", feature = "lsp", feature = "mcp")), allow(dead_code, unused_imports))]
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

mod cli;
mod commands;
mod config;
mod engine;
mod frontmatter;
mod fs;
#[cfg(fuzzing)]
pub mod fuzzing;
mod hosts;
mod inspect;
mod limits;
mod output;
mod package;
mod parallel;
mod paths;
mod rules;
mod servers;
#[cfg(test)]
mod tests;
mod text;
mod tokens;

pub use crate::cli::run;
