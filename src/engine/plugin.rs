//! Findings that belong to no skill: those about a manifest, a plugin's other files, or a folder that cannot be searched.

use std::collections::BTreeMap;
use std::path::Path;

use super::diagnostic::{self, Diagnostic};
use super::severity::{Policy, UserChoices};
use super::suppress::Suppressions;
use crate::config::{Config, Settings};
use crate::fs::{FileSource, ReadError};
use crate::hosts::{Target, Targets};
use crate::package::discover::PluginArchive;
use crate::package::plugin::{ClaudePlugin, Manifest, ManifestKind};
use crate::package::skill::files::Files;
use crate::package::skill::{File, list_archived};
use crate::rules::{self, Check, Finding, PluginContext};

pub fn check_manifest(project: &dyn FileSource, file: &Path, config: &Config) -> Vec<Diagnostic> {
    manifest_findings(project, file, config, false)
}

fn manifest_findings(project: &dyn FileSource, file: &Path, config: &Config, is_packed: bool) -> Vec<Diagnostic> {
    let Some(kind) = ManifestKind::from_file(project, file) else { return Vec::new() };
    let manifest = match Manifest::read(project, file, kind) {
        Ok(manifest) => manifest,
        Err(error) => return unreadable(file, &error.into(), config),
    };
    let settings = config.settings(file);
    let (policy, choices) = (policy(&settings, kind.host(), is_packed), UserChoices::new(&settings));
    let mut reported = Vec::new();
    for rule in rules::all() {
        let Check::Manifest(check) = rule.check else { continue };
        reported.extend(check(project, file, &manifest).into_iter().filter_map(|it| policy.apply(rule, it, &choices)));
    }
    diagnostic::locate(reported, None, file, &manifest.text)
}

fn policy(settings: &Settings, host: Target, is_packed: bool) -> Policy {
    if is_packed { Policy::Bundle(Target::ClaudeCode) } else { Policy::Lint(settings.targets.unwrap_or(host.into())) }
}

/// Checks the manifests of a plugin's archive, and its files that are outside its skills.
pub fn check_archive(archive: &PluginArchive) -> Vec<Diagnostic> {
    let PluginArchive { tree, folder, config, skills, left_out, .. } = archive;
    let is_packed = left_out.is_some();
    let mut files = Files::default();
    if !skills.contains(folder) {
        files = list_archived(&tree.source(), folder, |inner| skills.contains(inner));
    }
    files.left_out.extend(left_out.iter().flatten().cloned());
    files.sort();
    let context = PluginContext { archive, plugin: &ClaudePlugin::installed(&**tree, folder, None), files: &files };
    let mut suppressions = Suppressions::new(files.kept.iter().map(|file| (file, &[][..])));
    let mut by_file: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (rule, check) in rules::all().filter_map(|rule| Some((rule, rule.check_plugin?))) {
        for finding in check(&context) {
            let path = finding.path.clone().unwrap_or_default();
            let (file, is_suppressed) = (folder.join(&path), suppressions.hides("", &path, rule, &finding));
            let settings = config.settings(&file);
            let is_excluded = config.exclude.matches(&file, false) && !config.exclude.matches(folder, true);
            let choices = UserChoices { settings: &settings, is_excluded, is_suppressed };
            let reported = policy(&settings, Target::ClaudeCode, is_packed).apply(rule, finding, &choices);
            by_file.entry(path).or_default().extend(reported);
        }
    }
    let mut diagnostics = Vec::new();
    for (path, findings) in by_file {
        let file = crate::paths::normalize(&folder.join(&path));
        diagnostics.extend(diagnostic::locate(findings, None, &file, files.get(&path).map_or("", File::text)));
    }
    for name in ManifestKind::OF_PLUGIN {
        let file = folder.join(name);
        if tree.is_file(&file) {
            diagnostics.extend(manifest_findings(&**tree, &file, config, is_packed));
        }
    }
    // An archive is never changed.
    diagnostics.into_iter().map(|diagnostic| Diagnostic { fix: None, ..diagnostic }).collect()
}

pub fn unreadable(path: &Path, error: &ReadError, config: &Config) -> Vec<Diagnostic> {
    let help = error.lack.map_or("make it readable", |lack| lack.help());
    let finding = Finding::error(format!("cannot be read: {}", error.cause));
    let finding = finding.help(format!("{help}, or add it to `exclude` in skillcheck.toml"));
    let settings = config.settings(path);
    let reported = Policy::Lint(Targets::ALL).apply(&rules::UNREADABLE_FILE, finding, &UserChoices::new(&settings));
    diagnostic::locate(reported.into_iter().collect(), None, path, "")
}
