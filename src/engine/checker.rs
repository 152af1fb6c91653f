//! The one entry point for finding and checking skills.

use std::collections::BTreeSet;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use foldhash::HashSet;

use super::baseline::{BaselineChoice, Baselines};
use super::diagnostic::Diagnostic;
use super::report::{CheckedSkill, Report};
use super::sets::{self, Peers};
use super::{plugin, skill};
use crate::config::{self, Config, Configs, Flags, Lookup};
use crate::fs::FileTree;
use crate::package::SKILL_FILE;
use crate::package::discover::{Discovery, Found, Root, RootKind};
use crate::package::skill::Skill;
use crate::rules::{self, Member};
use crate::{parallel, paths};

#[derive(Clone, Default)]
pub struct Options {
    pub lookup: Lookup,
    pub flags: Flags,
    pub baseline: BaselineChoice,
    /// Record the findings in the baselines before they are applied.
    pub write_baseline: bool,
}

/// One run over one view of the files. It remembers configs and ignore files, so make a new one after they change.
pub struct Checker {
    tree: FileTree,
    configs: Configs,
    baselines: Baselines,
    failures: Vec<String>,
    adapted: Vec<Diagnostic>,
}

impl Checker {
    pub fn new(tree: FileTree, options: Options) -> Result<Self> {
        let baselines = Baselines::new(options.baseline, options.write_baseline, options.flags.targets);
        let configs = Configs::new(tree.source(), &options.lookup, options.flags, rules::for_config())?;
        Ok(Self { tree, configs, baselines, failures: Vec::new(), adapted: Vec::new() })
    }

    pub fn tree(&self) -> &FileTree {
        &self.tree
    }

    /// The skills in or around each path that the user typed. A missing path, or a folder with no skill, is an error.
    pub fn discover(&mut self, named: &[PathBuf]) -> Result<Found> {
        let mut discovery = Discovery::new(&self.tree, &mut self.configs);
        for path in named {
            if !discovery.add_path(path)? {
                let folder = paths::display(&paths::absolute(path));
                bail!("no skill in {folder}: it contains no {SKILL_FILE}, or only ignored and excluded ones");
            }
        }
        discovery.finish()
    }

    /// As [`Checker::discover`], for paths that may not exist or hold a skill.
    pub fn discover_existing(&mut self, named: &[PathBuf]) -> Result<Found> {
        let mut discovery = Discovery::new(&self.tree, &mut self.configs);
        for path in named.iter().filter(|path| self.tree.exists(&paths::absolute(path))) {
            discovery.add_path(path)?;
        }
        discovery.finish()
    }

    /// The skills that changed or deleted `files` belong to. Any other file is skipped.
    pub fn discover_owners(&mut self, files: &[PathBuf]) -> Result<Found> {
        let mut discovery = Discovery::new(&self.tree, &mut self.configs);
        for file in files {
            discovery.add_changed_file(&paths::absolute(file))?;
        }
        discovery.finish()
    }

    /// Searches the projects around the skills, so that a run on some skills finds in them what a run on the whole
    /// repository finds. The skills in `found` get the targets that the wider search shows.
    pub fn find_peers(&mut self, found: &mut Found) -> Peers {
        self.peers(found, false)
    }

    /// As [`Checker::find_peers`], but a symlink or a skill that git does not track may be missed. It is not in the commit.
    pub fn find_tracked_peers(&mut self, found: &mut Found) -> Peers {
        self.peers(found, true)
    }

