//! `skillcheck pack`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::bundle::{BundleArgs, add_findings};
use super::print::{self, Status};
use crate::commands::pack::{Channel, Output, PackOptions, PackResult, PackRow, Packer, Release, Request, report};
use crate::engine::Report;
use crate::output::Format;
use crate::package::discover::ARCHIVE_EXTENSIONS;
use crate::text::safe::safe;

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// What to make
    #[arg(long = "as", value_name = "CHANNEL", value_enum, default_value_t)]
    channel: Channel,
    /// The folder for the archives and their SHA256SUMS
    #[arg(short, long, value_name = "DIR", default_value = "dist")]
    out: PathBuf,
    /// The archives' extension; a .skill file is a zip under another name
    #[arg(long, default_value = "zip", value_parser = ARCHIVE_EXTENSIONS)]
    extension: String,
    /// List the files that would be packed or left out, and write nothing
    #[arg(long, visible_alias = "dry-run")]
    list: bool,
    /// With `--as plugin`: where the archive will be published [default: `pack.plugin.base-url` in skillcheck.toml]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    #[command(flatten)]
    bundle_args: BundleArgs,
}

const NOTES: &str = "\
Each skill is checked for the channel's host, as it will be in its archive. A skill with errors is
not packed; the others are. On claude.ai, add each archive under Customize > Skills.

Examples:
  skillcheck pack
  skillcheck pack skills/pdf --list
  skillcheck pack --adapt --out release
  skillcheck pack --as index --out site --all-or-nothing
  skillcheck pack --as plugin --base-url https://example.com/plugins";

pub fn run(args: &Args) -> Result<Status> {
    let (channel, shared) = (args.channel, &args.bundle_args);
    let is_plugin = channel == Channel::Plugin;
    ensure!(is_plugin || args.base_url.is_none(), "`--base-url` is only for `--as plugin`");
    ensure!(!is_plugin || args.extension == "zip", "Claude Code loads a plugin only from a .zip; remove `--extension`");
    if is_plugin && shared.adapt {
        print::note(&safe!("`--adapt` has no effect on a plugin, which keeps Claude Code's own keys."));
    }
    let (checker, roots, others) = shared.find()?;
    let output = Output::new(&args.out, &args.extension, channel, &roots)?;
    let options = PackOptions { output: Some(&output), ..shared.options(channel.target(), &others) };
    let request = Request {
        paths: &shared.paths(),
        is_listing: args.list,
        all_or_nothing: shared.all_or_nothing,
        base_url: args.base_url.as_deref(),
    };
    let mut release = Release::run(&Packer::new(&checker, &roots, options)?, &roots, &output, &request)?;
    drop(output);

    let mut report = Report::default();
    for PackRow { contents, result, .. } in release.rows() {
        if let PackResult::Failed { why, is_fatal: true, .. } = result {
            report.failures.push(format!("{}: {why}", contents.path));
        }
    }
    report.failures.append(&mut release.failures);
    for row in release.skills.iter_mut().filter(|row| !matches!(row.result, PackResult::Copy(_))) {
        add_findings(&mut report, &mut row.contents, channel.target());
    }
    for row in &mut release.plugins {
        report.diagnostics.append(&mut row.contents.diagnostics);
    }
    report.sort();

    let text = || report::text(&release, args.list, shared.quiet, channel);
    match shared.format() {
        Format::Json => print::json(&report::json(&release, &report))?,
        format => {
            print::findings(&shared.render(&mut report))?;
            if format.is_for_people() { print::wrapped(&text())? } else { print::note(&text()) }
        }
    }
    shared.suggest_adapting(&report);
    let status = Status::findings_if(release.rows().any(PackRow::is_failed));
    Ok(print::exit_status(&report).max(status))
}
