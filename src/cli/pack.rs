//! `skillcheck pack`.

use std::mem;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};

use super::input::Input;
use super::print;
use super::status::Status;
use crate::config::Flags;
use crate::discover::{ARCHIVE_EXTENSIONS, Root, Unreadable};
use crate::engine::{CheckedSkill, Checker, Report};
use crate::hosts::{Severity, Target};
use crate::pack::{Contents, Options, Output, Packer};
use crate::report::pack::{PackResult, PackRow};
use crate::report::{self, Format};
use crate::text::safe::safe;
use crate::text::words;
use crate::{parallel, paths};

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

// What `pack` and `upload` share. A doc comment here would replace their first line of help.
#[derive(clap::Args)]
pub struct BundleArgs {
    /// Convert a Claude Code skill for upload and report each change; your files are not changed
    #[arg(long)]
    pub adapt: bool,
    /// How to print the findings and the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    input: Input,
}

impl BundleArgs {
    /// A release must contain every skill that the user named, so an unreadable folder is an error.
    pub fn find(&self) -> Result<(Checker, Vec<Root>)> {
        let (checker, found) = self.input.find(Flags::default())?;
        if let Some(Unreadable { path, cause, .. }) = found.unreadable.first() {
            bail!("cannot read {}: {cause}; make it readable, or add it to `exclude`", paths::display(path));
        }
        if found.roots.is_empty() {
            bail!("no skill was found at the given paths");
        }
        Ok((checker, found.roots))
    }

    /// Repeats the hint about `--adapt`. A long report hides it, and the concise format does not print it.
    pub fn suggest_adapting(&self, report: &Report) {
        let errors = report.diagnostics.iter().filter(|found| found.severity == Severity::Error);
        let fixable = errors.filter(|found| found.is_fixed_by_adapt).count();
        if fixable > 0 && !self.adapt && self.format.is_for_people() {
            let errors = words::counted(fixable, "error");
            print::note(&safe!("`--adapt` can fix at least {}. It changes only the archive, not your files.", errors));
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let (checker, roots) = args.bundle_args.find()?;
    let output = Output::new(&args.out, &args.extension)?;
    let packer = Packer::new(
        &checker,
        &roots,
        Options { target: TARGET, adapt: args.bundle_args.adapt, output: Some(&output) },
    )?;
    let packed = parallel::map(&roots, |root| {
        let (contents, archive) = packer.check(root).into_archive(!args.list);
        let result = archive.and_then(|archive| match archive {
            _ if contents.errors() > 0 => Ok(failed(&output, &contents, report::pack::errors(contents.errors()))),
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

/// Moves a bundle's findings into `report`, from which every format renders them.
pub fn add_findings(report: &mut Report, contents: &mut Contents, target: Target) {
    let (path, name) = (contents.path.clone(), contents.name.clone());
    report.skills.push(CheckedSkill { path, name, targets: target.into() });
    report.diagnostics.extend(mem::take(&mut contents.diagnostics));
}
