//! `skillcheck split`.

use anyhow::{Result, bail};

use super::input::Input;
use super::output::OutputFormat;
use super::print;
use super::status::Status;
use crate::config::{self, Flags};
use crate::fs::write_all::{Change, write_all};
use crate::report;
use crate::split::{self, Plan};
use crate::text::safe::safe;
use crate::tokens::Tokenizer;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Move the section with this heading, and no other; can be repeated
    #[arg(long, value_name = "HEADING", allow_hyphen_values = true)]
    section: Vec<String>,
    /// Print the changes as a diff, and write nothing; exits with 1 if there are any
    #[arg(long)]
    diff: bool,
    /// The hosts to check the result for, separated by commas, or `all` [default: as for `lint`]
    #[arg(long, value_name = "TARGET", value_delimiter = ',')]
    target: Vec<String>,
    /// The tokenizer to count with [default: that of the skill's host]
    #[arg(long, value_enum)]
    tokenizer: Option<Tokenizer>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    #[command(flatten)]
    input: Input,
}

const EXAMPLES: &str = "\
No text is rewritten or lost. A skill that cannot be split safely is left as it is.

Examples:
  skillcheck split skills/pdf --diff
  skillcheck split skills/pdf
  skillcheck split skills/pdf --section 'Form fields' --section Examples";

pub fn run(args: &Args) -> Result<Status> {
    if args.input.named().is_empty() {
        bail!("name the skill to split, or `.` for every skill below this folder");
    }
    let flags = Flags { targets: config::parse_targets(&args.target)?, tokenizer: args.tokenizer, ..Flags::default() };
    let (checker, found) = args.input.find(flags)?;
    if !args.section.is_empty() && found.roots.len() > 1 {
        bail!("`--section` is for one skill, but there are {}", found.roots.len());
    }
    let (mut plans, mut failures) =
        checker.map_skills(&found, |skill| split::plan(checker.tree(), &skill, &args.section));
    if !args.diff {
        plans.retain(|plan| write(plan).map_err(|error| failures.push(format!("{error:#}"))).is_ok());
    }
    match args.format {
        OutputFormat::Json => print::json(&report::split::json(&plans, !args.diff))?,
        OutputFormat::Text if plans.is_empty() => {}
        OutputFormat::Text if args.diff => {
            print::plain(&report::split::diff(&**checker.tree(), &plans))?;
            print::note(&report::split::text(&plans, false));
        }
        OutputFormat::Text => print::plain(&(report::split::text(&plans, true) + safe!("\n")))?,
    }
    let is_unfinished = |plan: &Plan| plan.refusal.is_some() || (args.diff && !plan.files.is_empty());
    Ok(print::failures(&failures).max(Status::findings_if(plans.iter().any(is_unfinished))))
}

fn write(plan: &Plan) -> Result<()> {
    let changes = plan.files.iter().map(|it| Change {
        path: &it.path,
        old: it.old.as_ref().map(|old| old.bytes()),
        new: &it.new,
    });
    write_all(&changes.collect::<Vec<_>>())
}
