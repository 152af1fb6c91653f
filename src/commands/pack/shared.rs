//! `pack.include` adds files from elsewhere in the repository to a bundle, and rewrites the paths to them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;

use super::bundle::Bundle;
use super::contents::BundleChange;
use crate::config::{Config, SharedFiles};
use crate::fs::{FileSource, FileTree};
use crate::package::discover::RootKind;
use crate::package::left_out::{LeftOut, Reason};
use crate::package::skill::files::Files;
use crate::package::skill::links;
use crate::package::skill::mentions::written_paths;
use crate::package::skill::{File, Skill, list_shared_files, mentions};
use crate::paths;
use crate::rules::Finding;
use crate::text::edit::Edit;
use crate::text::words::{counted, quote};

/// One entry of `pack.include`, listed once for all skills.
pub struct Shared<'a> {
    entry: &'a SharedFiles,
    /// `from`, with symlinks resolved.
    real: PathBuf,
    /// With paths from `from`; a single file has the empty path.
    files: Files,
}

impl<'a> Shared<'a> {
    pub fn from_config(tree: &FileTree, config: &'a Config) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for entry in &config.shared_files {
            let shown = paths::display(&entry.from);
            let real = tree.canonicalize(&entry.from).with_context(|| format!("cannot read {shown}"))?;
            // A cloned repository's config must not be able to ship the files of whoever packs it.
            if let Some(repository) = tree.repository_root(&config.folder) {
                ensure!(real.starts_with(tree.canonicalize(repository)?), "{shown} is outside the repository");
            }
            let files = list_shared_files(tree, config, &entry.from);
            if let Some((path, error)) = files.unreadable.first() {
                bail!("cannot read {}: {error}", paths::join(&shown, path));
            }

            all.push(Self { entry, real, files });
        }
        Ok(all)
    }

    fn contains(&self, path: &str) -> bool {
        !self.files.at_or_under(path).is_empty()
    }

    /// The path from `from` to the file or folder at `real`, if this entry holds it.
    fn path_of(&self, real: &Path) -> Option<String> {
        let path = paths::join("", &paths::relative(real, &self.real));
        if real.starts_with(&self.real) && self.contains(&path) { Some(path) } else { None }
    }
}

/// An error if the skill file is a symlink to a file outside the skill, and the config does not name that file.
pub fn skill_file_outside(skill: &Skill, shared: &[Shared]) -> Option<Finding> {
    let file = skill.project()?.canonicalize(&skill.root.file).ok()?;
    let folder = skill.project()?.canonicalize(skill.root.path()).ok()?;
    if file.starts_with(folder) || shared.iter().any(|shared| file.starts_with(&shared.real)) {
        return None;
    }
    let finding =
        Finding::error("the skill file is a symlink to a file outside the skill, and such files are not packed");
    let help = "pack the folder that contains the real file, or name the file under `pack.include` in skillcheck.toml";
    Some(finding.in_file("").help(help))
}

pub fn add_to(bundle: &mut Bundle, shared: &[Shared]) -> Result<()> {
    let skill = &bundle.skill;
    let Some(project) = skill.project() else { return Ok(()) };
    if shared.is_empty() || skill.root.kind != RootKind::Folder {
        return Ok(());
    }
    let is_for_skill = |shared: &&Shared| shared.entry.skills.matches(&skill.root.file, false);
    let available = shared.iter().filter(|shared| shared.entry.skills.is_empty() || is_for_skill(shared)).collect();
    let mut mapper = Mapper {
        skill,
        project,
        real_folder: project.canonicalize(skill.root.path())?,
        available,
        mounts: BTreeSet::new(),
        added: BTreeMap::new(),
        left_out: Vec::new(),
        pending: skill.own_files().map(|(_, file)| file.path.clone()).collect(),
    };
    for shared in shared.iter().filter(is_for_skill) {
        mapper.mount(shared, "", &shared.entry.to)?;
    }
    mapper.mount_symlinks()?;
    let edits = mapper.rewrite_paths()?;

    let Mapper { mounts, added, left_out, .. } = mapper;
    let mounted = |(to, from): &(String, PathBuf)| format!("added {} as {}", quote(&paths::display(from)), quote(to));
    bundle.changes.extend(mounts.iter().map(mounted).map(BundleChange::from));
    bundle.change_files(|files| {
        files.kept.extend(added.into_values());
        let linked: Vec<String> = mounts.into_iter().map(|(to, _)| to).collect();
        files.left_out.retain(|entry| linked.binary_search(&entry.path).is_err());
        files.left_out.extend(left_out);
    });
    let rewritten = |(path, edits): &(String, Vec<Edit>)| {
        BundleChange::from(format!("rewrote {} in {}", counted(edits.len(), "path"), quote(path)))
    };
    let changes: Vec<BundleChange> = edits.iter().map(rewritten).collect();
    bundle.edit(edits, changes);
    Ok(())
}

struct Mapper<'a> {
    skill: &'a Skill,
    project: &'a dyn FileSource,
    real_folder: PathBuf,
    /// The entries that this skill may have.
    available: Vec<&'a Shared<'a>>,
    /// Each path in the bundle where something was added, with its source.
    mounts: BTreeSet<(String, PathBuf)>,
    added: BTreeMap<String, File>,
    left_out: Vec<LeftOut>,
    /// Files whose paths have yet to be followed.
    pending: Vec<String>,
}

