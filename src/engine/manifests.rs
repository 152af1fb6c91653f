//! Findings that belong to no skill: those about a plugin manifest, or a folder that cannot be searched.

use std::path::Path;

use super::diagnostic::{self, Diagnostic};
use super::severity;
use crate::config::Config;
use crate::discover::manifest::Manifest;
use crate::fs::FileSource;
use crate::hosts::{Target, Targets};
use crate::rules::{self, Check, Finding};

pub fn check(project: &dyn FileSource, file: &Path, config: &Config) -> Vec<Diagnostic> {
    let manifest = match Manifest::read(project, file) {
        Ok(manifest) => manifest,
        Err(error) => return unreadable(file, &error.to_string(), config),
    };
    let settings = config.settings(file);
    let targets = settings.targets.unwrap_or(Target::ClaudeCode.into());
    let mut reported = Vec::new();
    for rule in rules::all() {
        let Check::Manifest(check) = rule.check else { continue };
        let findings = check(project, file, &manifest).into_iter();
        reported.extend(findings.filter_map(|finding| severity::for_lint(rule, finding, targets, &settings)));
    }
    diagnostic::locate(reported, None, file, &manifest.text)
}

pub fn unreadable(path: &Path, cause: &str, config: &Config) -> Vec<Diagnostic> {
    let finding = Finding::error(format!("cannot be read: {cause}"))
        .help("make it readable, or add it to `exclude` in skillcheck.toml");
    let reported = severity::for_lint(&rules::UNREADABLE_FILE, finding, Targets::ALL, &config.settings(path));
    diagnostic::locate(reported.into_iter().collect(), None, path, "")
}
