//! Builds each plugin's archive from its skills and its other files, and checks it as `lint` would.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use foldhash::{HashMap, HashSet};

use super::PluginPlan;
use crate::commands::pack::contents::{Contents, PackResult, PackRow};
use crate::commands::pack::output::Output;
use crate::commands::pack::packer::left_out_by_flag;
use crate::commands::pack::packer::{Packer, Prepared, plain_name};
use crate::commands::pack::release::{Request, or_bug};
use crate::commands::pack::zip::{self, ZipEntry};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{self, Peers};
use crate::fs::FileTree;
use crate::fs::{Disk, FileSource};
use crate::package::SKILL_FILE;
use crate::package::discover::{NotLoaded, PluginArchive, Root};
use crate::package::left_out::{LeftOut, Reason};
use crate::package::plugin::ManifestFile;
use crate::package::plugin::ManifestKind;
use crate::package::plugin::{MARKETPLACE_PATH, PLUGIN_PATH};
use crate::package::skill::files::Files;
use crate::package::skill::list_shared_files;
use crate::text::words::{self, quote};
use crate::{parallel, paths};

/// Claude Code's limit for an archive.
const MAX_BYTES: u64 = 256 << 20;

/// A row for each skill, and one for each plugin.
pub fn build(
    packer: &Packer,
    roots: &[Root],
    plugins: &[PluginPlan],
    output: &Output,
    request: &Request,
) -> (Vec<PackRow>, Vec<PackRow>) {
    let by_file: HashMap<&Path, &Root> = roots.iter().map(|root| (root.file.as_path(), root)).collect();
    let mut by_name: HashMap<&str, Vec<&PluginPlan>> = HashMap::default();
    plugins.iter().for_each(|plugin| by_name.entry(&plugin.name).or_default().push(plugin));
    let built = parallel::map(&plugins.iter().collect::<Vec<_>>(), |&plugin| {
        let members: Vec<&Root> = plugin.skills.keys().map(|file| by_file[file.as_path()]).collect();
        let mut build = Build::new(packer, plugin, &members, output);
        let row = match by_name[&*plugin.name].iter().find(|other| !std::ptr::eq(**other, plugin)) {
            Some(other) => Err(anyhow!("the plugin in {} has the same name", quote(&paths::display(&other.folder)))),
            None => build.check(),
        };
        build.finish(row, output, request)
    });
    let (mut of_skills, mut of_plugins) = (HashMap::default(), Vec::new());
    for (index, (plugin, built)) in plugins.iter().zip(built).enumerate() {
        let (rows, row) = built
            .unwrap_or_else(|bug| (Vec::new(), PackRow::built(plugin.named(Contents::default()), Err(anyhow!(bug)))));
        of_skills
            .extend(rows.into_iter().map(|(root, row)| (root.file.as_path(), PackRow { plugin: Some(index), ..row })));
        of_plugins.push(row);
    }
    let row = |root: &Root| {
        of_skills.remove(root.file.as_path()).unwrap_or_else(|| PackRow::new(Contents::unknown(root), not_loaded(root)))
    };
    (roots.iter().map(row).collect(), of_plugins)
}

/// For a skill in the folder of a plugin that does not load it. It fails where `lint` has an error for that.
fn not_loaded(root: &Root) -> PackResult {
    let location = &root.location;
    if location.plugin_name.is_some() && matches!(location.not_loaded, None | Some(NotLoaded::InManifestFolder)) {
        let why =
            "Claude Code will not find it; move it directly under `skills/`, or list it under `skills` in the manifest";
        return PackResult::rejected(why.to_owned());
    }
    PackResult::Skipped("the plugin around it does not load it as a skill, so its files are not checked as one".into())
}

/// With this file, Claude Code would take the archive for a marketplace.
pub fn leave_out_marketplace(files: &mut Files) {
    let entry = || LeftOut { path: MARKETPLACE_PATH.to_owned(), is_folder: false, reason: Reason::Marketplace };
    files.leave_out(|file| (file.path == MARKETPLACE_PATH).then(entry));
}

impl PluginPlan<'_> {
    fn named(&self, contents: Contents) -> Contents {
        Contents { path: paths::display(&self.folder), name: self.name.clone(), ..contents }
    }
}

/// One plugin while it is packed.
struct Build<'a> {
    packer: &'a Packer<'a>,
    plugin: &'a PluginPlan<'a>,
    tree: &'a FileTree,
    /// The skills that have passed so far, by their folders in the archive.
    skills: BTreeMap<&'a str, (&'a Root, Prepared)>,
    failed: Vec<(&'a Root, PackRow)>,
    /// Commands, agents, hooks and everything else. Any of these may need any file, so the whole folder ships.
    others: Files,
    contents: Contents,
}

