//! `skillcheck doctor`.

use anyhow::Result;

use super::print::{self, OutputFormat, Status};
use crate::commands::doctor::{self, Machine, report};
use crate::fs::Disk;
use crate::fs::FileSource;
use crate::hosts::Target;
use crate::package::SKILL_FILE;

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// Explain only the skill with this name or path. A plugin's skill may be named without `PLUGIN:`
    name: Option<String>,
    #[arg(long, value_name = "HOST", default_value = "claude-code", help = target_help())]
    target: String,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

fn target_help() -> String {
    format!("The host: {}", doctor::agents().iter().map(Target::id).collect::<Vec<_>>().join(", "))
}

const NOTES: &str = "\
Run it in the folder where you start the host. It reads skills, manifests and settings, and writes nothing.

Exit codes: 0 the report was made, 1 NAME is not found or has a problem, 2 a settings file is damaged
or the run itself failed.

Examples:
  skillcheck doctor
  skillcheck doctor fill-forms
  skillcheck doctor --target codex";

pub fn run(args: &Args) -> Result<Status> {
    let host = doctor::parse_host(&args.target)?;
    // Hosts know a skill by its folder's name.
    let folder = args.name.as_deref().map(|typed| crate::paths::absolute(typed.trim_end_matches(SKILL_FILE).as_ref()));
    let folder = folder.filter(|folder| Disk.is_file(&folder.join(SKILL_FILE)));
    let name = folder.as_deref().map(crate::paths::name_of).or(args.name.as_deref());
    let machine = Machine::from_environment(&Disk)?;
    let installation = doctor::examine(&machine, host, name);
    match args.format {
        OutputFormat::Text => print::wrapped(&report::text(&machine, &installation, name))?,
        OutputFormat::Json => print::json(&report::json(&machine, &installation, name))?,
    }
    let has_problem = name.is_some_and(|name| !installation.is_healthy(name));
    Ok(print::failures(&installation.errors).max(Status::findings_if(has_problem)))
}
