//! `skillcheck upload`.

use anyhow::{Result, ensure};
use clap::builder::NonEmptyStringValueParser;

use super::bundle::{BundleArgs, add_findings};
use super::connection::{self, ConnectionArgs, ENVIRONMENT};
use super::print::{self, Status};
use super::uploader::Uploader;
use crate::commands::api::Service;
use crate::commands::pack::Packer;
use crate::commands::upload::{self, UploadReport, UploadResult, UploadRow};
use crate::engine::Report;
use crate::hosts::Target;
use crate::output::Format;
use crate::package::discover::Root;
use crate::text::safe::SafeText;
use crate::text::words::counted;

#[derive(clap::Args)]
#[command(after_help = format!("{NOTES}\n\n{ENVIRONMENT}\n\n{EXAMPLES}"))]
pub struct Args {
    #[command(flatten)]
    pub(super) connection: ConnectionArgs,
    /// Print the plan, with the files that differ, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Like --dry-run, but exit with 1 if anything would change
    #[arg(long)]
    pub(super) check: bool,
    /// Add a version even if the deployed one has the same files, or cannot be compared
    #[arg(long, conflicts_with = "check")]
    pub(super) force: bool,
    /// Update the remote skill with this id instead of searching by name; for one skill only
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    pub(super) skill_id: Option<String>,
    #[command(flatten)]
    bundle_args: BundleArgs,
}

const NOTES: &str = "\
Finds each remote skill by name, and creates it, adds a version, or does nothing if its files are
the same. It never deletes, and is safe to run again. Skills that are sent to Anthropic's API do not
appear on claude.ai.";

const EXAMPLES: &str = "\
Examples:
  skillcheck upload --dry-run
  skillcheck upload skills/pdf --adapt
  skillcheck upload --to openai --all-or-nothing
  skillcheck upload dist               upload each archive in a folder";

impl Args {
    pub(super) fn is_dry_run(&self) -> bool {
        self.dry_run || self.check
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let (checker, roots, others) = args.bundle_args.find()?;
    let (format, service) = (args.bundle_args.format(), args.connection.to);
    let found = counted(roots.len(), "skill");
    ensure!(args.skill_id.is_none() || roots.len() == 1, "--skill-id is for one skill, but the paths contain {found}");
    let target = match service {
        Service::Anthropic => Target::Api,
        Service::OpenAi => Target::OpenAiApi,
    };
    let packer = Packer::new(&checker, &roots, args.bundle_args.options(target, &others))?;
    let roots: Vec<Root> = roots.iter().filter(|root| packer.original_of(root).is_none()).cloned().collect();
    let (client, progress) = args.connection.connect()?;
    let mut uploader = Uploader::new(args, &packer, &client, &progress);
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
    for batch in roots.chunks(if args.bundle_args.all_or_nothing { roots.len() } else { 1 }) {
        for job in uploader.prepare(batch) {
            let mut row = uploader.finish(job);
            if format.is_for_people() {
                let mut findings = Report::default();
                add_findings(&mut findings, &mut row.contents, target);
                progress.suspend(|| print::findings(&args.bundle_args.render(&mut findings)))?;
                report.diagnostics.append(&mut findings.diagnostics);
            } else {
                add_findings(&mut report, &mut row.contents, target);
            }
            if !args.bundle_args.quiet || row.outcome().is_none() || row.contents.unsafe_loss().is_some() {
                show(&upload::row(&row, args.is_dry_run()))?;
            }
            rows.push(row);
        }
    }
    let remote_only = uploader.remote_only(&rows);
    uploader.find_earlier_versions(&roots, &mut rows);
    progress.finish_and_clear();
    let release = UploadReport {
        service,
        is_dry_run: args.is_dry_run(),
        is_check: args.check,
        rows: &rows,
        remote_only: remote_only.as_deref(),
        unreadable: uploader.unreadable(),
    };
    connection::warn_about(release.unreadable);
    show(&upload::summary(&release))?;
    report.sort();
    match format {
        Format::Json => print::json(&upload::json(&release, &report))?,
        _ if format.is_for_people() => args.bundle_args.suggest_adapting(&report),
        _ => print::findings(&format.render(&report, print::width()))?,
    }
    let has_drift = args.check && rows.iter().any(UploadRow::is_change);
    let outage = rows.iter().find_map(|row| match &row.result {
        UploadResult::Failed(error) if error.is_outage() => Some(error),
        _ => None,
    });
    Ok(match outage {
        Some(outage) => print::failures(&[outage.to_string()]),
        None if has_drift => uploader.status.max(Status::Findings),
        None => uploader.status,
    })
}
