//! `skillcheck upload`.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use clap::builder::NonEmptyStringValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::bundle::{BundleArgs, add_findings};
use super::print;
use super::status::Status;
use crate::api::{Client, DEFAULT_TIMEOUT_SECONDS, Error, Event, Outcome, Service, Upload, Workspace};
use crate::discover::Root;
use crate::engine::Report;
use crate::hosts::Target;
use crate::pack::{Contents, Packer};
use crate::parallel;
use crate::report::upload::UploadRow;
use crate::report::{self, Format};
use crate::text::safe::SafeText;
use crate::text::words::counted;

const TARGET: Target = Target::Api;
/// One outage may affect only one skill. After this many in a row, the remaining skills would only time out too.
const MAX_OUTAGES: usize = 2;

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// Print the plan; the workspace is read, but not changed
    #[arg(long)]
    dry_run: bool,
    /// Update the remote skill with this id instead of searching by name; for one skill only
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    skill_id: Option<String>,
    /// How long to wait for the server before a request is tried again
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    #[command(flatten)]
    bundle_args: BundleArgs,
}

const NOTES: &str = "\
Finds each remote skill by name, and creates it, adds a version, or does nothing if its files are the
same. It never deletes, and is safe to run again. Skills sent to the API do not appear on claude.ai.

Environment:
  ANTHROPIC_API_KEY        the key; if it is not set, ANTHROPIC_AUTH_TOKEN
  ANTHROPIC_WORKSPACE_ID   needed if the key works in several workspaces
  ANTHROPIC_BASE_URL       another address for the API

Examples:
  skillcheck upload --dry-run
  skillcheck upload skills/pdf --adapt
  skillcheck upload dist/pdf.zip";

pub fn run(args: &Args) -> Result<Status> {
    let (checker, roots) = args.bundle_args.find()?;
    let format = args.bundle_args.format;
    let found = counted(roots.len(), "skill");
    ensure!(args.skill_id.is_none() || roots.len() == 1, "--skill-id is for one skill, but the paths contain {found}");
    let packer = Packer::new(&checker, &roots, args.bundle_args.options(TARGET))?;
    let progress = ProgressBar::new(1)
        .with_style(ProgressStyle::with_template("{prefix}: {msg} {bar:30} {percent}%")?)
        .with_finish(ProgressFinish::AndClear);
    let client = Client::from_env(Service::Anthropic)?
        .with_timeout(Duration::from_secs(args.timeout))
        .with_observer(observer(progress.clone()));
    let mut uploader = Uploader { args, workspace: Workspace::new(&client), outages: 0, status: Status::Clean };
    let show = |text: &SafeText| match format {
        Format::Json => Ok(()),
        _ if format.is_for_people() => progress.suspend(|| print::styled(text)),
        _ => {
            progress.suspend(|| print::note(text));
            Ok(())
        }
    };

    // Each result is printed at once, so that an interrupted run has reported what it did.
    let (mut report, mut rows) = (Report::default(), Vec::new());
    for root in &roots {
        let bundled = parallel::guard(|| packer.check(root).into_archive(true));
        let (mut contents, archive) = bundled.unwrap_or_else(|bug| (Contents::unknown(root), Err(anyhow!(bug))));
        progress.set_prefix(SafeText::line(&contents.name).to_string());
        progress.set_position(0);
        progress.set_message("searching the workspace");
        let result = uploader.upload(root, &contents, archive);
        if format.is_for_people() {
            let mut findings = Report::default();
            add_findings(&mut findings, &mut contents, TARGET);
            progress.suspend(|| print::findings(&format.render(&findings, print::width())))?;
        } else {
            add_findings(&mut report, &mut contents, TARGET);
        }
        let row = UploadRow { contents, result };
        show(&report::upload::row(&row, args.dry_run))?;
        rows.push(row);
    }
    progress.finish_and_clear();
    show(&report::upload::summary(&rows, args.dry_run))?;
    report.sort();
    match format {
        Format::Json => print::json(&report::upload::json(&rows, &report, args.dry_run))?,
        _ if format.is_for_people() => {}
        _ => print::findings(&format.render(&report, print::width()))?,
    }
    let outage = rows.iter().find_map(|row| row.result.as_ref().err().filter(|error| error.is_outage()));
    match outage {
        Some(outage) => Ok(print::failures(&[outage.to_string()])),
        None => Ok(uploader.status),
    }
}

struct Uploader<'a> {
    args: &'a Args,
    workspace: Workspace<'a>,
    /// How many skills in a row have failed because of an outage.
    outages: usize,
    status: Status,
}

impl Uploader<'_> {
    fn upload(&mut self, root: &Root, contents: &Contents, archive: Result<Option<Vec<u8>>>) -> Result<Outcome, Error> {
        let result = match archive {
            Ok(Some(archive)) => self.send(root, &contents.name, &archive),
            Ok(None) => Err(Error::new(report::pack::failure(contents), "fix the skill; it was not uploaded")),
            Err(error) => {
                self.status = Status::Failed;
                Err(Error::new(format!("{error:#}"), "fix that, and run the command again"))
            }
        };
        self.status = self.status.max(if result.is_ok() { Status::Clean } else { Status::Findings });
        result
    }

    fn send(&mut self, root: &Root, name: &str, archive: &[u8]) -> Result<Outcome, Error> {
        if self.outages >= MAX_OUTAGES {
            let message = "skipped, because the API failed for the previous skills".to_owned();
            return Err(Error::new(message, "run the command again; it continues where this run stopped"));
        }
        let skill_id = self.args.skill_id.as_ref().or(root.config.options.upload.skill_ids.get(name));
        let upload = Upload { name, archive, skill_id: skill_id.map(String::as_str) };
        let result = if self.args.dry_run { self.workspace.plan(&upload) } else { self.workspace.apply(&upload) };
        self.outages = if result.as_ref().is_err_and(Error::is_outage) { self.outages + 1 } else { 0 };
        result
    }
}

/// Shows what the client is doing. The bar is only drawn on a terminal, but a retry is always printed.
fn observer(progress: ProgressBar) -> impl Fn(Event<'_>) + Send + Sync {
    move |event| {
        let (message, done, total) = match event {
            Event::Searching { done, total } => ("reading the workspace's skills", done, total),
            Event::Sending { done, total } => ("sending", done, total),
            Event::Retrying { error, wait } => return progress.suspend(|| print::retrying(error, wait)),
        };
        progress.set_length(total as u64);
        progress.set_position(done as u64);
        progress.set_message(message);
    }
}
