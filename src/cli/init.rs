//! `skillcheck init`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::lint;
use super::print::{self, OutputFormat, Status};
use crate::commands::init::{self, HOOK_FILE};
use crate::config::{self, Flags};
use crate::engine::{BaselineChoice, Checker, DEFAULT_BASELINE, Options, Peers, Report};
use crate::fs::write::{self, FileWrite};
use crate::fs::{Disk, FileSource, FileTree};
use crate::hosts::Severity;
use crate::output::{concise, json};
use crate::package::discover::Found;
use crate::paths;
use crate::rules::EXPOSED_SECRET;
use crate::rules::LIMIT_EXCEEDED;
use crate::text::safe::{SafeText, safe};
use crate::text::source::Source;
use crate::text::words::{counted, number};

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// The folder to set up
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Also add a hook to .pre-commit-config.yaml
    #[arg(long)]
    hook: bool,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

const NOTES: &str = "\
Writes skillcheck.toml, and a baseline if there are findings. No file is overwritten, and a secret is never accepted.
The exit code is 1 if `skillcheck lint` would still fail.";

/// A file that is not read may come to hold a secret.
const NEVER_ACCEPTED: [&str; 2] = [EXPOSED_SECRET.name, LIMIT_EXCEEDED.name];

const CI_LINES: &str = "\nIn CI, install skillcheck and run:\n  skillcheck lint --format github\n";

pub fn run(args: &Args) -> Result<Status> {
    let folder = paths::absolute(&args.path);
    let [config, baseline, hook] = [config::FILE_NAME, DEFAULT_BASELINE, HOOK_FILE].map(|name| folder.join(name));
    let (found, mut report) = check(&folder, Options::default())?;
    // A config above this folder would lose its say to a new one.
    let is_configured = Disk.has_entry(&config)
        || found
            .roots
            .iter()
            .any(|root| root.config.folder.parent().is_some() && folder.starts_with(&root.config.folder));
    let hook_texts = if args.hook {
        hook_change(&hook).with_context(|| format!("cannot add the hook to {}", paths::display(&hook)))?
    } else {
        None
    };

    let mut accepted = Report::default();
    let mut written = Vec::new();
    if !is_configured && report.failures.is_empty() {
        let has_baseline = Disk.has_entry(&baseline);
        if !has_baseline {
            accepted.diagnostics =
                report.diagnostics.extract_if(.., |it| !NEVER_ACCEPTED.contains(&it.rule.name)).collect();
        }
        let needs_baseline = !accepted.diagnostics.is_empty();
        written.extend([&config].into_iter().chain(needs_baseline.then_some(&baseline)));
        if !args.dry_run {
            let text = init::config(&found.roots, has_baseline || needs_baseline);
            write::create_new(&config, text.as_bytes())
                .with_context(|| format!("cannot write {}", paths::display(&config)))?;
            if needs_baseline {
                record(&folder, &baseline)?;
            }
            report = check(&folder, Options::default())?.1;
        }
    }
    if let Some((old, new)) = &hook_texts {
        written.push(&hook);
        if !args.dry_run {
            write::write_all(&[FileWrite { path: &hook, old: old.as_ref().map(Source::bytes), new }])?;
        }
    }
    let written: Vec<String> = written.into_iter().map(|file| paths::display(file)).collect();
    match args.format {
        OutputFormat::Text => print::wrapped(&describe(args, &written, &accepted, &report))?,
        OutputFormat::Json => print::json(&json::versioned(&serde_json::json!({
            "files": written,
            "accepted": { "errors": accepted.count(Severity::Error), "warnings": accepted.count(Severity::Warning) },
            "diagnostics": json::diagnostics(&report.diagnostics),
        })))?,
    }
    Ok(print::exit_status(&report))
}

fn check(folder: &Path, options: Options) -> Result<(Found, Report)> {
    let named = [folder.to_owned()];
    let mut checker = Checker::new(FileTree::checkout(&named), options)?;
    let found = checker.discover_existing(&named)?;
    let mut report = checker.check(&found, &Peers::default());
    report.failing_warnings = lint::failing_warnings(&report, &found, false, false);
    Ok((found, report))
}

fn record(folder: &Path, baseline: &Path) -> Result<()> {
    let flags = Flags { ignore: NEVER_ACCEPTED.map(str::to_owned).into(), ..Flags::default() };
    let options = Options {
        flags,
        baseline: BaselineChoice::File(baseline.to_owned()),
        write_baseline: true,
        ..Options::default()
    };
    let errors = check(folder, options)?.1.baseline.map(|result| result.errors).unwrap_or_default();
    errors.into_iter().next().map_or(Ok(()), |error| Err(anyhow::Error::msg(error)))
}

/// The file before and after; `None` if the hook is there already.
fn hook_change(file: &Path) -> Result<Option<(Option<Source>, Vec<u8>)>> {
    let old = Disk.has_entry(file).then(|| Disk.read_source(file)).transpose()?;
    let source = old.clone().unwrap_or_else(|| Source::decode(Vec::new()));
    let Some(new) = init::with_hook(&source.text)? else { return Ok(None) };
    Ok(Some((old, source.encode(&new).context("it is not UTF-8; save it as UTF-8")?)))
}

fn describe(args: &Args, written: &[String], accepted: &Report, left: &Report) -> SafeText {
    let (wrote, accepts) = if args.dry_run { ("Would write", "would accept") } else { ("Wrote", "accepts") };
    let mut text: SafeText = written.iter().map(|file| safe!("{} {}.\n", wrote, file)).collect();
    if written.is_empty() {
        text += safe!("Nothing to write: this folder has a config already.\n");
    }
    if !accepted.diagnostics.is_empty() {
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|it| counted(accepted.count(it), it.name()));
        text += safe!(
            "The baseline {} {} and {}; `skillcheck lint --no-baseline` shows them.\n",
            accepts,
            errors,
            warnings
        );
        let fixable = accepted.diagnostics.iter().filter(|it| it.fix.as_ref().is_some_and(|fix| fix.is_safe)).count();
        if fixable > 0 {
            text += safe!("`skillcheck lint --no-baseline --fix` can correct {}.\n", number(fixable));
        }
    }
    let secrets: Vec<_> = left.diagnostics.iter().filter(|it| it.rule.name == EXPOSED_SECRET.name).collect();
    if !secrets.is_empty() {
        text += concise::render(&secrets)
            + safe!("A secret is never put in the baseline. Revoke it, and remove it from the file.\n");
    } else if left.count(Severity::Error) + left.failing_warnings > 0 {
        text += safe!(
            "`skillcheck lint` still fails. To accept its findings, set `baseline = \"{}\"` in the config, and run `skillcheck lint --write-baseline`.\n",
            DEFAULT_BASELINE
        );
    }
    if args.hook {
        text += safe!("Run `pre-commit install` once in each clone.\n");
    }
    text + SafeText::literal(CI_LINES)
}
