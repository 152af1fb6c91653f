//! `skillcheck explain`.

use anyhow::{Error, Result};

use super::print::{self, OutputFormat, Status};
use crate::commands::explain::Topics;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule, a frontmatter key, a host or a key of skillcheck.toml; without one, all are listed
    topic: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck explain
  skillcheck explain nested-reference
  skillcheck explain allowed-tools
  skillcheck explain codex
  skillcheck explain limits.body-lines";

pub fn run(args: &Args) -> Result<Status> {
    let topics = match &args.topic {
        Some(name) => Topics::named(name).map_err(Error::msg)?,
        None => Topics::all(),
    };
    match args.format {
        OutputFormat::Text if args.topic.is_some() => print::styled(&topics.pages(print::width()))?,
        OutputFormat::Text => print::wrapped(&topics.list())?,
        OutputFormat::Json => print::json(&topics.json())?,
    }
    Ok(Status::Clean)
}
