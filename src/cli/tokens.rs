//! `skillcheck tokens`.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow, bail};

use super::connection;
use super::input::{self, Input, TokenArgs};
use super::print::{self, OutputFormat, Status};
use crate::commands::api::{Client, DEFAULT_MODEL, PARALLEL_REQUESTS, Service};
use crate::commands::tokens::report::{self, Method};
use crate::engine::Checker;
use crate::inspect::cost::{Cost, Counter};
use crate::inspect::host_of;
use crate::package::discover::Found;
use crate::text::safe::safe;
use crate::text::secrets;
use crate::text::words::counted;

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    #[command(flatten)]
    token_args: TokenArgs,
    /// Send the texts to Anthropic's API to be counted; needs ANTHROPIC_API_KEY
    #[arg(long, conflicts_with = "tokenizer")]
    exact: bool,
    #[arg(long, requires = "exact", help = format!("The model that --exact counts for [default: {DEFAULT_MODEL}]"))]
    model: Option<String>,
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
    let (method, (mut costs, failures)) = if args.exact {
        let configured = found.roots.iter().find_map(|root| root.config.options.model.as_deref());
        let model = args.model.as_deref().or(configured).unwrap_or(DEFAULT_MODEL);
        (Method::Exact { model }, count_exactly(&checker, &found, model).context("cannot count with --exact")?)
    } else {
        let tokenizer = input::tokenizer(&found);
        (Method::Offline(tokenizer), count_all(&checker, &found, &|text| Ok(tokenizer.count(text))))
    };
    costs.sort_by_key(|cost| Reverse((cost.body, cost.resource_tokens(), cost.metadata)));
    match args.format {
        OutputFormat::Text => print::styled(&report::text(&costs, method, print::width()))?,
        OutputFormat::Json => print::json(&report::json(&costs, method))?,
    }
    Ok(print::failures(&failures))
}

fn count_all(checker: &Checker, found: &Found, count: Counter) -> Counted {
    checker.map_skills(found, |skill| {
        let cost = Cost::new(&skill, host_of(&skill.root), count)?;
        if found.roots.len() == 1 { cost.with_sections(&skill, count) } else { Ok(cost) }
    })
}

/// The first failed request ends the run, so that a report never has only some of its counts.
fn count_exactly(checker: &Checker, found: &Found, model: &str) -> Result<Counted> {
    let client = Client::from_env(Service::Anthropic)?;
    let texts = AtomicUsize::new(0);
    // A dry run, for the length of the progress bar.
    count_all(checker, found, &|_| Ok(texts.fetch_add(1, Ordering::Relaxed)));
    let texts = texts.into_inner();
    print::note(&safe!("Counting {} with {}.", counted(texts, "text"), model));
    let bar = connection::bar(texts, "{bar:30} {pos}/{len}")?;
    let client = client.with_observer(connection::print_retries(bar.clone()));
    // One request goes first, so that a bad key or an outage fails once and not in every thread.
    client.count_tokens(model, "ready")?;
    let failure = OnceLock::new();
    let count = |text: &str| {
        if failure.get().is_some() {
            bail!("not sent");
        }
        let tokens = client.count_tokens(model, &secrets::redact(text));
        bar.inc(1);
        tokens.map_err(|error| anyhow!("{}", failure.get_or_init(|| error)))
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_REQUESTS).build()?;
    let counted = pool.install(|| count_all(checker, found, &count));
    failure.into_inner().map_or(Ok(counted), Err)
}
