//! Runs the rules: on one skill, or on all that were found.

pub mod baseline;
pub mod diagnostic;
pub mod gate;
pub mod outcomes;
mod skill;
mod suppress;

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;
use serde::Serialize;

pub use skill::check;

use crate::config::{Config, Settings};
use crate::discover::manifest::Manifest;
use crate::discover::{Found, Kind, Root, Set};
use crate::engine::diagnostic::{Diagnostic, Verdict};
use crate::rules::{self, Check, Context, Finding, Member, Rule};
use crate::skill::{Overlay, Skill};
use crate::target::{Severity, Target, Targets};
use crate::text::secrets;
use crate::{parallel, paths};

#[derive(Default)]
pub struct Report {
    pub skills: Vec<Checked>,
    /// In the order of every output.
    pub diagnostics: Vec<Diagnostic>,
    /// What could not be done, such as a skill that met a bug of ours. Any of these fails the run.
    pub failures: Vec<String>,
    /// `None` if no baseline is in use.
    pub baseline: Option<Baselined>,
}

#[derive(Serialize)]
pub struct Checked {
    pub path: String,
    pub name: String,
    pub targets: Targets,
}

/// What the baselines made of a run.
#[derive(Default, Serialize)]
pub struct Baselined {
    /// The number of findings that were left out.
    pub known: usize,
    pub stale: Vec<Stale>,
}

/// A baseline's entry for a fault that is gone.
#[derive(Serialize)]
pub struct Stale {
    /// As every output shows it.
    pub path: String,
    pub rule: String,
    pub subject: String,
}

impl Report {
    pub fn sort(&mut self) {
        diagnostic::sort(&mut self.diagnostics);
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}

/// Checks each skill, then each set of skills, then the manifests. `overlay` stands in for files on disk.
pub fn run(found: &Found, overlay: &Overlay) -> Report {
    run_beside(found, overlay, &read_peers(found))
}

/// What the set rules need of a skill that is not checked itself.
pub struct Peer {
    root: Root,
    member: Member,
}

pub fn read_peers(found: &Found) -> Vec<Peer> {
    let peers =
        parallel::map(&found.peers, |root| Some(Peer { root: root.clone(), member: member(&Skill::load(root))? }));
    peers.into_iter().flatten().flatten().collect()
}

/// As [`run`], for a caller that checks often and reads the peers once.
pub fn run_beside(found: &Found, overlay: &Overlay, peers: &[Peer]) -> Report {
    let mut report = Report::default();
    let is_alone = found.roots.len() + peers.len() < 2;
    let results = parallel::map(&found.roots, |root| {
        let skill = Skill::load_with(root, overlay);
        let targets = root.targets();
        let checked =
            Checked { path: paths::display(root.path()), name: secrets::redact(skill.name()).into_owned(), targets };
        (checked, check(&skill), if is_alone { None } else { member(&skill) })
    });
    let mut members = Vec::new();
    for (root, result) in found.roots.iter().zip(results) {
        match result {
            Ok((checked, diagnostics, member)) => {
                report.skills.push(checked);
                report.diagnostics.extend(diagnostics);
                members.extend(member.map(|member| (root, member)));
            }
            Err(bug) => report.failures.push(format!("{}: {bug}", paths::display(root.path()))),
        }
    }

    let own = members.iter().map(|(root, member)| (*root, member));
    let all: Vec<_> = own.chain(peers.iter().map(|peer| (&peer.root, &peer.member))).collect();
    let mut sets: BTreeMap<&Set, Vec<(&Root, &Member)>> = BTreeMap::new();
    for neighbours in all.chunk_by(|a, b| a.0.location.set == b.0.location.set) {
        sets.entry(&neighbours[0].0.location.set).or_default().extend(neighbours);
    }
    let mut sets: Vec<_> = sets.into_values().filter(|set| set.len() > 1).collect();
    sets.iter_mut().for_each(|set| set.sort_by_key(|(root, _)| root.path().as_os_str()));

    let peers: HashSet<&Path> = peers.iter().map(|peer| peer.root.path()).collect();
    let mut of_sets = Vec::new();
    for result in parallel::map(&sets, |set| check_set(set)) {
        match result {
            Ok(found) => of_sets.extend(found.into_iter().filter(|(root, ..)| !peers.contains(root.path()))),
            Err(bug) => report.failures.push(bug),
        }
    }
    let of_sets = parallel::map(&of_sets, |(root, rule, finding)| {
        skill::place(&Skill::load_with(root, overlay), rule, finding.clone())
    });
    for result in
        of_sets.into_iter().chain(parallel::map(&found.manifests, |(file, config)| check_manifest(file, config)))
    {
        match result {
            Ok(diagnostics) => report.diagnostics.extend(diagnostics),
            Err(bug) => report.failures.push(bug),
        }
    }
    for (folder, cause, config) in &found.unreadable {
        report.diagnostics.extend(unreadable(folder, cause, config));
    }
    report.sort();
    report
}

fn member(skill: &Skill) -> Option<Member> {
    let root = &skill.root;
    let is_installed = root.kind == Kind::Folder && skill.is_readable();
    is_installed.then(|| Member::new(&Context { skill, settings: &root.settings(), targets: root.targets() }))
}

fn check_set<'a>(set: &[(&'a Root, &Member)]) -> Vec<(&'a Root, &'static Rule, Finding)> {
    let members: Vec<&Member> = set.iter().map(|(_, member)| *member).collect();
    let findings = rules::all().flat_map(|rule| match rule.check {
        Check::Set(check) => {
            check(&members).into_iter().map(|(index, finding)| (set[index].0, rule, finding)).collect()
        }
        _ => Vec::new(),
    });
    findings.filter(|(root, rule, _)| root.settings().runs(rule.name, rule.is_default)).collect()
}

fn check_manifest(file: &Path, config: &Config) -> Vec<Diagnostic> {
    let manifest = match Manifest::read(file) {
        Ok(manifest) => manifest,
        Err(error) => return unreadable(file, &error.to_string(), config),
    };
    let settings = config.settings(file);
    let targets = settings.targets.unwrap_or(Target::ClaudeCode.into());
    let findings = rules::all().flat_map(|rule| match rule.check {
        Check::Manifest(check) => check(file, &manifest).into_iter().map(|finding| (rule, finding)).collect(),
        _ => Vec::new(),
    });
    let verdicts = findings.filter_map(|(rule, finding)| judge(rule, finding, targets, &settings)).collect();
    diagnostic::locate(verdicts, None, file, &manifest.text)
}

fn unreadable(path: &Path, cause: &str, config: &Config) -> Vec<Diagnostic> {
    let finding = Finding::error(format!("cannot be read: {cause}"))
        .help("make it readable, or add it to `exclude` in skillcheck.toml");
    let verdict = judge(&rules::UNREADABLE_FILE, finding, Targets::ALL, &config.settings(path));
    diagnostic::locate(Vec::from_iter(verdict), None, path, "")
}

/// `None` if the rule is off here, or the finding does not concern these targets.
fn judge(rule: &'static Rule, finding: Finding, targets: Targets, settings: &Settings) -> Option<Verdict> {
    let (severity, hosts) = finding.verdict(targets).filter(|_| settings.runs(rule.name, rule.is_default))?;
    Some(Verdict { rule, finding, severity: settings.severity.get(rule.name).copied().unwrap_or(severity), hosts })
}
