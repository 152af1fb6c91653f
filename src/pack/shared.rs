//! `pack.include`: files from elsewhere in the repository, mapped into a bundle with the paths to them rewritten.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::bundle::{Bundle, Change};
use crate::config::SharedFiles;
use crate::discover::{Ignores, Kind, Root};
use crate::paths;
use crate::rules::Finding;
use crate::skill::files::{Files, LeftOut, Reason};
use crate::skill::{File, Skill, mentions};
use crate::text::edit::Edit;
use crate::text::words::{counted, quote};

/// What would end a link's destination.
const ESCAPED_IN_LINKS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'#').add(b'?').add(b'%');

/// One entry of `pack.include`, listed once for all skills.
pub struct Shared<'a> {
    entry: &'a SharedFiles,
    /// `from`, with symlinks resolved.
    real: PathBuf,
    /// With paths from `from`; a single file has the empty path.
    files: Files,
}

impl<'a> Shared<'a> {
    /// The entries of the config that holds for `root`.
    pub fn for_root(root: &'a Root) -> Result<Vec<Self>> {
        let repository = paths::repository_root(&root.config.folder).map(fs::canonicalize).transpose()?;
        let list = |entry: &'a SharedFiles| {
            let (from, shown) = (entry.from.clone(), paths::display(&entry.from));
            let real = fs::canonicalize(&from).with_context(|| format!("cannot read {shown}"))?;
            // A cloned repository's config must not be able to ship the files of whoever packs it.
            ensure!(repository.as_ref().is_none_or(|top| real.starts_with(top)), "{shown} is outside the repository");
            let files = match real.is_dir() {
                // Sifted as a skill's folder is, but with no skill file to set aside.
                true => Files::list(&Root {
                    ignores: Ignores::above(&from),
                    file: from,
                    kind: Kind::LooseFile,
                    listing: None,
                    ..root.clone()
                }),
                false => Files::new(vec![File::on_disk(String::new(), from)]),
            };
            let unread =
                files.unread.first().map(|(path, why)| format!("{}: {}", paths::join(&shown, path), why.cause));
            ensure!(unread.is_none(), "cannot read {}", unread.unwrap_or_default());
            Ok(Self { entry, real, files })
        };
        root.config.shared_files.iter().map(list).collect()
    }

    fn holds(&self, path: &str) -> bool {
        self.files.get(path).is_some() || !self.files.under(path).is_empty()
    }

    /// The path from `from` of the file or folder at `real`, if it is among these.
    fn path_of(&self, real: &Path) -> Option<String> {
        real.starts_with(&self.real)
            .then(|| paths::join("", &paths::relative(real, &self.real)))
            .filter(|path| self.holds(path))
    }
}

/// An error if the skill file is a symlink to one that the config does not name, outside the skill.
pub fn foreign_skill_file(root: &Root, shared: &[Shared]) -> Option<Finding> {
    let (file, folder) = (fs::canonicalize(&root.file).ok()?, fs::canonicalize(root.path()).ok()?);
    let is_allowed = file.starts_with(folder) || shared.iter().any(|shared| file.starts_with(&shared.real));
    (!is_allowed).then(|| {
        Finding::error("the skill file is a symlink that leaves the skill, and nothing from outside is packed")
            .in_file("")
            .help(
                "pack the folder that holds the file itself, or name the file under `pack.include` in skillcheck.toml",
            )
    })
}

