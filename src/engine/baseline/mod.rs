//! The faults that a project has accepted for now, so that only new ones are reported.

mod file;
mod scope;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use scope::Scope;

use crate::engine::diagnostic::Diagnostic;
use crate::engine::{Baselined, Stale};
use crate::paths;
use crate::target::{Severity, Targets};
use crate::text::words;

pub const DEFAULT_FILE: &str = "skillcheck-baseline.json";

pub struct Baseline {
    /// Absolute. The paths of the entries start from its folder.
    path: PathBuf,
    /// The `--target` flag that it was written with.
    targets: Vec<String>,
    counts: BTreeMap<Key, usize>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    path: String,
    rule: String,
    subject: String,
    severity: Severity,
}

/// Takes out of `report` what the baselines of its skills hold, for a server, which has no flags and writes nothing.
#[cfg(any(feature = "lsp", feature = "mcp"))]
pub fn leave_out_known(
    report: &mut crate::engine::Report,
    found: &crate::discover::Found,
    configs: &mut crate::config::Configs,
) {
    let mut by_file: BTreeMap<Option<PathBuf>, Vec<Diagnostic>> = BTreeMap::new();
    for diagnostic in std::mem::take(&mut report.diagnostics) {
        let skill = diagnostic.skill.as_ref().map(|skill| paths::absolute(skill.as_ref()));
        by_file.entry(configs.baseline(skill.as_ref().unwrap_or(&diagnostic.file))).or_default().push(diagnostic);
    }
    let mut scope = Scope::new(&[], found, None, configs);
    for (file, mut diagnostics) in by_file {
        match file.as_deref().map(Baseline::read) {
            Some(Ok(known)) => {
                diagnostics = known.sift(diagnostics, &mut scope, report.baseline.get_or_insert_default())
            }
            Some(Err(error)) => report.failures.push(format!("{error:#}")),
            None => {}
        }
        report.diagnostics.extend(diagnostics);
    }
    report.sort();
}

impl Baseline {
    /// Replaces the entries for what this run checked, and keeps the others.
    pub fn record(&mut self, diagnostics: &[Diagnostic], scope: &mut Scope) {
        let mut found: BTreeMap<Key, usize> = BTreeMap::new();
        for key in diagnostics.iter().flat_map(|diagnostic| keys(diagnostic, &self.path)) {
            *found.entry(key).or_default() += 1;
        }
        self.counts.retain(|key, _| !scope.covers(&key.file(&self.path), &key.rule));
        self.counts.extend(found);
        self.targets = target_ids(scope.target_flag);
    }

    /// The findings that have a fault which is not in the baseline. Each entry answers for one fault.
    pub fn sift(
        mut self,
        mut diagnostics: Vec<Diagnostic>,
        scope: &mut Scope,
        outcome: &mut Baselined,
    ) -> Vec<Diagnostic> {
        let before = diagnostics.len();
        // Errors go first, as a warning may take an error's entry but not the other way round.
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity != Severity::Error);
        diagnostics.retain(|diagnostic| {
            let with_subjects = keys(diagnostic, &self.path).into_iter().zip(&diagnostic.subjects);
            let unknown = with_subjects.filter(|(key, subject)| !self.take(key, subject.is_cut));
            // Counted, not searched, so that every fault takes its entry.
            unknown.count() > 0
        });
        outcome.known += before - diagnostics.len();

        // Under other targets, a fault may be silent and yet not gone.
        if self.targets == target_ids(scope.target_flag) {
            for (key, _) in self.counts.into_iter().filter(|(_, left)| *left > 0) {
                let file = key.file(&self.path);
                if scope.covers(&file, &key.rule) {
                    outcome.stale.push(Stale { path: paths::display(&file), rule: key.rule, subject: key.subject });
                }
            }
        }
        diagnostics
    }

    /// Uses up one entry for `key`, of its severity or a higher one. A subject that `is_cut` also matches the longer
    /// form that release 0.1.0 stored.
    fn take(&mut self, key: &Key, is_cut: bool) -> bool {
        let last_subject = if is_cut { format!("{} {}", key.subject, char::MAX) } else { key.subject.clone() };
        let last = Key { subject: last_subject, severity: Severity::Error, ..key.clone() };
        let mut entries = self.counts.range_mut(key..=&last);
        let Some((_, left)) = entries.find(|(entry, left)| entry.severity >= key.severity && **left > 0) else {
            return false;
        };
        *left -= 1;
        true
    }
}

impl Key {
    fn file(&self, baseline: &Path) -> PathBuf {
        paths::absolute(&baseline.with_file_name("").join(&self.path))
    }
}

fn keys(diagnostic: &Diagnostic, baseline: &Path) -> Vec<Key> {
    let folder = baseline.parent().unwrap_or(baseline);
    let keys = diagnostic.subjects.iter().map(|fault| Key {
        path: words::printable(&paths::relative(fault.file.as_ref().unwrap_or(&diagnostic.file), folder)),
        rule: diagnostic.rule.name.to_owned(),
        subject: fault.text.clone(),
        severity: diagnostic.severity,
    });
    keys.collect()
}

fn target_ids(flag: Option<Targets>) -> Vec<String> {
    flag.unwrap_or_default().iter().map(|target| target.id().to_owned()).collect()
}
