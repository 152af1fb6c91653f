//! Bundles and checks the skills of one run.

use std::io::Cursor;
use std::mem;
use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use foldhash::{HashMap, HashSet};

use super::bundle::Bundle;
use super::contents::{BundledFile, Contents};
use super::names::ShippedNames;
use super::output::Output;
use super::plugin::{self, PluginPlan};
use super::shared::{self, Shared};
use super::take_in;
use super::zip::{self, ZipEntry};
use super::{Channel, adapt};
use crate::engine::diagnostic::{self, Diagnostic, ReportedFinding};
use crate::engine::{self, Checker};
use crate::hosts::{Severity, Target, Targets};
use crate::package::SKILL_FILE;
use crate::package::discover::Found;
use crate::package::discover::{Packed, Root, RootKind};
use crate::package::left_out::{LeftOut, Reason};
use crate::package::skill::files::Files;
use crate::package::skill::local_files;
use crate::package::skill::{File, Skill};
use crate::rules::{self, Finding, Rule};
use crate::text::words::{self, quote};
use crate::{limits, parallel, paths};

pub struct PackOptions<'a> {
    /// The host that bundles are checked for.
    pub target: Target,
    /// Whether to adapt every skill, and not only those whose config says so.
    pub adapt: bool,
    /// The other skills of the same projects.
    pub others: &'a [Root],
    /// A warning stops a bundle too.
    pub strict: bool,
    /// Where the archives go, so that no archive ends up inside another.
    pub output: Option<&'a Output>,
}

impl PackOptions<'_> {
    /// A plugin keeps Claude Code's own features.
    fn adapts(&self, root: &Root) -> bool {
        (self.adapt || root.config.options.pack.adapt) && self.target != Target::ClaudeCode
    }
}

pub struct CheckedBundle {
    contents: Contents,
    /// An error if the archive could not be made.
    entries: Result<Vec<ZipEntry>>,
}

impl CheckedBundle {
    /// There is no archive if the bundle does not pass, or if `is_wanted` is false.
    pub fn into_archive(self, is_wanted: bool) -> (Contents, Result<Option<Vec<u8>>>) {
        let archive = match self.entries {
            _ if !self.contents.passes() => Ok(None),
            Ok(entries) if is_wanted => zip::write(Cursor::new(Vec::new()), &entries).map(|it| Some(it.into_inner())),
            entries => entries.map(|_| None),
        };
        (self.contents, archive)
    }
}

/// A skill that is ready to go into an archive, and whose archive is still to be checked.
pub(super) struct Prepared {
    pub bundle: Bundle,
    /// With the findings about the source.
    pub contents: Contents,
    /// With paths from the skill's folder.
    pub entries: Result<Vec<ZipEntry>>,
}

impl Prepared {
    /// What the checks of the archive know about the skill.
    pub fn packed(&self) -> Option<Arc<Packed>> {
        let Packed { source, target, .. } = self.bundle.skill.root.packed.as_deref()?;
        Some(Arc::new(Packed { source: source.clone(), target: *target, left_out: self.contents.left_out.clone() }))
    }

    /// The findings about the source, with those in the archive, where the skill is in `folder`.
    pub fn with_findings(&self, in_archive: Vec<Diagnostic>, folder: &Path) -> Vec<Diagnostic> {
        let traced = in_archive.into_iter().filter_map(|diagnostic| {
            let path = diagnostic
                .file
                .strip_prefix(folder)
                .map_or(String::new(), |_| paths::join("", &paths::relative(&diagnostic.file, folder)));
            self.bundle.trace(diagnostic, &path)
        });
        let mut all: Vec<Diagnostic> = traced.collect();
        // One cause gives one finding: a link to a file that is left out is already reported as broken.
        let location = |it: &Diagnostic| (it.file.clone(), it.location.as_ref().map(|location| location.span.start));
        let rule = |it: &Diagnostic| {
            if it.rule.name == rules::EXCLUDED_FILE.name { rules::BROKEN_LINK.name } else { it.rule.name }
        };
        let known: HashSet<_> = all.iter().map(|it| (it.rule.name, location(it))).collect();
        all.extend(self.contents.diagnostics.iter().filter(|it| !known.contains(&(rule(it), location(it)))).cloned());
        diagnostic::sort(&mut all);
        all
    }
}

