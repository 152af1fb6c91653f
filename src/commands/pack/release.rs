//! One run of `pack`. Every archive is built first, and then all are published under one lock.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::contents::{Contents, PackResult, PackRow};
use super::index;
use super::output::{self, Channel, Output};
use super::packer::Packer;
use super::plugin::{self, PluginPlan};
use crate::fs::{checksums, write};
use crate::package::discover::Root;
use crate::{parallel, paths};

pub struct Request<'a> {
    /// The paths that the user gave.
    pub paths: &'a [PathBuf],
    pub is_listing: bool,
    pub all_or_nothing: bool,
    pub base_url: Option<&'a str>,
}

#[derive(Default)]
pub struct Release {
    pub skills: Vec<PackRow>,
    /// Their contents are the files outside the skills.
    pub plugins: Vec<PackRow>,
    /// The marketplace entries that were written, by the index of their plugin.
    pub entries: HashMap<usize, (PathBuf, Value)>,
    pub index: Option<PathBuf>,
    /// The failed skills that the index still offers, from an earlier run.
    pub still_in_index: Vec<String>,
    /// Archives of earlier runs that belong to none of the skills.
    pub orphans: Vec<PathBuf>,
    /// Failures that concern no single archive.
    pub failures: Vec<String>,
}

impl Release {
    pub fn run(packer: &Packer, roots: &[Root], output: &Output, request: &Request) -> Result<Self> {
        let mut release = Self::default();
        let mut plugins = Vec::new();
        if output.channel == Channel::Plugin {
            plugins = plugin::group(packer, roots, request)?;
            (release.skills, release.plugins) = plugin::build(packer, roots, &plugins, output, request);
        } else {
            let rows = parallel::map(roots, |root| build_skill(packer, root, output, request));
            release.skills = roots.iter().zip(rows).map(|(root, row)| or_bug(root, row)).collect();
        }
        if request.all_or_nothing && release.rows().any(PackRow::is_failed) {
            for row in release.skills.iter_mut().chain(&mut release.plugins).filter(|row| row.is_ready()) {
                row.result = PackResult::Skipped("`--all-or-nothing` is set, and another check failed".to_owned());
            }
        }
        if let Err(error) = release.publish(output, &plugins) {
            release.failures.push(format!("{error:#}"));
        }
        release.archives().iter_mut().for_each(|row| row.find_stale(output));
        release.follow_plugins();
        release.find_orphans(packer, output);
        Ok(release)
    }

    pub fn rows(&self) -> impl Iterator<Item = &PackRow> {
        self.skills.iter().chain(&self.plugins)
    }

    /// The rows that each have an archive of their own.
    fn archives(&mut self) -> &mut [PackRow] {
        if self.plugins.is_empty() { &mut self.skills } else { &mut self.plugins }
    }

    fn publish(&mut self, output: &Output, plugins: &[PluginPlan]) -> Result<()> {
        if !self.archives().iter().any(|row| row.is_ready() && row.staged.is_some()) {
            return Ok(());
        }
        // Without it, another run could replace an archive after this one has listed its hash.
        let _lock = write::lock(&output.folder);
        let earlier = (output.channel == Channel::Index)
            .then(|| index::read(&output.folder.join(checksums::INDEX_FILE)))
            .transpose()?;
        let listed = output.read_checksums()?;
        self.archives().iter_mut().for_each(PackRow::publish);
        let sums = output.write_checksums(listed, self.archives().iter().filter_map(PackRow::written));
        if let Some(entries) = earlier {
            self.write_index(output, entries)?;
        }
        for (index, (plugin, row)) in plugins.iter().zip(&self.plugins).enumerate() {
            let Some(archive) = row.written() else { continue };
            let (path, entry) = (output.entry_path(&plugin.name), plugin.marketplace_entry(&row.contents, archive));
            output::write_text(&path, &format!("{entry:#}\n"))?;
            self.entries.insert(index, (path, entry));
        }
        sums
    }

    /// The other entries stay: those of skills that failed or were not named, and those that another tool wrote.
    fn write_index(&mut self, output: &Output, mut entries: Vec<Value>) -> Result<()> {
        let new: Vec<Value> =
            self.skills.iter().filter_map(|row| Some(index::entry(&row.contents, row.written()?))).collect();
        let replaced: HashSet<&str> = new.iter().map(index::name).collect();
        entries.retain(|entry| !replaced.contains(index::name(entry)) && index::is_current(entry, &output.folder));
        let failed: HashSet<&str> =
            self.skills.iter().filter(|row| row.is_failed()).map(|row| &*row.contents.name).collect();
        self.still_in_index =
            entries.iter().map(index::name).filter(|name| failed.contains(name)).map(str::to_owned).collect();
        let path = output.folder.join(checksums::INDEX_FILE);
        output::write_text(&path, &index::render([entries, new].concat()))?;
        self.index = Some(path);
        Ok(())
    }

    /// A skill that passed ships if its plugin does.
    fn follow_plugins(&mut self) {
        for row in self.skills.iter_mut().filter(|row| row.is_ready()) {
            match row.plugin.map(|index| &self.plugins[index].result) {
                Some(PackResult::Packed(archive)) => row.result = PackResult::Packed(archive.clone()),
                Some(PackResult::Listed(_)) | None => {}
                Some(_) => row.result = PackResult::Skipped("its plugin is not packed".to_owned()),
            }
        }
    }

    /// A run on some of a project's skills must not say that the others are gone.
    fn find_orphans(&mut self, packer: &Packer, output: &Output) {
        let plugins = packer.options.others.iter().filter_map(|root| root.location.plugin_name.as_deref());
        let names: HashSet<&str> =
            self.rows().map(|row| &*row.contents.name).chain(packer.names.all()).chain(plugins).collect();
        self.orphans = output.earlier_archives().into_iter().filter(|path| !names.contains(stem(path))).collect();
    }
}

fn stem(archive: &Path) -> &str {
    paths::name_of(archive).rsplit_once('.').map_or("", |(stem, _)| stem)
}

fn build_skill(packer: &Packer, root: &Root, output: &Output, request: &Request) -> PackRow {
    if let Some(original) = packer.original_of(root) {
        let contents = Contents { name: packer.names.of(root).to_owned(), ..Contents::unknown(root) };
        return PackRow::new(contents, PackResult::Copy(paths::display(original.path())));
    }
    let (contents, archive) = packer.check(root).into_archive(!request.is_listing);
    if !contents.passes() {
        return PackRow::rejected(contents);
    }
    let built = archive.and_then(|archive| {
        let path = output.destination(&contents.name)?;
        Ok((path, archive.map(|bytes| output.stage(|file| Ok(file.write_all(&bytes)?))).transpose()?))
    });
    PackRow::built(contents, built)
}

pub(super) fn or_bug(root: &Root, row: Result<PackRow, String>) -> PackRow {
    row.unwrap_or_else(|bug| PackRow::built(Contents::unknown(root), Err(anyhow!(bug))))
}
