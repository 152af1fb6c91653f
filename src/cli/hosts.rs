//! `skillcheck hosts`.

use anyhow::Result;

use super::input::Input;
use super::output::Output;
use super::print;
use super::status::Status;
use crate::config::{self, Flags};
use crate::engine::outcomes;
use crate::paths;
use crate::report::hosts::{self, HostsRow};
use crate::target::Targets;

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// Show only these hosts [default: all]
    #[arg(long, value_name = "TARGET", value_delimiter = ',')]
    target: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Output,
    #[command(flatten)]
    input: Input,
}

const NOTES: &str = "\
Outcomes:
  loads      loaded as written
  altered    loaded, but a description is cut or replaced, or a setting is ignored
  rejected   refused, skipped or never found
  unknown    the host's behaviour is not known

This command only reports. To fail CI for a host, run `skillcheck lint --target HOST`.

Examples:
  skillcheck hosts skills/pdf
  skillcheck hosts --target codex,gemini";

pub fn run(args: &Args) -> Result<Status> {
    let targets = config::parse_targets(&args.target)?.unwrap_or(Targets::ALL);
    let (checker, found) = args.input.find(Flags::default())?;
    let (rows, failures) = checker.map_skills(&found, |skill| {
        Ok(HostsRow { path: paths::display(skill.root.path()), hosts: outcomes::for_hosts(&skill, targets) })
    });
    match args.format {
        Output::Text => print::styled(&hosts::text(&rows))?,
        Output::Json => print::json(&hosts::json(&rows))?,
    }
    Ok(print::failures(&failures))
}