/// The rules check a name too, but it must never become a path, whatever they miss.
pub(super) fn plain_name(name: &str) -> Result<&str> {
    let is_plain =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    ensure!(is_plain, "{} is not a valid archive name; write a `name` with a-z, digits and hyphens", quote(name));
    Ok(name)
}

pub struct Packer<'a> {
    pub(super) checker: &'a Checker,
    pub(super) options: PackOptions<'a>,
    /// Each config's shared files, by the config's folder.
    shared: HashMap<&'a Path, Vec<Shared<'a>>>,
    /// The skills that would ship under each name.
    by_name: HashMap<String, Vec<&'a Root>>,
    pub(super) names: ShippedNames,
}

impl<'a> Packer<'a> {
    pub fn new(checker: &'a Checker, roots: &'a [Root], options: PackOptions<'a>) -> Result<Self> {
        let mut shared = HashMap::default();
        let mut by_name = HashMap::<_, Vec<_>>::default();
        let names = ShippedNames::new(checker, &roots.iter().chain(options.others).collect::<Vec<_>>(), |root| {
            options.adapts(root)
        });
        for root in roots {
            by_name.entry(names.of(root).to_owned()).or_default().push(root);
            let folder = root.config.folder.as_path();
            if !shared.contains_key(folder) {
                let entries = Shared::from_config(checker.tree(), &root.config).context("cannot use `pack.include`")?;
                shared.insert(folder, entries);
            }
        }
        Ok(Self { checker, options, shared, by_name, names })
    }

