//! `skillcheck diff`.

use std::path::PathBuf;

use anyhow::Result;

use super::input::{ConfigArgs, TokenArgs};
use super::lint;
use super::print::{self, Status};
use crate::commands::diff::report::{json, markdown, text};
use crate::commands::diff::{self, DiffInput};
use crate::config::{self, ExcludeFlag, Flags};
use crate::engine::Options;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to compare with: a git revision (`main...` is the merge base), a folder, or a .zip or .skill archive
    base: PathBuf,
    /// The repository, folder or skill as it is now
    #[arg(default_value = ".")]
    path: PathBuf,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Also exit with 1 for this kind of change
    #[arg(long, value_enum, value_name = "CHANGE", value_delimiter = ',')]
    fail_on: Vec<FailOn>,
    /// Fail on new warnings too [default: `strict` in skillcheck.toml]
    #[arg(long, overrides_with = "no_strict")]
    strict: bool,
    /// Do not fail on new warnings, even if skillcheck.toml sets `strict`
    #[arg(long)]
    no_strict: bool,
    /// The hosts to check for, as for `lint`
    #[arg(long, value_name = "TARGET", value_delimiter = ',')]
    target: Vec<String>,
    #[command(flatten)]
    token_args: TokenArgs,
    /// Do not compare the skills that match this pattern, written as in .gitignore; can be repeated
    #[arg(long, value_name = "PATTERN", help_heading = "Configuration")]
    exclude: Vec<String>,
    #[command(flatten)]
    config_args: ConfigArgs,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck diff HEAD                              what you have not committed yet
  skillcheck diff main...                           what this branch changes
  skillcheck diff main... --fail-on capabilities    fail if a skill can do more than before
  skillcheck diff origin/main... --format markdown  write a comment for a pull request
  skillcheck diff dist/pdf.zip skills/pdf           compare a skill with its last archive";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Text for people
    #[value(alias = "full")]
    Text,
    /// One JSON document
    Json,
    /// A comment for a pull request
    Markdown,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FailOn {
    /// A skill or a plugin gains a capability
    Capabilities,
    /// The content of a skill or a plugin changes, and its declared version does not
    Version,
}

impl Args {
    fn options(&self) -> Result<Options> {
        let flags = Flags {
            targets: config::parse_targets(&self.target)?,
            exclude: ExcludeFlag::new(&self.exclude, std::slice::from_ref(&self.path))?,
            ..self.token_args.flags()
        };
        Ok(Options { lookup: self.config_args.lookup(), flags, ..Options::default() })
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let options = args.options()?;
    let mut comparison = diff::run(&DiffInput::new(&args.base, &args.path, &options)?, &options)?;
    comparison.report.failing_warnings =
        lint::failing_warnings(&comparison.report, &comparison.found, args.strict, args.no_strict);
    let base = args.base.to_string_lossy();
    match args.format {
        Format::Text => print::styled(&text(&comparison, &base, print::width()))?,
        Format::Json => print::json(&json(&comparison))?,
        Format::Markdown => print::plain(&markdown(&comparison, &base))?,
    }
    let gains = args.fail_on.contains(&FailOn::Capabilities) && comparison.gained_capabilities() > 0;
    let is_unreleased = args.fail_on.contains(&FailOn::Version) && comparison.unchanged_versions() > 0;
    Ok(print::exit_status(&comparison.report).max(Status::findings_if(gains || is_unreleased)))
}
