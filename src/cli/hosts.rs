//! `skillcheck hosts`.

use std::path::PathBuf;

use anyhow::Result;
use foldhash::HashMap;

use super::input::Input;
use super::print::{self, OutputFormat, Status};
use crate::commands::hosts::{self, HostFolder, HostsRow};
use crate::commands::pack;
use crate::commands::pack::Packer;
use crate::config::{self, Flags};
use crate::engine::outcomes;
use crate::engine::outcomes::OnHost;
use crate::hosts::Target;
use crate::hosts::Targets;
use crate::package::discover::Root;
use crate::paths;

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// Show only these hosts [default: all]
    #[arg(long, value_name = "TARGET", value_delimiter = ',')]
    target: Vec<String>,
    /// For a host that takes an archive, show what it does with what `pack --adapt` would ship
    #[arg(long)]
    adapt: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    #[command(flatten)]
    input: Input,
}

const NOTES: &str = "\
Outcomes:
  loads      the host loads the skill as it is written
  altered    the host loads it, but truncates or replaces a description, or ignores a setting
  rejected   the host refuses it, skips it or does not find it
  unknown    the host's behaviour is not known


An outcome assumes that the skill is installed where the host looks. For a skill in a folder such as
.claude/skills, a last line names the hosts that do not read that folder.

This command only reports. To make CI fail on a host's errors, run `skillcheck lint --target HOST`.

Examples:
  skillcheck hosts skills/pdf
  skillcheck hosts --target codex,gemini";

pub fn run(args: &Args) -> Result<Status> {
    let targets = config::parse_targets(&args.target)?.unwrap_or(Targets::ALL);
    let (mut checker, found) = args.input.find(Flags::default())?;
    let outcome =
        |packer: &Packer, root: &Root, host: Target| outcomes::for_hosts(&packer.as_shipped(root), host.into());
    let mut adapted: HashMap<PathBuf, Vec<OnHost>> = HashMap::default();
    for (file, outcomes) in pack::for_each_adapted(&mut checker, &found, args.adapt, |_| targets, outcome)? {
        adapted.entry(file).or_default().extend(outcomes);
    }
    let (rows, failures) = checker.map_skills(&found, |skill| {
        let folder = skill.root.host_folder().map(|name| HostFolder { name, not_read_by: targets.not_reading(name) });
        let own = adapted.get(&skill.root.file).map_or(&[][..], Vec::as_slice);
        let as_shipped = |on: OnHost| own.iter().find(|it| it.host == on.host).cloned().unwrap_or(on);
        Ok(HostsRow {
            name: skill.name().into(),
            path: paths::display(skill.root.path()),
            hosts: outcomes::for_hosts(&skill, targets).into_iter().map(as_shipped).collect(),
            folder,
        })
    });
    match args.format {
        OutputFormat::Text => print::styled(&hosts::text(&rows, print::width()))?,
        OutputFormat::Json => print::json(&hosts::json(&rows))?,
    }
    Ok(print::failures(&failures))
}