    fn peers(&mut self, found: &mut Found, is_for_commit: bool) -> Peers {
        let searched: HashSet<&Path> = found.searched.iter().map(PathBuf::as_path).collect();
        let folders = found.roots.iter().filter(|root| root.kind == RootKind::Folder && !root.is_archived());
        let projects: BTreeSet<&Path> = folders
            .clone()
            .filter_map(|root| self.tree.repository_root(root.path()).or(root.location.set.folder.as_deref()))
            .filter(|project| !project.ancestors().any(|above| searched.contains(above)))
            .collect();
        // A problem elsewhere in the project, such as a broken config, does not fail this run.
        let around = projects.into_iter().filter_map(|project| {
            let repository = self.tree.repository_at(project).filter(|_| is_for_commit);
            let Some(index) = repository.as_ref().and_then(|it| it.index().ok()) else {
                return self.discover(&[project.to_owned()]).ok();
            };
            let own: Vec<&Root> = folders.clone().filter(|root| root.path().starts_with(project)).collect();
            let mut discovery = Discovery::new(&self.tree, &mut self.configs);
            discovery.add_around(project, index, &own).and_then(|()| discovery.finish()).ok()
        });
        let around = around.flat_map(|found| found.roots).collect();
        let peers = Peers::new(&self.tree, &found.roots, around);
        peers.update_locations(&mut found.roots);
        peers
    }

    /// The skills in the projects of `found` that are not among them. Outside a repository, the project is the working
    /// directory.
    pub fn others_in_projects(&mut self, found: &Found) -> Vec<Root> {
        let here = Some(paths::working_directory()).filter(|here| here.parent().is_some());
        let folders = found.roots.iter().filter(|root| !root.is_archived());
        let projects = folders.filter_map(|root| {
            self.tree.repository_root(root.path()).or(here.filter(|here| root.path().starts_with(here)))
        });
        let projects: BTreeSet<&Path> =
            projects.filter(|it| !found.searched.iter().any(|searched| it.starts_with(searched))).collect();
        let known: HashSet<&Path> = found.roots.iter().map(Root::path).collect();
        let around = self.discover_existing(&projects.into_iter().map(Path::to_owned).collect::<Vec<_>>());
        around.into_iter().flat_map(|found| found.roots).filter(|root| !known.contains(root.path())).collect()
    }

    /// These replace what the check finds in their skills for the targets that take an archive.
    pub fn set_adapted(&mut self, findings: Vec<Diagnostic>) {
        self.adapted = findings;
    }

    /// Continues on `tree`, after files were renamed.
    pub fn set_tree(&mut self, tree: FileTree) {
        self.tree = tree;
    }

    pub fn load(&self, root: &Root) -> Skill {
        Skill::load(&self.tree, root)
    }

    /// Runs `job` on each skill in parallel. Also returns a failure for each skill or folder that the results lack.
    pub fn map_skills<T: Send>(&self, found: &Found, job: impl Fn(Skill) -> Result<T> + Sync) -> (Vec<T>, Vec<String>) {
        let (results, mut failures) = map_roots(&self.tree, &found.roots, job);
        for folder in &found.unreadable {
            failures.push(format!("cannot read {}: {}", paths::display(&folder.path), folder.error));
        }
        (results.into_iter().map(|(_, result)| result).collect(), failures)
    }

    /// Adds failures from before the check to its report. A run with failures writes no baseline.
    pub fn add_failures(&mut self, failures: Vec<String>) {
        self.failures.extend(failures);
    }

    /// Checks each skill, each set of skills and each manifest, and hides what the baselines hold.
    pub fn check(&mut self, found: &Found, peers: &Peers) -> Report {
        self.check_and_map(found, peers, |_| ()).0
    }

    /// Also runs `job` on each skill, while its files are still read and parsed.
    pub fn check_and_map<T: Send>(
        &mut self,
        found: &Found,
        peers: &Peers,
        job: impl Fn(&Skill) -> T + Sync,
    ) -> (Report, Vec<T>) {
        let (mut report, results) = check_and_map(&self.tree, found, peers, job);
        report.failures.splice(..0, mem::take(&mut self.failures));
        if !self.adapted.is_empty() {
            let key = |it: &Diagnostic| {
                (it.rule.name, it.file.clone(), it.location.as_ref().map(|location| location.span.start))
            };
            let mut seen = HashSet::default();
            report.diagnostics.append(&mut self.adapted);
            report.diagnostics.sort_by_key(|it| std::cmp::Reverse(it.severity));
            report
                .diagnostics
                .retain(|it| seen.insert((key(it), it.subjects.first().map(|subject| subject.text.clone()))));
            report.sort();
        }
        self.baselines.apply(&*self.tree, &mut self.configs, found, &mut report);
        (report, results)
    }

