//! One baseline in memory: how many findings it accepts for each file, rule and subject.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::apply::CheckedScope;
use super::{file, version_1};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::report::{BaselineResult, StaleEntry};
use crate::hosts::{Severity, Targets};
use crate::paths;
use crate::rules::Subject;
use crate::text::words;

pub struct Baseline {
    /// Absolute. The paths of the entries start from its folder.
    pub path: PathBuf,
    /// The `--target` flag that it was written with.
    pub targets: Vec<String>,
    pub counts: BTreeMap<EntryKey, usize>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryKey {
    pub path: String,
    pub rule: String,
    /// The version of the format that `subject` was written in.
    pub version: u64,
    pub subject: String,
    pub severity: Severity,
}

impl Baseline {
    /// Replaces the entries for what this run checked, and keeps the others.
    pub fn record(&mut self, diagnostics: &[Diagnostic], scope: &mut CheckedScope) {
        self.counts.retain(|key, _| !scope.covers(&key.file(&self.path), &key.rule));
        let mut found: BTreeMap<EntryKey, usize> = BTreeMap::new();
        for diagnostic in diagnostics {
            for subject in &diagnostic.subjects {
                // An entry in a file that the run did not check may be for this finding too.
                self.take(diagnostic, subject);
                *found.entry(EntryKey::new(diagnostic, subject, &self.path)).or_default() += 1;
            }
        }
        self.counts.retain(|_, left| *left > 0);
        self.counts.extend(found);
        self.targets = target_ids(scope.target_flag);
    }

    /// Keeps the findings that have a subject which is not in the baseline. An entry hides one subject once.
    pub fn filter(mut self, diagnostics: &mut Vec<Diagnostic>, scope: &mut CheckedScope, result: &mut BaselineResult) {
        let before = diagnostics.len();
        // Errors go first, because a warning may use an error's entry, but an error may not use a warning's.
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity != Severity::Error);
        diagnostics.retain(|diagnostic| {
            let mut is_new = false;
            for subject in &diagnostic.subjects {
                is_new |= !self.take(diagnostic, subject);
            }
            is_new
        });
        result.known += before - diagnostics.len();
        // With other targets, a finding may be silent although its cause is still there.
        if self.targets != target_ids(scope.target_flag) {
            return;
        }
        for (key, _) in self.counts.into_iter().filter(|(_, left)| *left > 0) {
            let file = key.file(&self.path);
            if scope.covers(&file, &key.rule) {
                result.stale.push(StaleEntry { path: paths::display(&file), rule: key.rule, subject: key.subject });
            }
        }
    }

    /// Uses up one entry for `subject`, of the finding's severity or a higher one.
    fn take(&mut self, diagnostic: &Diagnostic, subject: &Subject) -> bool {
        let key = EntryKey::new(diagnostic, subject, &self.path);
        let mut take_between = |version, (first, last): (String, String)| {
            let first = EntryKey { version, subject: first, ..key.clone() };
            let last = EntryKey { version, subject: last, severity: Severity::Error, ..key.clone() };
            let mut entries = self.counts.range_mut(first..=last);
            let found = entries.find(|(entry, left)| entry.severity >= key.severity && **left > 0);
            found.map(|(_, left)| *left -= 1).is_some()
        };
        take_between(key.version, (key.subject.clone(), key.subject.clone()))
            || version_1::subjects(&key.rule, subject).into_iter().any(|texts| take_between(1, texts.into_inner()))
    }
}

impl EntryKey {
    fn new(diagnostic: &Diagnostic, subject: &Subject, baseline: &Path) -> Self {
        let file = subject.file.as_ref().unwrap_or(&diagnostic.file);
        Self {
            path: words::printable(&paths::relative(file, baseline.parent().unwrap_or(baseline))),
            rule: diagnostic.rule.name.to_owned(),
            version: file::VERSION,
            subject: subject.text.clone(),
            severity: diagnostic.severity,
        }
    }

    fn file(&self, baseline: &Path) -> PathBuf {
        paths::normalize(&baseline.with_file_name("").join(&self.path))
    }
}

fn target_ids(flag: Option<Targets>) -> Vec<String> {
    flag.unwrap_or_default().iter().map(|target| target.id().to_owned()).collect()
}
