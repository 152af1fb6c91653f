//! `skillcheck explain`.

use std::path::Path;

use anyhow::{Error, Result};

use super::print::{self, OutputFormat, Status};
use crate::commands::explain::{Topics, settings};
use crate::engine::{Checker, Options};
use crate::fs::{Disk, FileSource, FileTree};
use crate::package::SKILL_FILE;
use crate::paths;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule, a frontmatter key, a host, a key of skillcheck.toml, or a path to see its settings; without one, all are listed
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
  skillcheck explain limits.body-lines
  skillcheck explain skills/pdf";

pub fn run(args: &Args) -> Result<Status> {
    let topics = match &args.topic {
        Some(name) => match Topics::named(name) {
            Err(_) if Disk.exists(Path::new(name)) => {
                return show_settings(&paths::absolute(Path::new(name)), args.format);
            }
            topics => topics.map_err(Error::msg)?,
        },
        None => Topics::all(),
    };
    match args.format {
        OutputFormat::Text if args.topic.is_some() => print::styled(&topics.pages(print::width()))?,
        OutputFormat::Text => print::wrapped(&topics.list())?,
        OutputFormat::Json => print::json(&topics.json())?,
    }
    Ok(Status::Clean)
}

fn show_settings(path: &Path, format: OutputFormat) -> Result<Status> {
    let (folder, file) = match Disk.is_dir(path) {
        true => (path, Some(path.join(SKILL_FILE)).filter(|file| Disk.exists(file)).unwrap_or(path.to_owned())),
        false => (path.parent().unwrap_or(path), path.to_owned()),
    };
    let config = Checker::new(FileTree::checkout(&[]), Options::default())?.config_for(folder)?;
    match format {
        OutputFormat::Text => print::wrapped(&settings::text(&config, &file))?,
        OutputFormat::Json => print::json(&settings::json(&config, &file))?,
    }
    Ok(Status::Clean)
}