pub fn map_in(bundle: &mut Bundle, shared: &[Shared]) -> Result<()> {
    let skill = &bundle.skill;
    if shared.is_empty() || skill.root.kind != Kind::Folder {
        return Ok(());
    }
    let is_for_skill = |shared: &&Shared| shared.entry.skills.matches(&skill.root.file, false);
    let offered = shared.iter().filter(|shared| shared.entry.skills.is_empty() || is_for_skill(shared)).collect();
    let mut mapper = Mapper {
        skill,
        real_folder: fs::canonicalize(skill.root.path())?,
        offered,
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
    bundle.changes.extend(mounts.iter().map(mounted).map(Change::from));
    bundle.change_files(|files| {
        files.kept.extend(added.into_values());
        let linked: Vec<String> = mounts.into_iter().map(|(to, _)| to).collect();
        files.left_out.retain(|entry| linked.binary_search(&entry.path).is_err());
        files.left_out.extend(left_out);
    });
    let rewritten = |(path, edits): &(String, Vec<Edit>)| {
        Change::from(format!("rewrote {} in {}", counted(edits.len(), "path"), quote(path)))
    };
    let changes: Vec<Change> = edits.iter().map(rewritten).collect();
    bundle.edit(edits, changes);
    Ok(())
}

struct Mapper<'a> {
    skill: &'a Skill,
    real_folder: PathBuf,
    /// The entries that this skill may have.
    offered: Vec<&'a Shared<'a>>,
    /// Each place in the bundle, with what has been put there.
    mounts: BTreeSet<(String, PathBuf)>,
    added: BTreeMap<String, File>,
    left_out: Vec<LeftOut>,
    /// Files whose paths have yet to be followed.
    pending: Vec<String>,
}

impl<'a> Mapper<'a> {
    /// Puts the file or folder `part` of `shared` at `to`.
    fn mount(&mut self, shared: &Shared, part: &str, to: &str) -> Result<()> {
        if !self.mounts.insert((to.to_owned(), paths::absolute(&shared.entry.from.join(part)))) {
            return Ok(());
        }
        let place = |path: &str| paths::join(to, &path[part.len()..]);
        let files = &shared.files;
        let members = files.get(part).map_or_else(|| &files.kept[files.under(part)], std::slice::from_ref);
        for (path, disk) in members.iter().filter_map(|file| Some((place(&file.path), file.disk.clone()?))) {
            if let Some(other) = self.file(&path) {
                let is_the_same = other.disk.as_ref().is_some_and(|other| is_same_file(other, &disk));
                ensure!(is_the_same, "`pack.include` maps a file to {}, where the skill has another", quote(&path));
                continue;
            }
            let file_above = paths::folders_above(&path).any(|folder| self.file(folder).is_some());
            let is_free = !file_above && self.skill.files.under(&path).is_empty();
            ensure!(
                is_free,
                "`pack.include` maps a file to {}, where a file and a folder would share a name",
                quote(&path)
            );
            self.pending.push(path.clone());
            self.added.insert(path.clone(), File::on_disk(path, disk));
        }
        let left_out = files.left_out.iter().filter(|entry| paths::is_under(&entry.path, part));
        self.left_out.extend(left_out.map(|entry| LeftOut { path: place(&entry.path), ..*entry }));
        Ok(())
    }

    fn file(&self, path: &str) -> Option<&File> {
        self.skill.files.get(path).or_else(|| self.added.get(path))
    }

    /// A symlink to a shared file is stored as its content, under the link's own name.
    fn mount_symlinks(&mut self) -> Result<()> {
        for link in self.skill.files.left_out.iter().filter(|entry| entry.reason == Reason::LinkOutside) {
            let real = fs::canonicalize(self.skill.locate(&link.path))?;
            if let Some((shared, part)) = self.shared_at(&real) {
                self.mount(shared, &part, &link.path)?;
            }
        }
        Ok(())
    }

    fn shared_at(&self, real: &Path) -> Option<(&'a Shared<'a>, String)> {
        self.offered.iter().find_map(|shared| Some((*shared, shared.path_of(real)?)))
    }

    /// Follows the paths in each Markdown file, and in those that it brings in. Gives the edits by file.
    fn rewrite_paths(&mut self) -> Result<Vec<(String, Vec<Edit>)>> {
        let mut edits_by_path = BTreeMap::new();
        while let Some(path) = self.pending.pop() {
            let Some(file) = self.file(&path).filter(|file| file.is_markdown()) else { continue };
            let (mut edits, mut needed) = (Vec::new(), Vec::new());
            for (span, is_link) in written_paths(file) {
                let (shared, rewritten) = self.follow(file, &file.text()[span.clone()], is_link).unwrap_or_default();
                needed.extend(shared);
                edits.extend(rewritten.map(|rewritten| Edit::replace(span, rewritten)));
            }
            for shared in needed {
                self.mount(shared, "", &shared.entry.to)?;
            }
            edits_by_path.extend((!edits.is_empty()).then_some((path, edits)));
        }
        Ok(edits_by_path.into_iter().collect())
    }

