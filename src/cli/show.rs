//! `skillcheck show`.

use anyhow::{Result, bail};

use super::input::{self, Input, TokenArgs};
use super::print::{self, OutputFormat, Status};
use crate::commands::show::view::{HostEntry, View};
use crate::commands::show::{self, report};
use crate::config::{self, Flags};
use crate::engine::Checker;
use crate::hosts::{Target, Targets};
use crate::package::discover::Found;
use crate::paths;
use crate::text::safe::safe;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(long, value_name = "HOST", help = target_help())]
    target: Option<String>,
    /// The text that the user types after the skill's name; it is put into the body as in Claude Code
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    arguments: Option<String>,
    /// Print only the <available_skills> block, for the system prompt of your own agent
    #[arg(long, conflicts_with_all = ["arguments", "format"])]
    prompt: bool,
    #[command(flatten)]
    token_args: TokenArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    #[command(flatten)]
    input: Input,
}

fn target_help() -> String {
    let ids: Vec<&str> = Targets::with_model().iter().map(Target::id).collect();
    let default = "the host that reads the folder where the skill is, or else claude-code";
    format!("The host: {} [default: {default}]", ids.join(", "))
}

const EXAMPLES: &str = "\
Nothing in a skill is ever run.

Examples:
  skillcheck show skills/pdf
  skillcheck show downloaded.zip
  skillcheck show skills/deploy --arguments 'staging \"v2 beta\"'
  skillcheck show --prompt";

impl Args {
    fn target(&self) -> Result<Option<Targets>> {
        let targets = config::parse_targets(self.target.as_slice())?;
        match targets {
            Some(Targets::ALL) => bail!("`show` accepts only one host; use `skillcheck hosts` to compare hosts"),
            Some(one) if one.contains(Target::NpxSkills) => {
                bail!("npx skills only installs skills; it does not show them to a model")
            }
            _ => Ok(targets),
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let (checker, found) = args.input.find(Flags { targets: args.target()?, ..args.token_args.flags() })?;
    if args.prompt {
        return print_prompt(&checker, &found);
    }
    let (tokenizer, arguments) = (input::tokenizer(&found), args.arguments.as_deref());
    let (views, failures) = checker.map_skills(&found, |skill| View::new(&skill, tokenizer, arguments));
    match args.format {
        OutputFormat::Text => print::styled(&report::text(&views, tokenizer, arguments.is_some(), print::width()))?,
        OutputFormat::Json => print::json(&report::json(&views, tokenizer))?,
    }
    Ok(print::failures(&failures))
}

fn print_prompt(checker: &Checker, found: &Found) -> Result<Status> {
    let (host_entries, failures) = checker.map_skills(found, |skill| HostEntry::from_skill(&skill));
    print::plain(&show::prompt(&host_entries))?;
    for (host_entry, why) in
        host_entries.iter().filter_map(|host_entry| Some((host_entry, host_entry.unlisted_reason.as_ref()?)))
    {
        print::note(&safe!("Left out {}: {}.", paths::display(&host_entry.location), why));
    }
    Ok(print::failures(&failures))
}
