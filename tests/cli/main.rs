//! Tests of the command as users run it. One crate, so that the binary is linked once.

mod audit;
mod ci;
#[cfg(unix)] // Needs symlinks.
mod compatibility;
mod diff;
mod docs;
mod doctor;
mod explain;
mod files;
mod fix;
mod hosts;
mod layers;
mod lint;
#[cfg(feature = "lsp")]
mod lsp;
#[cfg(feature = "mcp")]
mod mcp;
mod new;
mod output;
mod pack;
#[cfg(unix)] // Needs symlinks, file modes and a shell.
mod properties;
mod rules;
mod show;
mod split;
mod support;
mod team;
mod tokens;
mod triggers;
mod upload;
