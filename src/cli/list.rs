//! `skillcheck list`.

use anyhow::Result;

use super::input::{self, Input, TokenArgs};
use super::print::{self, Status};
use crate::commands::list::{self, Catalogue, Entry, report};
use crate::engine::Peers;
use crate::output::json;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How to print the catalogue
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// What to give totals for: `plugin`, or a frontmatter key such as `metadata.owner`
    #[arg(long, value_name = "KEY", default_value = "plugin")]
    group_by: String,
    #[command(flatten)]
    token_args: TokenArgs,
    #[command(flatten)]
    input: Input,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck list
  skillcheck list --group-by metadata.owner
  skillcheck list --format html > skills.html";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A line for each skill
    Text,
    /// One JSON document, with each skill's whole frontmatter
    Json,
    /// A table for a README
    Markdown,
    /// One page that needs no network
    Html,
}

pub fn run(args: &Args) -> Result<Status> {
    let (mut checker, found) = args.input.find(args.token_args.flags())?;
    let tokenizer = input::tokenizer(&found);
    let (checked, skills) =
        checker.check_and_map(&found, &Peers::default(), |skill| Entry::new(skill, tokenizer, &args.group_by));
    let catalogue = Catalogue::new(skills, &checked, &args.group_by);
    match args.format {
        Format::Text => print::styled(&report::text(&catalogue, print::width()))?,
        Format::Json => print::json(&json::versioned(&catalogue))?,
        Format::Markdown => print::plain(&report::markdown(&catalogue))?,
        Format::Html => print::plain(&list::html(&catalogue))?,
    }
    Ok(print::failures(&checked.failures))
}
