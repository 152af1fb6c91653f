//! The `skillcheck` command. The product is the command line; this crate has no other interface.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod base;
mod config;
mod discover;
mod tokens;

pub fn run() -> std::process::ExitCode { std::process::ExitCode::SUCCESS }
