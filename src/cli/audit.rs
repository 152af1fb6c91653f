//! `skillcheck audit`.

use std::path::PathBuf;

use anyhow::Result;

use super::print::{self, OutputFormat, Status};
use crate::commands::audit::{Audit, report};
use crate::fs::{Disk, FileTree};
use crate::hosts::Severity;

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// Folders, or .zip or .skill archives, that hold skills or plugins
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Show every item in full, and not only the start of a long list
    #[arg(long)]
    all: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    /// Accepted as in the other commands; an audit never reads a config
    #[arg(long, hide = true)]
    isolated: bool,
}

const NOTES: &str = "\
Nothing is run. Config files, ignore files, baselines and suppression comments have no effect.

Exit codes: 0 the report was made, 1 a safety finding is an error, 2 the run itself failed.

Examples:
  skillcheck audit downloaded.zip
  skillcheck audit vendor/some-plugin --all";

pub fn run(args: &Args) -> Result<Status> {
    let audit = Audit::new(&FileTree::new(Disk).source(), &args.paths);
    // A report about nothing would look like a quiet one.
    if audit.parts.is_empty() && audit.not_examined.is_empty() && !audit.failures.is_empty() {
        return Ok(print::failures(&audit.failures));
    }
    match args.format {
        OutputFormat::Text => print::styled(&report::text(&audit, args.all, print::width()))?,
        OutputFormat::Json => print::json(&report::json(&audit))?,
    }
    let has_errors = audit.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    Ok(print::failures(&audit.failures).max(Status::findings_if(has_errors)))
}
