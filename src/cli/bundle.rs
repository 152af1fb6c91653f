//! What `pack` and `upload` share.

use std::mem;

use anyhow::{Result, bail};

use super::input::Input;
use super::print;
use crate::commands::pack::{Contents, PackOptions};
use crate::config::Flags;
use crate::engine::{CheckedSkill, Checker, Report};
use crate::hosts::{Severity, Target};
use crate::output::Format;
use crate::output::Rendered;
use crate::output::statistics;
use crate::package::discover::{Root, Unreadable};
use crate::paths;
use crate::text::safe::safe;
use crate::text::words;

// A doc comment here would replace the commands' first line of help.
#[derive(clap::Args)]
pub struct BundleArgs {
    /// Convert a Claude Code skill for upload and report each change; your files are not changed
    #[arg(long)]
    pub adapt: bool,
    /// Ship nothing unless every skill passes its checks
    #[arg(long)]
    pub all_or_nothing: bool,
    /// Do not ship a skill that has warnings
    #[arg(long)]
    pub strict: bool,
    /// How to print the findings and the result
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Show only errors and what does not ship
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    input: Input,
}

impl BundleArgs {
    /// A release must contain every skill that the user named, so an unreadable folder is an error. Also returns
    /// the other skills of their projects.
    pub fn find(&self) -> Result<(Checker, Vec<Root>, Vec<Root>)> {
        let (mut checker, found) = self.input.with_archives_for_folders().find(Flags::default())?;
        if let Some(Unreadable { path, error, .. }) = found.unreadable.first() {
            let help = error.lack.map_or("make it readable", |lack| lack.help());
            bail!("cannot read {}: {}; {help}, or add it to `exclude`", paths::display(path), error.cause);
        }
        if found.roots.is_empty() {
            bail!("no skill was found at the given paths");
        }
        let others = checker.others_in_projects(&found);
        Ok((checker, found.roots, others))
    }

    pub fn format(&self) -> Format {
        self.format.unwrap_or_default()
    }

    /// By default, a long report groups its findings as `lint` does.
    pub fn render(&self, report: &mut Report) -> Rendered {
        if self.quiet {
            report.diagnostics.retain(|found| found.severity == Severity::Error);
        }
        self.format.map_or_else(
            || Rendered::Text(statistics::findings(report, true, print::width()).0),
            |format| format.render(report, print::width()),
        )
    }

    pub fn paths(&self) -> Vec<std::path::PathBuf> {
        self.input.paths()
    }

    pub fn options<'a>(&self, target: Target, others: &'a [Root]) -> PackOptions<'a> {
        PackOptions { target, others, adapt: self.adapt, strict: self.strict, output: None }
    }

    /// Repeats the hint about `--adapt`. A long report hides it, and the concise format does not print it.
    pub fn suggest_adapting(&self, report: &Report) {
        let errors = report.diagnostics.iter().filter(|found| found.severity == Severity::Error);
        let fixable = errors.filter(|found| found.is_fixed_by_adapt).count();
        if fixable > 0 && !self.adapt && self.format().is_for_people() {
            let errors = words::counted(fixable, "error");
            print::note(&safe!("`--adapt` can fix at least {}. It changes only the archive, not your files.", errors));
        }
    }
}

/// Moves a bundle's findings into `report`, from which every format renders them.
pub fn add_findings(report: &mut Report, contents: &mut Contents, target: Target) {
    let (path, name) = (contents.path.clone(), contents.name.clone());
    report.skills.push(CheckedSkill { path, name, targets: target.into() });
    report.failing_warnings += contents.failing_warnings();
    report.diagnostics.extend(mem::take(&mut contents.diagnostics));
}
