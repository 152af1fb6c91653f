//! `skillcheck triggers`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::NonEmptyStringValueParser;

use super::connection;
use super::input::Input;
use super::print::{self, OutputFormat, Status};
use crate::commands::api::{Client, DEFAULT_TIMEOUT_SECONDS, Service};
use crate::commands::doctor::Machine;
use crate::commands::triggers::report::{self, TriggerReport};
use crate::commands::triggers::{
    self, ApiModel, Backend, CaseOutcome, CaseResult, ClaudeCode, Rival, Spent, Suite, Via,
};
use crate::config::Flags;
use crate::fs::{Disk, FileSource};
use crate::hosts::Target;
use crate::paths;
use crate::text::safe::{SafeText, safe};

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// Ask which skill this request gets, instead of reading trigger files; can be repeated
    #[arg(long, value_name = "TEXT", value_parser = parse_request, allow_hyphen_values = true)]
    request: Vec<String>,
    /// Who picks the skill [default: anthropic, if its key is set]
    #[arg(long, value_enum)]
    via: Option<Via>,
    /// The model to ask [default: a small one, or Claude Code's own default]
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    model: Option<String>,
    /// How often to ask about each request; a case passes if more than half of its runs are right
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=100))]
    runs: u16,
    /// Compete with the skills that are installed for this user and project, as `doctor` finds them
    #[arg(long, conflicts_with = "context_window")]
    installed: bool,
    /// Print the number of calls and tokens, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// The size of the context window, which sets the budget for the list of skills [default: the host's usual size]
    #[arg(long, value_name = "TOKENS")]
    context_window: Option<NonZeroUsize>,
    /// How long to wait for the server or for Claude Code
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    /// The program that `--via claude-code` runs [default: `claude` in PATH]
    #[arg(long, value_name = "PATH")]
    claude: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    #[command(flatten)]
    input: Input,
}

const NOTES: &str = r#"A skill's cases are in its evals/triggers.json:
  [{"query": "Fill in this PDF form", "should_trigger": true},
   {"query": "Summarize this article", "should_trigger": false}]

Each skill competes with the skills that it is installed with. Only names, descriptions and requests
are sent, with secrets masked.

Environment:
  ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL   for --via anthropic
  OPENAI_API_KEY, OPENAI_BASE_URL         for --via openai

Examples:
  skillcheck triggers --dry-run
  skillcheck triggers skills/pdf --via claude-code
  skillcheck triggers --via search --request "Merge these two PDFs"

Exit codes: 0 every case passed, 1 a case failed, 2 a call or the run itself failed."#;

const CHOICES: &str = "\
Choose who picks the skill:
  --via anthropic     Anthropic's API; the default when ANTHROPIC_API_KEY is set
  --via openai        OpenAI or a local server; set OPENAI_API_KEY and OPENAI_BASE_URL
  --via claude-code   your own `claude`, with your subscription
  --via search        an offline word search; only a hint";

const NO_CASES: &str = r#"no skill has trigger cases; write [{"query": "...", "should_trigger": true}] to a skill's evals/triggers.json, or pass `--request TEXT`"#;

fn parse_request(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("the request is empty") } else { Ok(text.to_owned()) }
}

