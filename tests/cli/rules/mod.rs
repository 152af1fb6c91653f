//! What each rule reports, and what it leaves alone.

mod conventions;
mod evidence;
pub mod examples;
mod frontmatter;
mod harmless;
mod load_commands;
mod pages;
mod plugins;
mod references;
mod trigger_files;
mod written_forms;
