//! Searches a folder tree for skill files and plugin manifests.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::ignores::{IgnoreFile, Ignores};
use super::manifest;
use super::{Kind, SKILL_FILE};
use crate::base::paths;
use crate::base::source::Source;
use crate::config::Config;

/// Never searched unless named.
const SKIPPED_FOLDERS: [&str; 3] = [".git", "node_modules", "__MACOSX"];
/// A link may lead anywhere on the disk, so the search behind one is short.
const DEPTH_BEHIND_LINK: usize = 4;
const LINKS_BEHIND_LINKS: usize = 3;
/// Deeper than any path that a system allows.
const DEPTH: usize = 256;

pub struct Hit {
    /// The SKILL.md, or the file that was meant to be one.
    pub file: PathBuf,
    pub kind: Kind,
    /// The same for every way to reach this skill.
    pub identity: PathBuf,
    pub behind_link: bool,
    pub ignores: Ignores,
}

#[derive(Default)]
pub struct Walk {
    pub hits: Vec<Hit>,
    pub manifests: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, String)>,
    links: Vec<Folder>,
}

struct Folder {
    path: PathBuf,
    real_path: PathBuf,
    ignores: Ignores,
    depth_left: usize,
    behind_link: bool,
}

impl Walk {
    /// Searches `start`, passing over what `config` excludes.
    pub fn from(start: &Path, config: Option<&Config>) -> Self {
        let real_path = fs::canonicalize(start).unwrap_or_else(|_| start.to_owned());
        let top = Folder {
            path: start.to_owned(),
            real_path,
            ignores: Ignores::above(start),
            depth_left: DEPTH,
            behind_link: false,
        };
        let mut walk = visit(&top, config);
        let mut followed = HashSet::new();
        for _ in 0..LINKS_BEHIND_LINKS {
            let mut links = std::mem::take(&mut walk.links);
            links.sort_by(|a, b| a.path.cmp(&b.path));
            for link in links {
                let mut behind = visit(&link, config);
                behind.unreadable.clear();
                behind.manifests.clear();
                if !followed.insert(link.real_path) {
                    behind.links.clear();
                }
                walk = walk.merge(behind);
            }
        }
        walk
    }

    pub fn merge(mut self, mut other: Self) -> Self {
        self.hits.append(&mut other.hits);
        self.manifests.append(&mut other.manifests);
        self.unreadable.append(&mut other.unreadable);
        self.links.append(&mut other.links);
        self
    }
}

fn visit(folder: &Folder, config: Option<&Config>) -> Walk {
    let mut walk = Walk::default();
    let entries: Vec<_> = match fs::read_dir(&folder.path) {
        Ok(entries) => {
            entries.flatten().filter_map(|entry| Some((entry.file_name(), entry.file_type().ok()?))).collect()
        }
        Err(error) => {
            walk.unreadable.push((folder.path.clone(), error.to_string()));
            return walk;
        }
    };
    let files = || entries.iter().filter(|(_, kind)| !kind.is_dir()).filter_map(|(name, _)| name.to_str());
    let present = IgnoreFile::ALL.into_iter().filter(|kind| files().any(|name| name == kind.name()));
    let ignores = present.fold(folder.ignores.clone(), |ignores, kind| ignores.with(kind, &folder.path));
    let is_excluded = |path: &Path, is_folder| config.is_some_and(|config| config.exclude.matches(path, is_folder));

    for (name, kind) in skill_files(&folder.path, files) {
        let file = folder.path.join(name);
        let was_named = folder.depth_left == DEPTH;
        if (was_named || !ignores.hides(&file, false)) && !is_excluded(&file, false) {
            let identity = folder.real_path.join(name);
            walk.hits.push(Hit {
                file,
                kind,
                identity,
                behind_link: folder.behind_link,
                ignores: folder.ignores.clone(),
            });
        }
    }
    if paths::name_of(&folder.path) == manifest::FOLDER {
        walk.manifests.extend(files().filter(|name| manifest::FILES.contains(name)).map(|name| folder.path.join(name)));
    }

    let mut children = Vec::new();
    for (name, kind) in entries.iter().filter(|(_, kind)| !kind.is_file() && folder.depth_left > 0) {
        let path = folder.path.join(name);
        if SKIPPED_FOLDERS.iter().any(|skipped| name == skipped)
            || ignores.hides(&path, true)
            || is_excluded(&path, true)
        {
            continue;
        }
        let ignores = ignores.clone();
        if kind.is_dir() {
            let real_path = folder.real_path.join(name);
            children.push(Folder { path, real_path, ignores, depth_left: folder.depth_left - 1, ..*folder });
        } else if let Ok(real_path) = fs::canonicalize(&path)
            && real_path.is_dir()
            && !folder.real_path.starts_with(&real_path)
        {
            walk.links.push(Folder { path, real_path, ignores, depth_left: DEPTH_BEHIND_LINK, behind_link: true });
        }
    }
    // A few folders are not worth starting the threads for.
    if children.len() < 8 {
        children.iter().map(|child| visit(child, config)).fold(walk, Walk::merge)
    } else {
        walk.merge(children.par_iter().map(|child| visit(child, config)).reduce(Walk::default, Walk::merge))
    }
}

/// Which of a folder's files are skills, or were meant to be.
pub fn skill_files<'a, I: Iterator<Item = &'a str>>(folder: &Path, files: impl Fn() -> I) -> Vec<(&'a str, Kind)> {
    if let Some(name) = files().find(|name| *name == SKILL_FILE) {
        return vec![(name, Kind::Folder)];
    }
    if is_skills_folder(folder) {
        let is_loose = |name: &&str| {
            paths::has_extension(name, &["md"])
                && !name.eq_ignore_ascii_case("README.md")
                && is_loose_skill(folder, name)
        };
        return files().filter(is_loose).map(|name| (name, Kind::LooseFile)).collect();
    }
    files().filter(|name| is_misnamed_skill(folder, name)).min().map(|name| (name, Kind::Folder)).into_iter().collect()
}

fn is_skills_folder(folder: &Path) -> bool {
    matches!(paths::name_of(folder), "skills" | "skill")
}

fn is_loose_skill(folder: &Path, name: &str) -> bool {
    // Outside a host's own folder, pages about skills have a description too.
    let belongs_to_host = super::place::host_of_folder(folder).is_some();
    let file = folder.join(name);
    has_key(&file, "description:") && (belongs_to_host || has_key(&file, "name:"))
}

/// `commands/skill.md` is a slash command and `docs/skill.md` a page, so the name alone is not enough.
fn is_misnamed_skill(folder: &Path, name: &str) -> bool {
    let is = |wrong: &str| name.eq_ignore_ascii_case(wrong);
    let sits_like_a_skill = || folder.parent().is_some_and(is_skills_folder);
    if is("skills.md") {
        return sits_like_a_skill() && has_key(&folder.join(name), "name:");
    }
    (is(SKILL_FILE) || is("SKILL.md.txt") || is("SKILL.md.md"))
        && !matches!(paths::name_of(folder), "commands" | "agents" | "references")
        && (sits_like_a_skill() || has_key(&folder.join(name), "name:"))
}

fn has_key(file: &Path, key: &str) -> bool {
    Source::read(file).is_ok_and(|source| {
        let mut lines = source.text.trim_start().lines().map(str::trim_end);
        lines.next() == Some("---") && lines.take_while(|line| *line != "---").any(|line| line.starts_with(key))
    })
}