    /// The skill that ships in the place of `root`, if that is only a copy of it. One outside a host's folder is preferred.
    pub fn original_of(&self, root: &Root) -> Option<&'a Root> {
        let copies = self.by_name.get(self.names.of(root))?.iter().filter(|other| self.names.are_copies(root, other));
        let first = copies.min_by_key(|it| {
            (it.location.plugin.is_none(), it.host_folder().is_some(), it.path().components().count())
        })?;
        (first.file != root.file).then_some(*first)
    }

    /// The skill as it is in its archive, but with its project around it.
    pub fn as_shipped(&self, root: &Root) -> Skill {
        let Prepared { bundle: Bundle { mut skill, .. }, contents, .. } = self.prepare(root, None);
        skill.folder_name = contents.name;
        skill
    }

    /// Makes the skill's own archive in memory, and checks that as `lint` would.
    pub fn check(&self, root: &Root) -> CheckedBundle {
        let prepared = self.prepare(root, None);
        let is_index = self.options.output.is_some_and(|output| output.channel == Channel::Index);
        let name = &prepared.contents.name;
        let Ok(entries) = &prepared.entries else {
            return CheckedBundle { contents: prepared.contents, entries: prepared.entries };
        };
        let folder = if is_index { "" } else { plain_name(name).unwrap_or("skill") };
        let entries: Vec<ZipEntry> = entries.iter().map(|entry| entry.in_folder(folder)).collect();
        let mut archive = Root::new(root.path().join("archive"), RootKind::Archive, root.config.clone());
        (archive.packed, archive.location.is_in_index) = (prepared.packed(), is_index);
        let mut skill = Skill::from_archive(archive, zip::unpacked(&entries));
        skill.folder_name.clone_from(name);
        let mut findings = engine::check_skill(&skill);
        // The host's own rules may let such a name pass.
        if plain_name(name).is_err() && findings.iter().all(|it| it.severity != Severity::Error) {
            let span = skill.frontmatter.get("name").map_or(0..0, |node| node.span.clone());
            let finding = Finding::error(format!("{} cannot be the name of an archive", quote(name))).at(span, "");
            findings.retain(|other| other.rule.name != rules::INVALID_NAME.name);
            findings.extend(error(
                &skill,
                &rules::INVALID_NAME,
                finding.help("write a `name` with a-z, digits and single hyphens"),
            ));
        }
        let diagnostics = prepared.with_findings(findings, &skill.root.file.join(folder));
        CheckedBundle { contents: Contents { diagnostics, ..prepared.contents }, entries: Ok(entries) }
    }

    pub(super) fn prepare(&self, root: &Root, plugin: Option<&PluginPlan>) -> Prepared {
        let packed = Packed { source: root.file.clone(), target: self.options.target, left_out: Vec::new() };
        let skill = self.checker.load(&Root { packed: Some(Arc::new(packed)), ..root.clone() });
        let name = self.names.of(root).to_owned();
        let shared = self.shared.get(root.config.folder.as_path()).map_or(&[][..], Vec::as_slice);
        let clash = self.name_clash(root, &name, plugin).map(|finding| (&rules::DUPLICATE_NAME, finding));
        let outside =
            shared::skill_file_outside(&skill, shared).map(|finding| (&rules::SYMLINK_OUTSIDE_SKILL, finding));
        let mut diagnostics: Vec<_> =
            clash.into_iter().chain(outside).flat_map(|(rule, it)| error(&skill, rule, it)).collect();

        let mut bundle = Bundle::new(skill);
        if let Err(error) = shared::add_to(&mut bundle, shared) {
            return Prepared { bundle, contents: Contents { name, ..Contents::unknown(root) }, entries: Err(error) };
        }
        if let Some(output) = self.options.output {
            let is_packed = |name: &str| self.by_name.contains_key(name) || plugin.is_some_and(|it| it.name == name);
            bundle.change_files(|files| output.leave_out_of(files, is_packed));
        }
        if bundle.skill.files.kept.iter().any(|file| left_out_by_flag(root, file).is_some()) {
            bundle.leave_out(|file| left_out_by_flag(root, file));
        }
        if self.options.adapts(root) {
            take_in::apply(&mut bundle, self.checker.tree(), &self.names);
            adapt::apply(&mut bundle, &name);
        }
        for path in &bundle.not_edited {
            let finding = Finding::error("the file is not valid UTF-8, so adapting it would lose text").in_file(path);
            diagnostics.extend(error(&bundle.skill, &rules::INVALID_ENCODING, finding.help("save the file as UTF-8")));
        }
        bundle.make_scripts_executable();
        if plugin.is_some_and(|plugin| plugin.folder == root.path()) {
            bundle.change_files(plugin::leave_out_marketplace);
        }

        let skill = &bundle.skill;
        let is_whole = skill.files.unreadable.is_empty() && skill.main().path == SKILL_FILE;
        let entries =
            if is_whole { zip::read(&skill.files.kept, limits::SKILL_BYTES) } else { Err(anyhow!("it is incomplete")) };
        // With no archive to check, the source shows what is wrong.
        let of_source = if entries.is_ok() { bundle.check_source() } else { engine::check_skill(skill) };
        diagnostics.extend(of_source.into_iter().filter_map(|diagnostic| {
            let path =
                paths::join("", &paths::relative(&diagnostic.file, &skill.locate(SKILL_FILE).with_file_name("")));
            let path = if diagnostic.file == skill.root.path() { String::new() } else { path };
            bundle.trace(diagnostic, &path)
        }));
        let contents = Contents {
            name,
            version: skill.frontmatter.declared_version().map(str::to_owned),
            description: skill.frontmatter.text("description").unwrap_or_default().to_owned(),
            diagnostics,
            changes: mem::take(&mut bundle.changes),
            needs: mem::take(&mut bundle.needs),
            taken_in: mem::take(&mut bundle.taken_in),
            ..self.contents(root.path(), &bundle.skill.files)
        };
        Prepared { bundle, contents, entries }
    }

    /// What is reported about `files`, which come from `folder`.
    pub(super) fn contents(&self, folder: &Path, files: &Files) -> Contents {
        let tree = self.checker.tree();
        let mut git = tree.search_filter(folder);
        let mut is_untracked = |file: &File| {
            let is_tracked = match file.origin.parent().filter(|_| !file.origin.starts_with(folder)) {
                Some(elsewhere) if tree.is_dir(elsewhere) => tree.search_filter(elsewhere).is_tracked(&file.origin),
                _ => git.is_tracked(&file.origin),
            };
            // With no repository to ask, the files that are usually one person's own are named.
            is_tracked
                .map_or_else(|| tree.is_dir(folder) && local_files::is_personal(&file.path), |is_tracked| !is_tracked)
        };
        let bundled = |file: &File| BundledFile {
            path: file.path.clone(),
            size: file.size(),
            is_executable: file.is_executable(),
            is_untracked: !file.is_link && is_untracked(file),
        };
        Contents {
            path: paths::display(folder),
            files: files.kept.iter().map(bundled).collect(),
            left_out: files.left_out.clone(),
            is_strict: self.options.strict,
            ..Contents::default()
        }
    }

    /// If two skills have one name, neither ships. Picking one would be a guess.
    fn name_clash(&self, root: &Root, name: &str, plugin: Option<&PluginPlan>) -> Option<Finding> {
        let ships_with_it = |other: &&&Root| match plugin {
            Some(plugin) => plugin.skills.contains_key(&other.file),
            None => other.file == root.file || !self.names.are_copies(root, other),
        };
        let same_name: Vec<_> = self.by_name.get(name)?.iter().filter(ships_with_it).collect();
        let other = paths::display(same_name.iter().find(|other| other.file != root.file)?.path());
        let count = words::number(same_name.len());
        let cause =
            format!("{count} skills would be packed as {}, including this one and {}", quote(name), quote(&other));
        let finding = Finding::error(cause).subject([name, &other]);
        // Without a config, the user will write one where the command runs.
        let top = root.config.folder.parent().map_or(paths::working_directory(), |_| &root.config.folder);
        let path = paths::relative(root.path(), top);
        Some(finding.help(match self.options.adapts(root) {
            true => {
                format!("give one another name: in skillcheck.toml, write `pack.rename = {{ \"{path}\" = \"NAME\" }}`")
            }
            false => "rename one, or give only the paths of the skills that you want to pack".to_owned(),
        }))
    }
}

