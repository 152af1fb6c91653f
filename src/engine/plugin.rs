//! Findings that belong to no skill: those about a manifest, a plugin's other files, or a folder that cannot be searched.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::diagnostic::{self, Diagnostic};
use super::severity::{Policy, UserChoices};
use super::suppress::Suppressions;
use crate::config::{Config, Settings};
use crate::fs::FileTree;
use crate::fs::ReadError;
use crate::hosts::{Target, Targets};
use crate::package::discover::PluginArchive;
use crate::package::discover::Root;
use crate::package::discover::RootKind;
use crate::package::plugin::Component;
use crate::package::plugin::ManifestFile;
use crate::package::plugin::{ClaudePlugin, Manifest, ManifestKind};
use crate::package::skill::Skill;
use crate::package::skill::files::Files;
use crate::package::skill::{File, list_archived};
use crate::rules::Context;
use crate::rules::{self, Check, Finding, PluginContext};

pub fn check_manifest(tree: &FileTree, manifest: &ManifestFile, config: &Arc<Config>) -> Vec<Diagnostic> {
    manifest_findings(tree, manifest, config, false)
}

fn manifest_findings(tree: &FileTree, place: &ManifestFile, config: &Arc<Config>, is_packed: bool) -> Vec<Diagnostic> {
    let (file, settings) = (&place.file, config.settings(&place.file));
    let (policy, choices) = (policy(&settings, place.kind.host(), is_packed), UserChoices::new(&settings));
    if let ManifestKind::Part(component @ (Component::Commands | Component::Agents)) = place.kind {
        return check_prompt(tree, place, config, component, policy);
    }
    let manifest = match Manifest::read_in(&**tree, place) {
        Ok(manifest) => manifest,
        Err(error) => return unreadable(file, &error.into(), config),
    };
    let mut reported = Vec::new();
    for rule in rules::all() {
        let Check::Manifest(check) = rule.check else { continue };
        reported.extend(check(&**tree, place, &manifest).into_iter().filter_map(|it| policy.apply(rule, it, &choices)));
    }
    diagnostic::locate(reported, None, file, &manifest.text)
}

/// Claude Code loads a command or an agent much as it loads a skill's file.
fn check_prompt(
    tree: &FileTree,
    place: &ManifestFile,
    config: &Arc<Config>,
    component: Component,
    policy: Policy,
) -> Vec<Diagnostic> {
    let mut root = Root::new(place.file.clone(), RootKind::LooseFile, config.clone());
    root.location.targets = Target::ClaudeCode.into();
    match place.folder.parent().filter(|_| place.folder.ends_with(".claude")) {
        Some(project) => root.location.installed_root = Some(project.to_owned()),
        None => (root.location.plugin, root.location.plugin_name) = (Some(place.folder.clone()), Some(String::new())),
    }
    let skill = Skill::load(tree, &root);
    let context = Context { skill: &skill, settings: &root.settings(), targets: Target::ClaudeCode.into() };
    let checks = rules::all().filter_map(|rule| Some((rule, rule.check_prompt?)));
    let findings = checks.flat_map(|(rule, check)| check(&context, component).into_iter().map(move |it| (rule, it)));
    let diagnostics = super::skill::resolve(&skill, findings.collect(), policy).diagnostics;
    diagnostics.into_iter().map(|diagnostic| Diagnostic { skill: None, ..diagnostic }).collect()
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
    let own = ManifestKind::OF_PLUGIN.map(|name| folder.join(name)).into_iter().filter(|file| tree.is_file(file));
    for manifest in own.filter_map(|file| ManifestFile::at(&**tree, &file)).chain(context.plugin.parts(&**tree)) {
        let mut found = manifest_findings(tree, &manifest, config, is_packed);
        // The finding above says why the file is not in the archive.
        found.retain(|it| {
            !diagnostics.iter().any(|known| {
                known.file == it.file
                    && known.rule.name == it.rule.name
                    && known.subjects.first().map(|it| &it.text) == it.subjects.first().map(|it| &it.text)
            })
        });
        diagnostics.extend(found);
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
