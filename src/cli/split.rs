//! `skillcheck split`.

use anyhow::{Result, bail};

use super::input::Input;
use super::print::{self, OutputFormat, Status};
use crate::commands::split::{self, SplitPlan};
use crate::config::{self, Flags};
use crate::fs::write::{FileWrite, write_all};
use crate::text::safe::safe;
use crate::tokens::Tokenizer;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Move the section with this heading, and no other; can be repeated
    #[arg(long, value_name = "HEADING", allow_hyphen_values = true)]
    section: Vec<String>,
    /// Never move the section with this heading; can be repeated
    #[arg(long, value_name = "HEADING", allow_hyphen_values = true)]
    keep: Vec<String>,
    /// Print the changes as a diff, and write nothing; exits with 1 if there are any
    #[arg(long, visible_alias = "dry-run")]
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
    let flags = Flags { targets: config::parse_targets(&args.target)?, tokenizer: args.tokenizer, ..Flags::default() };
    let (mut checker, found) = args.input.find(flags)?;
    if !args.section.is_empty() && found.roots.len() > 1 {
        bail!("`--section` is for one skill, but there are {}", found.roots.len());
    }
    let others = checker.others_in_projects(&found);
    let all: Vec<_> = found.roots.iter().chain(&others).collect();
    let linked_anchors = split::project::linked_anchors(&checker, &all);
    let options = split::Options { sections: args.section.clone(), keep: args.keep.clone(), linked_anchors };
    let (plans, mut failures) = checker.map_skills(&found, |skill| split::plan(checker.tree(), &skill, &options));
    let mut plans = split::project::with_copies(&checker, plans, &all);
    if !args.diff {
        plans.retain(|plan| write(plan).map_err(|error| failures.push(format!("{error:#}"))).is_ok());
    }
    match args.format {
        OutputFormat::Json => print::json(&split::report::json(&plans, !args.diff))?,
        OutputFormat::Text if plans.is_empty() => {}
        OutputFormat::Text if args.diff => {
            print::plain(&split::report::diff(&**checker.tree(), &plans))?;
            print::note(&split::report::text(&plans, false));
        }
        OutputFormat::Text => print::plain(&(split::report::text(&plans, true) + safe!("\n")))?,
    }
    let is_unfinished = |plan: &SplitPlan| plan.refusal.is_some() || (args.diff && !plan.files.is_empty());
    Ok(print::failures(&failures).max(Status::findings_if(plans.iter().any(is_unfinished))))
}

fn write(plan: &SplitPlan) -> Result<()> {
    let changes = plan.files.iter().map(|it| FileWrite {
        path: &it.path,
        old: it.old.as_ref().map(|old| old.bytes()),
        new: &it.new,
    });
    write_all(&changes.collect::<Vec<_>>())
}