/// Whoever passes `--exclude` to a command that ships files means that they stay at home.
pub(super) fn left_out_by_flag(root: &Root, file: &File) -> Option<LeftOut> {
    let is_excluded = file.origin != root.file && root.config.exclude.flag.matches(&file.origin, false);
    is_excluded.then(|| LeftOut { path: file.path.clone(), is_folder: false, reason: Reason::Flag })
}

/// An error of packing itself, which no setting silences.
fn error(skill: &Skill, rule: &'static Rule, finding: Finding) -> Vec<Diagnostic> {
    let file = skill.locate(finding.path.as_deref().unwrap_or(&skill.main().path));
    let reported = ReportedFinding { rule, finding, severity: Severity::Error, hosts: Targets::default() };
    diagnostic::locate(vec![reported], Some(skill.root.path()), &file, skill.text())
}

/// The skill as `--adapt` would bundle it.
#[cfg(fuzzing)]
pub fn adapted(skill: Skill) -> Skill {
    let mut bundle = Bundle::new(skill);
    adapt::apply(&mut bundle, "demo");
    bundle.skill
}

/// Runs `job` on each skill that `pack --adapt` would change for one of `targets`, once for each such host.
pub fn for_each_adapted<T: Send>(
    checker: &mut Checker,
    found: &Found,
    is_asked: bool,
    targets: impl Fn(&Root) -> Targets,
    job: impl Fn(&Packer, &Root, Target) -> T + Sync,
) -> Result<Vec<(PathBuf, T)>> {
    let adapted = found.roots.iter().filter(|root| (is_asked || root.config.options.pack.adapt) && !root.is_archived());
    let adapted: Vec<(&Root, Targets)> =
        adapted.map(|root| (root, targets(root))).filter(|(_, it)| it.has_upload()).collect();
    let others = if adapted.is_empty() { Vec::new() } else { checker.others_in_projects(found) };
    let mut results = Vec::new();
    for target in Target::ALL.into_iter().filter(|target| Targets::from(*target).has_upload()) {
        let roots: Vec<&Root> = adapted.iter().filter(|(_, it)| it.contains(target)).map(|(root, _)| *root).collect();
        if roots.is_empty() {
            continue;
        }
        let packer = Packer::new(
            checker,
            &found.roots,
            PackOptions { target, adapt: is_asked, others: &others, strict: false, output: None },
        )?;
        for (root, result) in roots.iter().zip(parallel::map(&roots, |root| job(&packer, root, target))) {
            results.push((root.file.clone(), result.map_err(|bug| anyhow!(bug))?));
        }
    }
    Ok(results)
}
