//! `skillcheck lint`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use foldhash::HashSet;

use super::input::{Input, TokenArgs};
use super::print::{self, Status};
use super::{fix, watch};
use crate::commands::pack;
use crate::commands::pack::Packer;
use crate::config::{self, Flags};
use crate::engine::{BaselineChoice, Checker, DEFAULT_BASELINE, Options, Peers, Report};
use crate::fs::{Disk, FileSource, git};
use crate::hosts::{Severity, Targets};
use crate::output::{Format, json, statistics, summary};
use crate::package::discover::Found;
use crate::package::discover::Root;
use crate::paths;
use crate::text::safe::safe;
use crate::text::words::counted;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(long, value_name = "TARGET", value_delimiter = ',', help = target_help())]
    target: Vec<String>,
    /// How to print the findings [default: like `full`, but a long report groups its warnings by rule]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Show only errors; the exit code stays the same
    #[arg(short, long)]
    quiet: bool,
    /// Fail on warnings too [default: `strict` in skillcheck.toml]
    #[arg(long, overrides_with = "no_strict")]
    strict: bool,
    /// Do not fail on warnings, even if skillcheck.toml sets `strict`
    #[arg(long)]
    no_strict: bool,
    /// Check again whenever a file changes
    #[arg(long, conflicts_with_all = ["fix", "unsafe_fixes", "diff", "write_baseline", "pre_commit"])]
    watch: bool,
    /// Count the findings by rule
    #[arg(long, conflicts_with = "diff")]
    statistics: bool,
    /// For git hooks: check the skills that the named files and the staged deletions belong to, if any
    #[arg(long)]
    pre_commit: bool,
    /// For a target that takes an archive, check what `pack --adapt` would ship
    #[arg(long)]
    adapt: bool,
    #[command(flatten)]
    token_args: TokenArgs,
    /// Run only these rules; a group of `explain`, such as `safety`, or `all` works too
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    select: Vec<String>,
    /// Run these rules too
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    extend_select: Vec<String>,
    /// Do not run these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    ignore: Vec<String>,
    /// Apply safe fixes, which keep the meaning
    #[arg(long, help_heading = "Fixes")]
    fix: bool,
    /// Also apply unsafe fixes, which may change the meaning; with --diff, show them
    #[arg(long, help_heading = "Fixes")]
    unsafe_fixes: bool,
    /// Show the fixes as a diff and write nothing; exit 1 if there are any
    #[arg(long, visible_alias = "dry-run", help_heading = "Fixes")]
    diff: bool,
    /// Report only the findings that are not in this file [default: `baseline` in skillcheck.toml]
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Record the current findings in the baseline file [default file: skillcheck-baseline.json]
    #[arg(long, conflicts_with_all = ["diff", "pre_commit"], help_heading = "Baseline")]
    write_baseline: bool,
    /// Report every finding, even if skillcheck.toml names a baseline
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline"], help_heading = "Baseline")]
    no_baseline: bool,
    #[command(flatten)]
    input: Input,
}

fn target_help() -> String {
    let ids: Vec<&str> = Targets::ids().collect();
    format!("The hosts to check for: {} [default: the host that reads the folder where each skill is]", ids.join(", "))
}

const EXAMPLES: &str = "\
Examples:
  skillcheck lint                                       check every skill below this folder
  skillcheck lint skills/pdf --target claude-ai,codex   check one skill for two hosts
  skillcheck lint release.zip                           check an archive before you upload it
  skillcheck lint --fix                                 apply safe fixes
  skillcheck lint --quiet --exclude vendor              show only errors, and skip a folder
  skillcheck lint --statistics                          count the findings of each rule
  skillcheck lint --write-baseline                      accept the current findings
  skillcheck lint --baseline skillcheck-baseline.json   report only new ones
  skillcheck lint --format github                       annotate a pull request";

impl Args {
    fn flags(&self) -> Result<Flags> {
        Ok(Flags {
            targets: config::parse_targets(&self.target)?,
            exclude: self.input.exclude()?,
            select: self.select.clone(),
            extend_select: self.extend_select.clone(),
            ignore: self.ignore.clone(),
            ..self.token_args.flags()
        })
    }

    fn search(&self) -> Result<(Checker, Found)> {
        let baseline = match &self.baseline {
            Some(file) => BaselineChoice::File(file.clone()),
            None if self.no_baseline => BaselineChoice::Off,
            None => BaselineChoice::Configured,
        };
        let options = Options {
            lookup: self.input.lookup(),
            flags: self.flags()?,
            baseline,
            write_baseline: self.write_baseline,
        };
        let mut checker = Checker::new(self.input.tree(), options)?;
        let found = if self.pre_commit {
            checker.discover_owners(&[self.input.named(), &git::program::deleted_files()?].concat())?
        } else {
            self.input.find_with(&mut checker)?
        };
        Ok((checker, found))
    }

    /// With a hook or a baseline, a skill's findings must not depend on which other skills are named with it.
    /// An unsafe fix must know the names of the others, and every host that the skill ships to.
    fn peers(&self, checker: &mut Checker, found: &mut Found) -> Peers {
        if self.pre_commit && !self.unsafe_fixes {
            checker.find_tracked_peers(found)
        } else if self.unsafe_fixes || !checker.baseline_files(found).is_empty() {
            checker.find_peers(found)
        } else {
            Peers::default()
        }
    }

