//! The `skillcheck` command. The product is the command, so [`run`] is all that this crate exports.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod api;
mod base;
mod baseline;
mod cli;
mod config;
mod diagnostic;
mod discover;
mod fix;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(test)]
mod generated;
mod hosts;
mod inspect;
mod lint;
#[cfg(feature = "lsp")]
mod lsp;
#[cfg(feature = "mcp")]
mod mcp;
mod pack;
mod report;
mod rules;
mod skill;
mod tokens;
mod watch;

pub use cli::run;