impl<'a> Mapper<'a> {
    /// Puts the file or folder `part` of `shared` at `to`.
    fn mount(&mut self, shared: &Shared, part: &str, to: &str) -> Result<()> {
        if !self.mounts.insert((to.to_owned(), paths::normalize(&shared.entry.from.join(part)))) {
            return Ok(());
        }
        let in_bundle = |path: &str| paths::join(to, &path[part.len()..]);
        for file in shared.files.at_or_under(part) {
            let path = in_bundle(&file.path);
            if let Some(other) = self.file(&path) {
                let real = |file: &File| self.project.canonicalize(&file.origin).ok();
                let is_same = real(file).is_some() && real(file) == real(other);
                ensure!(
                    is_same,
                    "`pack.include` maps a file to {}, where the skill already has another file",
                    quote(&path)
                );
                continue;
            }
            let has_file_above = paths::folders_above(&path).any(|folder| self.file(folder).is_some());
            if has_file_above || !self.skill.files.under(&path).is_empty() {
                bail!("`pack.include` maps a file to {}, where a file and a folder would share a name", quote(&path));
            }
            self.pending.push(path.clone());
            self.added.insert(path.clone(), self.skill.main().adopt(file.origin.clone(), path));
        }
        let left_out = shared.files.left_out_under(part).iter();
        self.left_out.extend(left_out.map(|entry| LeftOut { path: in_bundle(&entry.path), ..*entry }));
        Ok(())
    }

    fn file(&self, path: &str) -> Option<&File> {
        self.skill.files.get(path).or_else(|| self.added.get(path))
    }

    /// A symlink to a shared file is stored as its content, under the link's own name.
    fn mount_symlinks(&mut self) -> Result<()> {
        for link in self.skill.files.left_out.iter().filter(|entry| entry.reason == Reason::LinkOutside) {
            let real = self.project.canonicalize(&self.skill.locate(&link.path))?;
            if let Some((shared, part)) = self.shared_at(&real) {
                self.mount(shared, &part, &link.path)?;
            }
        }
        Ok(())
    }

    fn shared_at(&self, real: &Path) -> Option<(&'a Shared<'a>, String)> {
        self.available.iter().find_map(|shared| Some((*shared, shared.path_of(real)?)))
    }

    /// Follows the paths in each Markdown file, and in those that it brings in. Gives the edits by file.
    fn rewrite_paths(&mut self) -> Result<Vec<(String, Vec<Edit>)>> {
        let mut edits_by_path = BTreeMap::new();
        while let Some(path) = self.pending.pop() {
            let Some(file) = self.file(&path).filter(|file| file.is_markdown()) else { continue };
            let (mut edits, mut needed) = (Vec::new(), Vec::new());
            for (span, link) in written_paths(file) {
                let is_link = link.is_some();
                let (shared, rewritten) = self.follow(file, &file.text()[span.clone()], is_link).unwrap_or_default();
                needed.extend(shared);
                edits.extend(rewritten.map(|rewritten| Edit::replace(span, rewritten)));
            }
            for shared in needed {
                self.mount(shared, "", &shared.entry.to)?;
            }
            if !edits.is_empty() {
                edits_by_path.insert(path, edits);
            }
        }
        Ok(edits_by_path.into_iter().collect())
    }

    /// The shared files that a path refers to, and the new path if it must be rewritten in the bundle.
    fn follow(&self, file: &File, written: &str, is_link: bool) -> Option<(Option<&'a Shared<'a>>, Option<String>)> {
        let after_variable = mentions::after_skill_variable(written);
        let (variable, rest) = written.split_at(written.len() - after_variable.unwrap_or(written).len());
        let target = percent_decode_str(rest).decode_utf8_lossy();
        let is_own = self.skill.files.get(&file.path).is_some();
        // A path starts from its own file, or else from the skill's folder.
        let mut bases = vec![(self.skill.root.path(), "")];
        if after_variable.is_none() {
            bases.insert(0, (file.origin.parent()?, paths::parent(&file.path)));
        }
        bases.into_iter().find_map(|(folder, base)| {
            let as_written = paths::join(base, &target);
            if let Some(shared) = self.by_path_in_bundle(&as_written) {
                return Some((Some(shared), None));
            }
            if is_own && !paths::escapes(&as_written) {
                return None;
            }
            let absolute = folder.join(&*target);
            let real = self.project.canonicalize(&paths::normalize(&absolute));
            let real = real.or_else(|_| self.project.canonicalize(&absolute)).ok()?;
            let (shared, path) = if real.starts_with(&self.real_folder) {
                (None, paths::relative(&real, &self.real_folder))
            } else {
                let (shared, part) = self.shared_at(&real)?;
                (Some(shared), paths::join(&shared.entry.to, &part))
            };
            if paths::join("", &path) == as_written {
                return Some((shared, None));
            }
            let link = paths::link_from(base, &path) + if rest.ends_with('/') { "/" } else { "" };
            let link = if is_link { links::escaped(&link) } else { link };
            Some((shared, Some(format!("{variable}{link}"))))
        })
    }

    /// The entry that will put something at `path`, if the skill has nothing there yet.
    fn by_path_in_bundle(&self, path: &str) -> Option<&'a Shared<'a>> {
        if !self.skill.files.at_or_under(path).is_empty() {
            return None;
        }
        self.available.iter().copied().find(|shared| {
            let to = shared.entry.to.as_str();
            (path == to || paths::is_under(path, to)) && shared.contains(path[to.len()..].trim_start_matches('/'))
        })
    }
}