    fn check(&self, mut checker: Checker, mut found: Found) -> Result<Report> {
        for (config, above) in checker.dropped_policies(&found) {
            let line = format!("extend = \"{}\"", paths::relative(&above, config.parent().unwrap_or(&config)));
            let (config, above) = (paths::display(&config), paths::display(&above));
            print::note(&safe!("{} drops the policy of {}. To keep it, add `{}`.", config, above, line));
        }
        let mut peers = self.peers(&mut checker, &mut found);
        let mut has_left_out_fixes = false;
        if self.fix || self.unsafe_fixes {
            let applied = fix::apply(&checker, &mut found, &peers, self.unsafe_fixes);
            checker.set_tree(self.input.tree());
            if applied.changed_manifest {
                (checker, found) = self.search()?;
                peers = self.peers(&mut checker, &mut found);
            }
            has_left_out_fixes = applied.left_out > 0;
            checker.add_failures(applied.failures);
        }
        let check = |packer: &Packer, root: &Root, _| packer.check(root).into_archive(false).0.diagnostics;
        let adapted = pack::for_each_adapted(&mut checker, &found, self.adapt, Root::targets, check)?;
        let files: HashSet<&PathBuf> = adapted.iter().map(|(file, _)| file).collect();
        found.roots.iter_mut().for_each(|root| root.is_adapted = files.contains(&root.file));
        checker.set_adapted(adapted.into_iter().flat_map(|(_, findings)| findings).collect());
        let mut report = checker.check(&found, &peers);
        if has_left_out_fixes {
            // The report must not suggest the flag that was just used.
            for diagnostic in &mut report.diagnostics {
                diagnostic.fix.take_if(|fix| fix.is_safe || self.unsafe_fixes);
            }
        }
        report.failing_warnings = failing_warnings(&report, &found, self.strict, self.no_strict);
        if self.quiet {
            report.hidden_warnings = report.count(Severity::Warning);
            report.diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
        }
        let Some(baseline) = &report.baseline else { return Ok(report) };
        for (file, count) in &baseline.written {
            print::note(&safe!("Recorded {} in {}.", counted(*count, "finding"), paths::display(file)));
        }
        if baseline.written_secrets > 0 {
            print::note(&safe!(
                "That accepts {}, which `lint` no longer reports. `pack` and `upload` still refuse it.",
                counted(baseline.written_secrets, "secret")
            ));
        }
        if let Some(error) = baseline.errors.first() {
            bail!("{error}");
        }
        if baseline.wrote_unnamed {
            print::note(&safe!(
                "To use it, pass `--baseline {}`, or set `baseline` in skillcheck.toml.",
                DEFAULT_BASELINE
            ));
        }
        Ok(report)
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let show = |report: &Report| show(report, args);
    if args.watch {
        return watch::run(
            &args.input,
            args.format.unwrap_or_default(),
            || args.search(),
            |checker, found| args.check(checker, found),
            show,
        );
    }
    let (mut checker, mut found) = args.search()?;
    if args.diff {
        let peers = args.peers(&mut checker, &mut found);
        return fix::show_diff(&checker, &found, &peers, args.unsafe_fixes);
    }
    let report = args.check(checker, found)?;
    show(&report)?;
    Ok(print::exit_status(&report))
}

fn show(report: &Report, args: &Args) -> Result<()> {
    let (format, statistics, width) = (args.format.unwrap_or_default(), args.statistics, print::width());
    let summary = || if statistics { summary::with_statistics(report, width) } else { summary::render(report) };
    let findings = || print::findings(&format.render(report, width));
    match format {
        Format::Full | Format::Concise if statistics => print::wrapped(&summary()),
        Format::Full if args.format.is_none() => {
            // A user who asks for one rule wants to see its findings.
            let is_one_rule = args.select.len() == 1 && args.extend_select.is_empty();
            print::styled(&statistics::render(report, !is_one_rule, width))
        }
        Format::Full | Format::Concise => findings().and_then(|()| print::wrapped(&summary())),
        Format::Json if statistics => print::json(&json::with_statistics(report)),
        Format::Json => findings(),
        // A service reads these formats from stdout, so the summary goes to stderr.
        Format::Github | Format::Sarif | Format::Gitlab => findings().map(|()| print::note(&summary())),
    }
}

/// pre-commit puts no `--` before the names of files, so one such as `-notes.md` would be read as a flag.
pub fn protect_file_names(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let after_flag = arguments.iter_mut().skip_while(|argument| *argument != "--pre-commit").skip(1);
    for argument in after_flag.filter(|argument| argument.as_encoded_bytes().starts_with(b"-")) {
        if Disk.has_entry(Path::new(argument)) {
            *argument = Path::new(".").join(&argument).into();
        }
    }
    arguments
}

/// Either flag overrides the configs.
pub fn failing_warnings(report: &Report, found: &Found, strict: bool, no_strict: bool) -> usize {
    match (strict, no_strict) {
        (true, _) => report.count(Severity::Warning),
        (_, true) => 0,
        _ => configured_warnings(report, found),
    }
}

/// Each skill follows its own config, so one part of a repository can be strict before the others are.
fn configured_warnings(report: &Report, found: &Found) -> usize {
    let skills = found.roots.iter().map(|root| (root.path(), &root.config));
    let manifests = found.manifests.iter().map(|(it, config)| (it.file.as_path(), config));
    let folders = found.unreadable.iter().map(|folder| (folder.path.as_path(), &folder.config));
    let strict: HashSet<&Path> = skills
        .chain(manifests)
        .chain(folders)
        .filter(|(_, config)| config.options.strict)
        .map(|(path, _)| path)
        .collect();
    let warnings = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Warning);
    let is_in_strict_archive =
        |file: &Path| found.archives.iter().any(|it| it.config.options.strict && file.starts_with(&it.folder));
    warnings
        .filter(|it| strict.contains(it.skill.as_deref().unwrap_or(&it.file)) || is_in_strict_archive(&it.file))
        .count()
}
