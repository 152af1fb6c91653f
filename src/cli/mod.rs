//! The command line. Each command has its own file, and only this module prints.

mod audit;
mod bundle;
mod completions;
#[cfg(feature = "network")]
mod connection;
mod diff;
mod doctor;
mod explain;
mod fix;
mod help;
mod hosts;
mod init;
mod input;
mod lint;
mod list;
#[cfg(feature = "lsp")]
mod lsp;
#[cfg(feature = "mcp")]
mod mcp;
mod new;
mod pack;
mod print;
#[cfg(feature = "network")]
mod remote;
mod show;
mod split;
mod tokens;
#[cfg(feature = "network")]
mod triggers;
#[cfg(feature = "network")]
mod upload;
#[cfg(feature = "network")]
mod uploader;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::parallel;

#[derive(Parser)]
#[command(name = "skillcheck", version, about, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck lint                      check every skill below this folder
  skillcheck lint --target all --fix   check for every host, and apply safe fixes
  skillcheck hosts skills/pdf          see what each host does with one skill
  skillcheck new fill-forms            create a skill
  skillcheck pack                      write dist/NAME.zip for each skill

Run `skillcheck help COMMAND` for the flags of a command.
Exit codes: 0 no errors, 1 errors found, 2 the run itself failed.";

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Check skills, and optionally fix them
    Lint(lint::Args),
    /// Write a config, and accept the findings that there are today
    Init(init::Args),
    /// List the skills, with their cost, findings and hosts
    List(list::Args),
    /// Move sections of a long body into references
    Split(split::Args),
    /// Show what a change does to cost, capabilities, hosts and findings
    Diff(diff::Args),
    /// Show what each host does with each skill
    Hosts(hosts::Args),
    /// Check skills, and zip them for claude.ai, a plugin or a web index
    Pack(pack::Args),
    /// Check skills, and send them to Anthropic's or OpenAI's Skills API
    #[cfg(feature = "network")]
    Upload(upload::Args),
    /// List or download the skills that are deployed to a Skills API
    #[cfg(feature = "network")]
    Remote(remote::Args),
    /// Count the tokens that skills add to the model's context
    Tokens(tokens::Args),
    /// Show what the model sees, and what a skill may do
    Show(show::Args),
    /// List what a skill or plugin may do, before you install it
    Audit(audit::Args),
    /// Test whether a model picks each skill for the right requests
    #[cfg(feature = "network")]
    Triggers(triggers::Args),
    /// Show which installed skills a host offers, and why not the others
    Doctor(doctor::Args),
    /// Explain a rule, a frontmatter key, a host or a config key
    Explain(explain::Args),
    /// Create a skill from a template
    New(new::Args),
    /// Run a language server on stdio, to show findings in an editor
    #[cfg(feature = "lsp")]
    Lsp(lsp::Args),
    /// Run a read-only MCP server on stdio, for an agent to check skills
    #[cfg(feature = "mcp")]
    Mcp(mcp::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

/// Runs the command that the process's arguments give.
pub fn run() -> ExitCode {
    let arguments = lint::protect_file_names(std::env::args_os().collect());
    let mut matches = help::grouped(Cli::command()).get_matches_from(arguments);
    let command = Cli::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit()).command;
    // Panics are caught and reported as errors; the default report could print a skill's text raw.
    std::panic::set_hook(Box::new(parallel::record_panic));
    let result = parallel::guard(|| match command {
        Command::Lint(args) => lint::run(&args),
        Command::Init(args) => init::run(&args),
        Command::List(args) => list::run(&args),
        Command::Split(args) => split::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Hosts(args) => hosts::run(&args),
        Command::Pack(args) => pack::run(&args),
        #[cfg(feature = "network")]
        Command::Upload(args) => upload::run(&args),
        #[cfg(feature = "network")]
        Command::Remote(args) => remote::run(&args),
        Command::Tokens(args) => tokens::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Audit(args) => audit::run(&args),
        #[cfg(feature = "network")]
        Command::Triggers(args) => triggers::run(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::New(args) => new::run(&args),
        #[cfg(feature = "lsp")]
        Command::Lsp(_) => lsp::run(),
        #[cfg(feature = "mcp")]
        Command::Mcp(args) => mcp::run(args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    });
    let status = match result {
        Ok(Ok(status)) => status,
        Ok(Err(error)) => print::failures(&[format!("{error:#}")]),
        Err(bug) => print::failures(&[bug]),
    };
    ExitCode::from(status as u8)
}