    /// Each config of these skills that drops the policy of a config above it, with that one's file.
    pub fn dropped_policies(&mut self, found: &Found) -> BTreeSet<(PathBuf, PathBuf)> {
        let mut seen = HashSet::default();
        let configs = found.roots.iter().map(|root| &root.config).filter(|config| seen.insert(&config.folder));
        configs.filter_map(|it| Some((it.folder.join(config::FILE_NAME), self.configs.dropped_policy(it)?))).collect()
    }

    pub fn config_for(&mut self, folder: &Path) -> Result<Arc<Config>> {
        self.configs.for_folder(folder)
    }

    /// The baselines that apply to these skills. Parts of a repository may each name their own.
    pub fn baseline_files(&mut self, found: &Found) -> BTreeSet<PathBuf> {
        self.baselines.files(&mut self.configs, found)
    }
}

/// Checks each skill, each set of skills, each manifest and each plugin's archive.
pub fn check(tree: &FileTree, found: &Found, peers: &Peers) -> Report {
    check_and_map(tree, found, peers, |_| ()).0
}

fn check_and_map<T: Send>(
    tree: &FileTree,
    found: &Found,
    peers: &Peers,
    job: impl Fn(&Skill) -> T + Sync,
) -> (Report, Vec<T>) {
    let is_alone = found.roots.len() == 1 && peers.is_empty();
    let (results, failures) = map_roots(tree, &found.roots, |skill| {
        let root = &skill.root;
        let checked =
            CheckedSkill { path: paths::display(root.path()), name: skill.name().into(), targets: root.all_targets() };
        if root.targets().is_empty() {
            return Ok((checked, skill::Checked::default(), None, job(&skill)));
        }
        Ok((
            checked,
            skill::check_and_count_suppressed(&skill),
            if is_alone { None } else { sets::member(&skill) },
            job(&skill),
        ))
    });
    let mut report = Report { failures, unshipped: found.unshipped.clone(), ..Report::default() };
    let (mut members, mut mapped) = (Vec::new(), Vec::new());
    for (root, (checked, findings, member, result)) in results {
        mapped.push(result);
        report.skills.push(checked);
        report.add(findings);
        members.extend(member.map(|member| (root, member)));
    }
    report.check_between_skills(tree, found, &members, peers);
    report.sort();
    (report, mapped)
}

fn map_roots<'a, T: Send>(
    tree: &FileTree,
    roots: &'a [Root],
    job: impl Fn(Skill) -> Result<T> + Sync,
) -> (Vec<(&'a Root, T)>, Vec<String>) {
    let (mut results, mut failures) = (Vec::new(), Vec::new());
    for (root, result) in roots.iter().zip(parallel::map(roots, |root| job(Skill::load(tree, root)))) {
        match result {
            Ok(Ok(result)) => results.push((root, result)),
            Ok(Err(error)) => failures.push(format!("{error:#}")),
            Err(bug) => failures.push(format!("{}: {bug}", paths::display(root.path()))),
        }
    }
    (results, failures)
}

impl Report {
    /// Adds the findings that no single skill gives: those about sets, plugins, and folders that cannot be read.
    pub fn check_between_skills(&mut self, tree: &FileTree, found: &Found, members: &[(&Root, Member)], peers: &Peers) {
        let of_manifests = parallel::map(&found.manifests, |(file, config)| plugin::check_manifest(tree, file, config));
        let of_archives = parallel::map(&found.archives, |archive| plugin::check_archive(archive));
        let of_plugins = of_manifests.into_iter().chain(of_archives);
        let of_plugins =
            of_plugins.map(|result| result.map(|diagnostics| skill::Checked { diagnostics, suppressed: 0 }));
        for result in sets::check(tree, members, peers).into_iter().chain(of_plugins) {
            match result {
                Ok(findings) => self.add(findings),
                Err(bug) => self.failures.push(bug),
            }
        }
        for folder in &found.unreadable {
            self.diagnostics.extend(plugin::unreadable(&folder.path, &folder.error, &folder.config));
        }
    }
}
