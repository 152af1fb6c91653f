//! `skillcheck lint`.

use anyhow::Result;

use super::baseline::{self, Search};
use super::counting::Counting;
use super::input::Input;
use super::status::Status;
use super::{pre_commit, print, watch};
use crate::config::{self, Flags};
use crate::discover::{self, Found};
use crate::engine::Report;
use crate::report::{self, Format, json, summary};
use crate::skill::Overlay;
use crate::text::safe::safe;
use crate::text::words::counted;
use crate::{engine, fix, parallel, paths};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Where the skills are shipped: spec, claude-code, claude-ai, api, codex, gemini, opencode, vscode,
    /// copilot-cli, npx-skills or all [default: the host that each skill's place implies]
    #[arg(long, value_name = "TARGET", value_delimiter = ',')]
    target: Vec<String>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Check again at each change, until interrupted
    #[arg(long, conflicts_with_all = ["fix", "unsafe_fixes", "diff", "write_baseline", "pre_commit"])]
    watch: bool,
    /// Count the findings by rule
    #[arg(long, conflicts_with = "diff")]
    statistics: bool,
    /// For git hooks: check the skills that the named files and the staged deletions belong to, if any
    #[arg(long)]
    pre_commit: bool,
    #[command(flatten)]
    counting: Counting,
    /// Run only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    select: Vec<String>,
    /// Run these rules too
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    extend_select: Vec<String>,
    /// Do not run these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    ignore: Vec<String>,
    /// Apply the fixes that keep the meaning
    #[arg(long, help_heading = "Fixes")]
    fix: bool,
    /// Also apply those that may change it; with --diff, show them
    #[arg(long, help_heading = "Fixes")]
    unsafe_fixes: bool,
    /// Show the fixes as a diff and write nothing; exit 1 if there are any
    #[arg(long, help_heading = "Fixes")]
    diff: bool,
    #[command(flatten)]
    baseline: baseline::Args,
    #[command(flatten)]
    input: Input,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck lint                                       check every skill below this folder
  skillcheck lint skills/pdf --target claude-ai,codex   check one skill for two hosts
  skillcheck lint release.zip                           check an archive before you upload it
  skillcheck lint --fix                                 apply safe fixes
  skillcheck lint --statistics                          see which rules find the most
  skillcheck lint --write-baseline                      accept today's findings
  skillcheck lint --baseline skillcheck-baseline.json   report only new ones
  skillcheck lint --format github                       annotate a pull request";

impl Args {
    fn flags(&self) -> Result<Flags> {
        Ok(Flags {
            targets: config::parse_targets(&self.target)?,
            select: self.select.clone(),
            extend_select: self.extend_select.clone(),
            ignore: self.ignore.clone(),
            ..self.counting.flags()
        })
    }

    fn search(&self) -> Result<Search> {
        let flags = self.flags()?;
        let (target_flag, mut configs) = (flags.targets, self.input.configs(flags)?);
        let (named, found) = if self.pre_commit {
            let changed = [self.input.named(), &pre_commit::deleted_files()?].concat();
            (Vec::new(), discover::owners(&changed, &mut configs)?)
        } else {
            (self.input.paths().iter().map(|path| paths::absolute(path)).collect(), self.input.find_with(&mut configs)?)
        };
        let mut search = Search { named, found, configs, target_flag };
        // A hook or a baseline must give the same answer for a skill whichever others are named with it.
        if self.pre_commit || !self.baseline.files(&mut search).is_empty() {
            search.found.add_peers(&search.named, &mut search.configs);
        }
        Ok(search)
    }
}

pub fn run(args: &Args) -> Result<Status> {
    if args.watch {
        return keep_checking(args);
    }
    let mut search = args.search()?;
    if args.diff {
        return show_fixes(&search.found, args.unsafe_fixes);
    }
    let failures =
        if args.fix || args.unsafe_fixes { apply_fixes(&mut search.found, args.unsafe_fixes) } else { Vec::new() };
    let mut report = engine::run(&search.found, &Overlay::default());
    report.failures.extend(failures);
    args.baseline.apply(&mut search, &mut report)?;
    show(&report, args.format, args.statistics)?;
    Ok(print::conclude(&report, args.strict))
}

fn keep_checking(args: &Args) -> Result<Status> {
    let search = || {
        let mut search = args.search()?;
        Ok((args.baseline.files(&mut search), search))
    };
    let check = |mut search: Search| {
        // The search came before the watch began, so a change in between would be missed.
        search.found.forget_listings();
        let mut report = engine::run(&search.found, &Overlay::default());
        args.baseline.apply(&mut search, &mut report).map(|()| report)
    };
    watch::run(&args.input, args.format, search, check, |report| show(report, args.format, args.statistics))
}

fn show(report: &Report, format: Format, statistics: bool) -> Result<()> {
    let summary = || if statistics { summary::with_statistics(report) } else { summary::render(report) };
    match format {
        Format::Full | Format::Concise if statistics => print::styled(&summary()),
        Format::Full | Format::Concise => {
            print::findings(&format.render(report)).and_then(|()| print::styled(&summary()))
        }
        Format::Json if statistics => print::json(&json::with_statistics(report)),
        Format::Json => print::findings(&format.render(report)),
        // These go to a service, and the summary to whoever reads the job's log.
        Format::Github | Format::Sarif | Format::Gitlab => {
            print::findings(&format.render(report)).map(|()| print::note(&summary()))
        }
    }
}

fn plan_fixes(found: &Found, unsafe_too: bool, failures: &mut Vec<String>) -> Vec<fix::Plan> {
    let plans = parallel::map(&found.roots, |root| fix::plan(root, unsafe_too)).into_iter().zip(&found.roots);
    let or_none = |(plan, root): (Result<fix::Plan, String>, &discover::Root)| {
        plan.map_err(|bug| failures.push(format!("{}: {bug}", paths::display(root.path())))).unwrap_or_default()
    };
    plans.map(or_none).collect()
}

fn show_fixes(found: &Found, unsafe_too: bool) -> Result<Status> {
    let mut failures = Vec::new();
    let plans = plan_fixes(found, unsafe_too, &mut failures);
    print::plain(&plans.iter().flat_map(|plan| &plan.files).map(report::diff::render).collect())?;
    let count: usize = plans.iter().map(|plan| plan.count).sum();
    print::note(&safe!("Would fix {}.", counted(count, "finding")));
    Ok(print::failures(&failures).max(if count > 0 { Status::Findings } else { Status::Clean }))
}

/// Writes the fixes, and returns what could not be done.
fn apply_fixes(found: &mut Found, unsafe_too: bool) -> Vec<String> {
    let (mut failures, mut findings, mut files) = (Vec::new(), 0, 0);
    for (plan, root) in plan_fixes(found, unsafe_too, &mut failures).into_iter().zip(&mut found.roots) {
        let failures_before = failures.len();
        for file in plan.files {
            match file.write() {
                Ok(()) => {
                    files += 1;
                    root.file = file.renamed_to.unwrap_or_else(|| root.file.clone());
                }
                Err(error) => failures.push(format!("cannot fix {}: {error}", paths::display(&file.path))),
            }
        }
        findings += if failures.len() == failures_before { plan.count } else { 0 };
    }
    found.forget_listings();
    if findings > 0 {
        print::note(&safe!("Fixed {} in {}.", counted(findings, "finding"), counted(files, "file")));
    }
    failures
}
