//! `skillcheck pack`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::bundle::{BundleArgs, add_findings};
use super::print;
use super::status::Status;
use crate::discover::ARCHIVE_EXTENSIONS;
use crate::engine::Report;
use crate::hosts::Target;
use crate::pack::{Contents, Options, Output, Packer};
use crate::parallel;
use crate::report::pack::{PackResult, PackRow};
use crate::report::{self, Format};

const TARGET: Target = Target::ClaudeAi;

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub struct Args {
    /// The folder for the archives and their SHA256SUMS
    #[arg(short, long, value_name = "DIR", default_value = "dist")]
    out: PathBuf,
    /// The archives' extension; a .skill file is a zip under another name
    #[arg(long, default_value = "zip", value_parser = ARCHIVE_EXTENSIONS)]
    extension: String,
    /// List the files that would be packed or left out, and write nothing
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    bundle_args: BundleArgs,
}

const NOTES: &str = "\
Each skill is checked for claude.ai as it will be in its archive. A skill with errors is not packed;
the others are. claude.ai has no upload API: add each archive under Customize > Skills.

Examples:
  skillcheck pack
  skillcheck pack skills/pdf --list
  skillcheck pack --adapt --out release";

pub fn run(args: &Args) -> Result<Status> {
    let (checker, roots) = args.bundle_args.find()?;
    let output = Output::new(&args.out, &args.extension)?;
    let packer = Packer::new(&checker, &roots, Options { output: Some(&output), ..args.bundle_args.options(TARGET) })?;
    let packed = parallel::map(&roots, |root| {
        let (contents, archive) = packer.check(root).into_archive(!args.list);
        let result = archive.and_then(|archive| match archive {
            _ if !contents.passes() => Ok(failed(&output, &contents, report::pack::failure(&contents))),
            Some(archive) => output.write(&contents.name, &archive).map(PackResult::Packed),
            None => Ok(PackResult::Listed(output.archive_path(&contents.name))),
        });
        (contents, result)
    });

    let (mut report, mut rows) = (Report::default(), Vec::new());
    for (root, packed) in roots.iter().zip(packed) {
        let (mut contents, result) = packed.unwrap_or_else(|bug| (Contents::unknown(root), Err(anyhow!(bug))));
        let result = result.unwrap_or_else(|error| {
            report.failures.push(format!("{}: {error:#}", contents.path));
            failed(&output, &contents, format!("{error:#}"))
        });
        add_findings(&mut report, &mut contents, TARGET);
        rows.push(PackRow { contents, result });
    }
    report.sort();
    let written =
        rows.iter().filter_map(|row| if let PackResult::Packed(file) = &row.result { Some(file) } else { None });
    if let Err(error) = output.write_checksums(written) {
        report.failures.push(format!("{error:#}"));
    }

    match args.bundle_args.format {
        Format::Json => print::json(&report::pack::json(&rows, &report))?,
        format if format.is_for_people() => {
            print::findings(&format.render(&report, print::width()))?;
            print::wrapped(&report::pack::text(&rows, args.list, TARGET))?;
        }
        format => {
            print::findings(&format.render(&report, print::width()))?;
            print::note(&report::pack::text(&rows, args.list, TARGET));
        }
    }
    args.bundle_args.suggest_adapting(&report);
    Ok(print::exit_status(&report))
}

fn failed(output: &Output, contents: &Contents, why: String) -> PackResult {
    PackResult::Failed { why, stale: output.earlier_archive(&contents.name) }
}
