//! Tests of the command as users run it. One crate, so that the binary is linked once.

mod action;
mod audit;
mod baseline;
mod ci_formats;
#[cfg(unix)]
mod compatibility;
mod config;
mod diff;
mod discover;
mod docs;
mod doctor;
mod download;
mod explain;
mod file_source;
mod filters;
mod fix;
#[cfg(unix)]
mod fix_diff;
mod fix_properties;
mod fix_safety;
mod git;
#[cfg(target_os = "linux")]
mod git_agreement;
mod layers;
mod limits;
mod lint;
mod listing;
mod load_commands;
mod loaders;
#[cfg(feature = "lsp")]
mod lsp;
mod markdown;
mod matrix;
#[cfg(feature = "mcp")]
mod mcp;
mod mistakes;
mod mock;
mod more_fixes;
mod new;
mod noise;
mod overview;
mod pack;
mod phrasings;
mod plugins;
mod pre_commit;
mod process;
mod real_mistakes;
mod references;
mod rule_examples;
mod rule_pages;
mod safe_output;
mod shipped_skill;
mod show;
mod split;
mod statistics;
mod streams;
mod support;
mod suppress;
mod tokens;
mod trigger_files;
mod triggers;
mod upload;
mod variants;
mod watch;
mod width;
