//! `skillcheck completions`.

use std::collections::BTreeSet;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;

use super::print::{self, Status};
use crate::commands::explain::Topics;
use crate::hosts::{Target, Targets};
use crate::rules;
use crate::text::safe::SafeText;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write the script for
    shell: Shell,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck completions bash > ~/.local/share/bash-completion/completions/skillcheck
  skillcheck completions zsh > ~/.zfunc/_skillcheck      ~/.zfunc must be in your fpath
  skillcheck completions fish > ~/.config/fish/completions/skillcheck.fish
  skillcheck completions powershell >> $PROFILE";

pub fn run(args: &Args, mut command: Command) -> Result<Status> {
    // Subcommands have no arguments until the command is built.
    command.build();
    let mut command = command.mut_subcommands(|command: Command| command.mut_args(with_values));
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "skillcheck", &mut script);
    print::plain(&SafeText::lines(&String::from_utf8_lossy(&script)))?;
    Ok(Status::Clean)
}

/// clap takes only names that live as long as the process, which ends once the script is printed.
fn topics() -> BTreeSet<&'static str> {
    Box::leak(Box::new(Topics::all())).names().into_iter().map(|(name, _)| name).collect()
}

/// Adds the known targets and rules. The real parser accepts any word for these, so that the config's checks can
/// suggest the right one.
fn with_values(argument: Arg) -> Arg {
    match argument.get_value_names().and_then(<[_]>::first).map(|name| name.as_str()) {
        Some("TARGET") => argument.value_parser(PossibleValuesParser::new(Targets::ids())),
        Some("HOST") => argument.value_parser(PossibleValuesParser::new(Targets::with_model().iter().map(Target::id))),
        Some("RULE") => argument.value_parser(PossibleValuesParser::new(rules::names())),
        Some("TOPIC") => argument.value_parser(PossibleValuesParser::new(topics())),
        _ => argument,
    }
}
