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
#[cfg(test)]
mod generated;
mod hosts;
mod inspect;
mod lint;
mod pack;
mod report;
mod rules;
mod skill;
mod tokens;

pub use cli::run;