pub fn run(args: &Args) -> Result<Status> {
    let Some(via) = args.via.or_else(|| (args.dry_run || Service::Anthropic.has_key()).then_some(Via::Anthropic))
    else {
        let status = print::failures(&["ANTHROPIC_API_KEY is not set, and there is no `--via`".to_owned()]);
        print::note(&SafeText::literal(CHOICES));
        return Ok(status);
    };
    ensure!(via != Via::Search || args.model.is_none(), "`--via search` uses no model; remove `--model`");
    let (rivals, mut failures) = find_rivals(args, via)?;
    let suites = if args.installed {
        let machine = Machine::from_environment(&Disk)?;
        let (suites, errors) = triggers::suites_with_installed(&machine, &rivals, &args.request);
        failures.extend(errors);
        suites
    } else {
        Suite::all(&rivals, &args.request)
    };
    if suites.is_empty() {
        ensure!(!failures.is_empty(), NO_CASES);
        return Ok(print::failures(&failures));
    }
    let model = args.model.as_deref().or(via.default_model());
    let runs = if via == Via::Search { 1 } else { args.runs.into() };
    let (results, spent) = if args.dry_run {
        (Vec::new(), triggers::estimate(&suites, via, runs))
    } else {
        ask(args, via, model, &suites)?
    };
    let skills_without_cases = rivals.iter().filter(|rival| rival.is_tested && rival.cases.is_empty()).count();
    let report = TriggerReport {
        via,
        model,
        runs,
        is_dry_run: args.dry_run,
        suites: &suites,
        results: &results,
        spent,
        skills_without_cases,
    };
    match args.format {
        OutputFormat::Text => print::styled(&report::text(&report, print::width()))?,
        OutputFormat::Json => print::json(&report::json(&report))?,
    }
    if via == Via::Search && args.format == OutputFormat::Json {
        print::note(&safe!("{}", report::SEARCH_NOTE));
    }
    failures.extend(report::errors(&results));
    let has_failed = via != Via::Search && results.iter().any(|result| result.outcome() == CaseOutcome::Fail);
    Ok(print::failures(&failures).max(Status::findings_if(has_failed)))
}

/// Also returns the skills and trigger files that could not be read.
fn find_rivals(args: &Args, via: Via) -> Result<(Vec<Rival>, Vec<String>)> {
    let flags = Flags {
        context_window: args.context_window.map(NonZeroUsize::get),
        // Claude Code reads a skill in its own way, whichever host the skill is meant for.
        targets: (via == Via::ClaudeCode).then(|| Target::ClaudeCode.into()),
        ..Flags::default()
    };
    let (mut checker, found) = args.input.find(flags)?;
    let (rivals, mut failures) = triggers::rivals(&mut checker, found);
    if args.request.is_empty() {
        failures.extend(rivals.iter().flat_map(|rival| rival.broken_files.clone()));
    }
    Ok((rivals, failures))
}

fn ask<'a>(args: &Args, via: Via, model: Option<&str>, suites: &'a [Suite]) -> Result<(Vec<CaseResult<'a>>, Spent)> {
    let (runs, timeout) = (args.runs.into(), Duration::from_secs(args.timeout));
    let bar = connection::bar(triggers::count_calls(suites, runs), "{bar:30} {pos}/{len} calls")?;
    let run = |backend: &dyn Backend| {
        bar.tick();
        triggers::run(suites, backend, runs, &|| bar.inc(1))
    };
    let run_with_api = |service| {
        let client =
            Client::from_env(service)?.with_timeout(timeout).with_observer(connection::print_retries(bar.clone()));
        run(&ApiModel { client, model: model.unwrap_or_default() })
    };
    match via {
        Via::Anthropic => run_with_api(Service::Anthropic),
        Via::Openai => run_with_api(Service::OpenAi),
        Via::ClaudeCode => {
            // The program runs in another folder, where a relative path would name something else.
            let program = args.claude.as_deref().map_or_else(claude_on_path, paths::absolute);
            run(&ClaudeCode { program: &program, model, timeout })
        }
        Via::Search => Ok((suites.iter().flat_map(triggers::rank).collect(), Spent::default())),
    }
}

/// On Windows npm installs `claude.cmd`, and Rust looks only for an `.exe`.
fn claude_on_path() -> std::path::PathBuf {
    let path = std::env::var_os("PATH").filter(|_| cfg!(windows)).unwrap_or_default();
    let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
    let mut programs = folders.flat_map(|folder| ["claude.exe", "claude.cmd"].map(|name| folder.join(name)));
    programs.find(|program| Disk.is_file(program)).unwrap_or("claude".into())
}