    /// The shared files that a path leads to, and how the bundle must write it if not as it is.
    fn follow(&self, file: &File, written: &str, is_link: bool) -> Option<(Option<&'a Shared<'a>>, Option<String>)> {
        let after_variable = mentions::after_skill_variable(written);
        let (variable, rest) = written.split_at(written.len() - after_variable.unwrap_or(written).len());
        let target = percent_decode_str(rest).decode_utf8_lossy();
        let is_own = self.skill.files.get(&file.path).is_some();
        let beside = file.disk.as_deref()?.parent().filter(|_| after_variable.is_none());
        let beside = beside.map(|folder| (folder, paths::parent(&file.path)));
        // A path starts from its file, or else from the skill's folder.
        beside.into_iter().chain([(self.skill.root.path(), "")]).find_map(|(folder, base)| {
            let as_written = paths::join(base, &target);
            if let Some(shared) = self.by_place_in_bundle(&as_written) {
                return Some((Some(shared), None));
            }
            if is_own && !paths::climbs_out(&as_written) {
                return None;
            }
            let disk = folder.join(&*target);
            let real = fs::canonicalize(paths::absolute(&disk)).or_else(|_| fs::canonicalize(disk)).ok()?;
            let (shared, path) = match real.starts_with(&self.real_folder) {
                true => (None, paths::relative(&real, &self.real_folder)),
                false => {
                    self.shared_at(&real).map(|(shared, part)| (Some(shared), paths::join(&shared.entry.to, &part)))?
                }
            };
            let way = paths::link_from(base, &path) + if rest.ends_with('/') { "/" } else { "" };
            let way = if is_link { utf8_percent_encode(&way, ESCAPED_IN_LINKS).to_string() } else { way };
            Some((shared, (paths::join("", &path) != as_written).then(|| format!("{variable}{way}"))))
        })
    }

    /// The entry that will put something at `path`, where the skill has nothing yet.
    fn by_place_in_bundle(&self, path: &str) -> Option<&'a Shared<'a>> {
        let files = &self.skill.files;
        let puts_there = |shared: &&Shared| {
            let to = shared.entry.to.as_str();
            (path == to || paths::is_under(path, to)) && shared.holds(path[to.len()..].trim_start_matches('/'))
        };
        self.offered
            .iter()
            .copied()
            .find(puts_there)
            .filter(|_| files.get(path).is_none() && files.under(path).is_empty())
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}

/// Where `file` names a relative path, and whether as a link's destination.
fn written_paths(file: &File) -> Vec<(Range<usize>, bool)> {
    let text = file.text();
    let verbatim = file.markdown().links.iter().filter(|link| text[link.span.clone()] == link.destination);
    let links: Vec<Range<usize>> = verbatim
        .map(|link| link.span.start..link.span.start + link.destination.find(['#', '?']).unwrap_or(link.span.len()))
        .collect();
    let is_in_link = |span: &Range<usize>| {
        links.get(links.partition_point(|link| link.end <= span.start)).is_some_and(|link| link.start < span.end)
    };
    let others = mentions::scan(text, 0).map(|mention| mention.span).filter(|span| !is_in_link(span));
    // Claude Code reads the file in `@path`.
    let others = others.map(|span| (span.start + usize::from(text[span.clone()].starts_with('@'))..span.end, false));
    // Dots and slashes alone, as in `cd ../`, name no file.
    let is_relative = |written: &str| !written.starts_with('/') && written.contains(char::is_alphanumeric);
    let all = links.iter().map(|span| (span.clone(), true)).chain(others);
    all.filter(|(span, _)| is_relative(&text[span.clone()])).collect()
}
