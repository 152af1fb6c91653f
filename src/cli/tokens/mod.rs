//! `skillcheck tokens`.

#[cfg(feature = "network")]
mod exact;

use std::cmp::Reverse;

use anyhow::Result;

use super::input::{self, Input, TokenArgs};
use super::print::{self, OutputFormat, Status};
use crate::commands::tokens::report::{self, Method};
use crate::engine::Checker;
use crate::inspect::cost::{Cost, Counter};
use crate::package::discover::Found;

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    #[command(flatten)]
    token_args: TokenArgs,
    #[cfg(feature = "network")]
    #[command(flatten)]
    exact: exact::Args,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    #[command(flatten)]
    input: Input,
}

const NOTES: &str = "\
Levels:
  metadata    the name and description, loaded in every conversation
  body        the rest of SKILL.md, loaded when the skill is used
  resources   other text files, loaded when the model reads them

For a single skill, the report also lists each section and file.
This command only reports; `lint` enforces the budgets.

Examples:
  skillcheck tokens
  skillcheck tokens skills/pdf --tokenizer o200k
  skillcheck tokens --context-window 200000
  skillcheck tokens skills/pdf --exact";

/// The costs, and what could not be counted.
type Counted = (Vec<Cost>, Vec<String>);

pub fn run(args: &Args) -> Result<Status> {
    let (checker, found) = args.input.find(args.token_args.flags())?;
    #[cfg(feature = "network")]
    if let Some(model) = args.exact.model(&found) {
        let counted =
            exact::count(&checker, &found, model).map_err(|error| error.context("cannot count with --exact"))?;
        return show(args, counted, Method::Exact { model });
    }
    let tokenizer = input::tokenizer(&found);
    show(args, count_all(&checker, &found, &|text| Ok(tokenizer.count(text))), Method::Offline(tokenizer))
}

fn show(args: &Args, (mut costs, failures): Counted, method: Method) -> Result<Status> {
    costs.sort_by_key(|cost| Reverse((cost.body, cost.resource_tokens(), cost.metadata)));
    match args.format {
        OutputFormat::Text => print::styled(&report::text(&costs, method, print::width()))?,
        OutputFormat::Json => print::json(&report::json(&costs, method))?,
    }
    Ok(print::failures(&failures))
}

fn count_all(checker: &Checker, found: &Found, count: Counter) -> Counted {
    checker.map_skills(found, |skill| {
        let cost = Cost::new(&skill, skill.root.host(), count)?;
        if found.roots.len() == 1 { cost.with_sections(&skill, count) } else { Ok(cost) }
    })
}