impl<'a> Build<'a> {
    fn new(packer: &'a Packer<'a>, plugin: &'a PluginPlan, members: &[&'a Root], output: &Output) -> Self {
        let tree = plugin.first.archive.as_ref().map_or(packer.checker.tree(), |archive| &archive.tree);
        let own: HashSet<&str> = plugin.skills.values().map(String::as_str).collect();
        let is_in_skill = |path: &str| own.contains(path) || paths::folders_above(path).any(|it| own.contains(it));
        let mut others = Files::default();
        if plugin.exists && !own.contains("") {
            others = list_shared_files(tree, &plugin.first.config, &plugin.folder);
        }
        others.kept.retain(|file| !is_in_skill(&file.path));
        others.left_out.retain(|entry| !is_in_skill(&entry.path));
        others.unreadable.retain(|(path, _)| !is_in_skill(path));
        output.leave_out_of(&mut others, |name| name == plugin.name);
        leave_out_marketplace(&mut others);
        others.leave_out(|file| left_out_by_flag(plugin.first, file));

        let (skills, failed, contents) = Default::default();
        let mut build = Self { packer, plugin, tree, skills, failed, others, contents };
        for (root, prepared) in members.iter().zip(parallel::map(members, |root| packer.prepare(root, Some(plugin)))) {
            match prepared {
                Ok(Prepared { contents, entries: Err(error), .. }) if contents.passes() => {
                    build.failed.push((root, PackRow::built(contents, Err(error))));
                }
                Ok(Prepared { contents, entries: Err(_), .. }) => {
                    build.failed.push((root, PackRow::rejected(contents)))
                }
                Ok(prepared) => _ = build.skills.insert(&plugin.skills[&root.file], (root, prepared)),
                Err(bug) => build.failed.push((root, or_bug(root, Err(bug)))),
            }
        }
        build
    }

    /// The entries of the archive, or why the plugin cannot ship.
    ///
    /// A skill that fails is left out, and another may have needed it. So the rest is checked again.
    fn check(&mut self) -> Result<Vec<ZipEntry>> {
        plain_name(&self.plugin.name)?;
        loop {
            self.leave_out_links_to_other_skills();
            self.contents = self.packer.contents(&self.plugin.folder, &self.others);
            ensure!(!self.skills.is_empty(), "none of its skills passes");
            let entries = self.entries()?;
            let (mut findings, strangers) = self.lint(&entries)?;
            // A skill that was not chosen must not ship unchecked.
            if !strangers.is_empty() {
                self.others.leave_out(|file| {
                    let folder = paths::folders_above(&file.path).find(|folder| strangers.contains(*folder))?;
                    Some(LeftOut { path: folder.to_owned(), is_folder: true, reason: Reason::OtherSkill })
                });
                continue;
            }
            let (mut passed, failed_before) = (Vec::new(), self.failed.len());
            for (folder, (root, mut prepared)) in mem::take(&mut self.skills) {
                let in_archive = paths::normalize(&self.plugin.folder.join(folder));
                let own = findings.remove(&Some(in_archive.clone())).unwrap_or_default();
                let all = prepared.with_findings(own, &in_archive);
                let of_source = mem::replace(&mut prepared.contents.diagnostics, all);
                match prepared.contents.passes() {
                    true => passed.push((folder, root, prepared, of_source)),
                    false => self.failed.push((root, PackRow::rejected(prepared.contents))),
                }
            }
            let is_final = self.failed.len() == failed_before;
            for (folder, root, mut prepared, of_source) in passed {
                if !is_final {
                    prepared.contents.diagnostics = of_source;
                }
                self.skills.insert(folder, (root, prepared));
            }
            if is_final {
                self.contents.diagnostics = findings.into_values().flatten().collect();
                ensure!(self.contents.passes(), self.contents.failure());
                return Ok(entries);
            }
        }
    }

    /// A symlink such as `.claude/skills` must not bring back a skill that is left out.
    fn leave_out_links_to_other_skills(&mut self) {
        let not_chosen = self.others.left_out.iter().filter(|entry| entry.reason == Reason::OtherSkill);
        let folders = not_chosen.map(|entry| self.plugin.folder.join(&entry.path));
        let folders = folders.chain(self.failed.iter().map(|(root, _)| root.path().to_owned()));
        let folders: HashSet<PathBuf> = folders.flat_map(|folder| self.tree.canonicalize(&folder)).collect();
        self.others.leave_out(|file| {
            let real = self.tree.canonicalize(&file.origin).ok().filter(|_| file.is_link)?;
            let is_in_skill = real.ancestors().any(|above| folders.contains(above));
            is_in_skill.then(|| LeftOut { path: file.path.clone(), is_folder: false, reason: Reason::OtherSkill })
        });
    }

    /// The manifest first. Of two entries with one path, the first stays.
    fn entries(&mut self) -> Result<Vec<ZipEntry>> {
        if let Some((path, error)) = self.others.unreadable.first() {
            let path = self.plugin.folder.join(path);
            self.contents.diagnostics = engine::unreadable(&path, error, &self.plugin.first.config);
            return Err(anyhow!("cannot read {}: {error}", paths::display(&path)));
        }
        let of_skills = self
            .skills
            .iter()
            .flat_map(|(folder, (_, it))| it.entries.iter().flatten().map(|entry| entry.in_folder(folder)));
        let mut entries: Vec<ZipEntry> = of_skills.collect();
        let size = entries.iter().map(|entry| entry.bytes.len() as u64).fold(self.contents.size(), u64::saturating_add);
        ensure!(
            size <= MAX_BYTES,
            "it is {} unpacked, over Claude Code's limit of {} MiB",
            words::size(size),
            MAX_BYTES >> 20
        );
        entries.extend(zip::read(&self.others.kept, MAX_BYTES)?);
        let files: BTreeSet<String> = entries.iter().map(|entry| entry.path.clone()).collect();
        let names: Vec<_> = self.skills.iter().map(|(folder, (_, it))| (*folder, it.contents.name.as_str())).collect();
        let manifest = self.plugin.manifest(self.tree, &names, &files, &mut self.contents).inspect_err(|_| {
            let file = ManifestFile::new(self.plugin.folder.join(PLUGIN_PATH), ManifestKind::ClaudePlugin);
            self.contents.diagnostics = engine::check_manifest(self.tree, &file, &self.plugin.first.config);
        })?;
        entries.insert(
            0,
            ZipEntry { path: PLUGIN_PATH.to_owned(), bytes: manifest.as_bytes().into(), is_executable: false },
        );
        let mut seen = HashSet::default();
        entries.retain(|entry| seen.insert(entry.path.clone()));
        Ok(entries)
    }

    /// The findings by skill; or else the folders of the skills in the archive that are not among `self.skills`.
    ///
    /// The archive is checked at the plugin's own path, so that the paths in findings and in the config fit.
    fn lint(&self, entries: &[ZipEntry]) -> Result<(FindingsBySkill, HashSet<String>)> {
        let folder = &self.plugin.folder;
        let archive = PluginArchive {
            tree: FileTree::new(zip::unpacked(entries).files.moved_into(folder)),
            folder: folder.clone(),
            config: self.plugin.first.config.clone(),
            skills: BTreeSet::new(),
            other_entries: Default::default(),
            left_out: Some(self.others.left_out.clone()),
        };
        let (mut found, mut strangers) = (archive.search()?, HashSet::default());
        found.roots.retain_mut(|root| {
            let path = paths::join("", &paths::relative(root.path(), folder));
            let Some((source, prepared)) = self.skills.get(&*path) else {
                strangers.extend((!self.others.under(&path).is_empty() && !path.is_empty()).then_some(path));
                return false;
            };
            (root.config, root.packed) = (source.config.clone(), prepared.packed());
            true
        });
        let mut findings = FindingsBySkill::default();
        if strangers.is_empty() {
            let report = engine::check(self.tree, &found, &Peers::default());
            ensure!(report.failures.is_empty(), report.failures.join("; "));
            report.diagnostics.into_iter().for_each(|it| findings.entry(it.skill.clone()).or_default().push(it));
        }
        Ok((findings, strangers))
    }

    fn finish(
        self,
        entries: Result<Vec<ZipEntry>>,
        output: &Output,
        request: &Request,
    ) -> (Vec<(&'a Root, PackRow)>, PackRow) {
        let (name, contents) = (&self.plugin.name, self.plugin.named(self.contents));
        let ready = |(root, prepared): (_, Prepared)| match (prepared.contents.passes(), output.destination(name)) {
            (false, _) => (root, PackRow::rejected(prepared.contents)),
            (true, Ok(path)) => (root, PackRow::new(prepared.contents, PackResult::Listed(path))),
            (true, Err(error)) => (root, PackRow::new(prepared.contents, PackResult::Skipped(error.to_string()))),
        };
        let earlier = output.earlier_archive(name).filter(|_| !self.failed.is_empty());
        let had = earlier.and_then(|path| Disk.read(&path, MAX_BYTES).ok()).map(|bytes| crate::fs::zip::names(&bytes));
        let is_lost = |(root, _): &&(&Root, PackRow)| {
            had.iter().flatten().any(|it| *it == paths::join(&self.plugin.skills[&root.file], SKILL_FILE))
        };
        let entries = match self.failed.iter().find(is_lost) {
            Some((_, row)) if entries.is_ok() => {
                Err(anyhow!("{} fails, and the earlier archive has it", quote(&row.contents.name)))
            }
            _ => entries,
        };
        let skills = self.skills.into_values().map(ready).chain(self.failed).collect();
        let entries = match entries {
            Ok(entries) => entries,
            Err(error) => return (skills, PackRow::new(contents, PackResult::rejected(format!("{error:#}")))),
        };
        let write = || output.stage(|file| zip::write(file, &entries).map(drop));
        let built =
            output.destination(name).and_then(|path| Ok((path, (!request.is_listing).then(write).transpose()?)));
        (skills, PackRow::built(contents, built))
    }
}

type FindingsBySkill = BTreeMap<Option<PathBuf>, Vec<Diagnostic>>;
