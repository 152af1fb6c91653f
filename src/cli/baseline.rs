//! The flags of `lint` that say which baseline holds for which skill.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::print;
use crate::config::Configs;
use crate::discover::Found;
use crate::engine::baseline::{Baseline, DEFAULT_FILE, Scope};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{Baselined, Report};
use crate::paths;
use crate::target::Targets;
use crate::text::safe::safe;
use crate::text::words::counted;

#[derive(clap::Args)]
#[group(id = "baseline_flags")]
pub struct Args {
    /// Report only the findings that are not in this file [default: `baseline` in skillcheck.toml]
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Record today's findings in the baseline, or else in skillcheck-baseline.json
    #[arg(long, conflicts_with_all = ["diff", "pre_commit"], help_heading = "Baseline")]
    write_baseline: bool,
    /// Report every finding, whatever skillcheck.toml says
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline"], help_heading = "Baseline")]
    no_baseline: bool,
}

/// One run's search: its absolute paths, what it found, and its settings.
pub struct Search {
    pub named: Vec<PathBuf>,
    pub found: Found,
    pub configs: Configs,
    pub target_flag: Option<Targets>,
}

impl Args {
    /// The baselines of a run. There are several where parts of a repository each name their own.
    pub fn files(&self, Search { named, found, configs, .. }: &mut Search) -> Vec<PathBuf> {
        let mut files: Vec<_> = named.iter().filter_map(|path| self.chosen(path, configs)).collect();
        files.extend(found.roots.iter().filter_map(|root| self.file_for(root.path(), configs)));
        files.sort();
        files.dedup();
        files
    }

    fn chosen(&self, path: &Path, configs: &mut Configs) -> Option<PathBuf> {
        match &self.baseline {
            Some(file) => Some(paths::absolute(file)),
            None if self.no_baseline => None,
            None => configs.baseline(path),
        }
    }

    fn file_for(&self, path: &Path, configs: &mut Configs) -> Option<PathBuf> {
        self.chosen(path, configs).or_else(|| self.write_baseline.then(|| paths::absolute(DEFAULT_FILE.as_ref())))
    }

    /// Writes the baselines if asked to, and takes what they hold out of `report`.
    pub fn apply(&self, search: &mut Search, report: &mut Report) -> Result<()> {
        let mut by_file: BTreeMap<PathBuf, Vec<Diagnostic>> =
            self.files(search).into_iter().map(|file| (file, Vec::new())).collect();
        // With no baseline for any skill, only a finding about a manifest or a folder can have one.
        let no_skill_has_one = by_file.is_empty();
        for diagnostic in std::mem::take(&mut report.diagnostics) {
            if no_skill_has_one && diagnostic.skill.is_some() {
                report.diagnostics.push(diagnostic);
                continue;
            }
            let owner = diagnostic.skill.as_ref().map(|skill| paths::absolute(skill.as_ref()));
            match self.file_for(owner.as_ref().unwrap_or(&diagnostic.file), &mut search.configs) {
                Some(file) => by_file.entry(file).or_default().push(diagnostic),
                None => report.diagnostics.push(diagnostic),
            }
        }
        if by_file.is_empty() {
            return Ok(());
        }
        let is_unnamed = search.found.roots.iter().any(|root| self.chosen(root.path(), &mut search.configs).is_none());
        let mut scope = Scope::new(&search.named, &search.found, search.target_flag, &mut search.configs);
        let mut outcome = Baselined::default();
        // A run that failed has not seen every finding, so it neither records nor calls any gone.
        let is_whole = report.failures.is_empty();
        for (file, diagnostics) in by_file {
            let mut baseline =
                if self.write_baseline { Baseline::read_or_start(&file) } else { Baseline::read(&file) }?;
            if self.write_baseline && is_whole {
                baseline.record(&diagnostics, &mut scope);
                baseline.write()?;
                let (findings, shown) = (counted(diagnostics.len(), "finding"), paths::display(&file));
                print::note(&safe!("Recorded {} in {}.", findings, shown));
            }
            report.diagnostics.extend(baseline.sift(diagnostics, &mut scope, &mut outcome));
        }
        outcome.stale.retain(|_| is_whole);
        if self.write_baseline && is_whole && is_unnamed {
            print::note(&safe!("To use it, pass `--baseline {}`, or set `baseline` in skillcheck.toml.", DEFAULT_FILE));
        }
        report.sort();
        report.baseline = Some(outcome);
        Ok(())
    }
}
