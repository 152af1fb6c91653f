//! Finds the warnings that `--strict`, or `strict` in skillcheck.toml, turns into a failure.

use std::path::Path;

use foldhash::HashSet;

use crate::engine::Report;
use crate::hosts::Severity;
use crate::package::discover::Found;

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
    let manifests = found.manifests.iter().map(|(file, config)| (file.as_path(), config));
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
