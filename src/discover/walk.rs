//! Searches a folder tree for skill files and plugin manifests.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::ignores::Ignores;
use super::{Kind, Listing, SKILL_FILE, manifest};
use crate::config::{self, Config, Configs};
use crate::paths;
use crate::text::source::Source;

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
    /// Of the folder that holds `file`.
    pub listing: Option<Arc<Listing>>,
}

impl Hit {
    /// A file that was named, rather than found by a search.
    pub fn named(file: PathBuf, kind: Kind, ignores: Ignores) -> Self {
        Self { identity: file.clone(), file, kind, behind_link: false, ignores, listing: None }
    }

    pub fn config(&self, configs: &mut Configs) -> anyhow::Result<Arc<Config>> {
        let may_have_own = self.listing.as_ref().is_none_or(|listing| listing.may_hold(config::FILE_NAME));
        configs.for_listed_folder(self.file.parent().unwrap_or(&self.file), may_have_own)
    }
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
    is_in_skill: bool,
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
            is_in_skill: false,
        };
        let (mut walk, _) = visit(&top, config);
        let mut followed = HashSet::default();
        for _ in 0..LINKS_BEHIND_LINKS {
            let mut links = std::mem::take(&mut walk.links);
            links.sort_by(|a, b| a.path.cmp(&b.path));
            for link in links {
                let (mut behind, _) = visit(&link, config);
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

/// What is in and below `folder`, and its listing if that is part of a skill.
fn visit(folder: &Folder, config: Option<&Config>) -> (Walk, Option<Arc<Listing>>) {
    let mut walk = Walk::default();
    let mut listing = match Listing::read(&folder.path, usize::MAX) {
        Ok(listing) => listing,
        Err(error) => {
            walk.unreadable.push((folder.path.clone(), error.to_string()));
            return (walk, None);
        }
    };
    let ignores = folder.ignores.with_listed(&folder.path, &listing);
    let is_excluded = |path: &Path, is_folder| config.is_some_and(|config| config.exclude.matches(path, is_folder));

    let hit = |(name, kind)| Hit {
        file: folder.path.join(name),
        kind,
        identity: folder.real_path.join(name),
        behind_link: folder.behind_link,
        ignores: folder.ignores.clone(),
        listing: None,
    };
    let was_named = folder.depth_left == DEPTH;
    let is_wanted = |hit: &Hit| (was_named || !ignores.hides(&hit.file, false)) && !is_excluded(&hit.file, false);
    let hits: Vec<Hit> = skill_files(&folder.path, &listing).into_iter().map(hit).filter(is_wanted).collect();
    let is_in_skill = folder.is_in_skill || hits.iter().any(|hit| hit.kind == Kind::Folder);
    if folder.path.file_name().is_some_and(|name| name == manifest::FOLDER) {
        let manifests = listing.files().filter(|name| manifest::FILES.contains(name));
        walk.manifests.extend(manifests.map(|name| folder.path.join(name)));
    }

    let mut children = Vec::new();
    for entry in listing.0.iter_mut().filter(|entry| !entry.kind.is_file() && folder.depth_left > 0) {
        let path = folder.path.join(&entry.name);
        if SKIPPED_FOLDERS.iter().any(|skipped| entry.name == *skipped)
            || ignores.hides(&path, true)
            || is_excluded(&path, true)
        {
            continue;
        }
        let ignores = ignores.clone();
        if entry.kind.is_dir() {
            let (real_path, depth_left) = (folder.real_path.join(&entry.name), folder.depth_left - 1);
            children.push((Folder { path, real_path, ignores, depth_left, is_in_skill, ..*folder }, &mut entry.inside));
        } else if let Ok(real_path) = fs::canonicalize(&path)
            && real_path.is_dir()
            && !folder.real_path.starts_with(&real_path)
        {
            let depth_left = DEPTH_BEHIND_LINK;
            walk.links.push(Folder { path, real_path, ignores, depth_left, behind_link: true, is_in_skill: false });
        }
    }
    let enter = |(child, inside): (Folder, &mut Option<Arc<Listing>>)| {
        let (walk, listing) = visit(&child, config);
        *inside = listing.filter(|_| is_in_skill);
        walk
    };
    // A few folders are not worth starting the threads for.
    walk = if children.len() < 8 {
        children.into_iter().map(enter).fold(walk, Walk::merge)
    } else {
        walk.merge(children.into_par_iter().map(enter).reduce(Walk::default, Walk::merge))
    };
    listing.0.shrink_to_fit();
    let listing = is_in_skill.then(|| Arc::new(listing));
    walk.hits.extend(hits.into_iter().map(|hit| Hit { listing: listing.clone(), ..hit }));
    (walk, listing)
}

/// Which of a folder's files are skills, or were meant to be.
pub fn skill_files<'a>(folder: &Path, listing: &'a Listing) -> Vec<(&'a str, Kind)> {
    if listing.get(SKILL_FILE).is_some_and(|entry| !entry.kind.is_dir()) {
        return vec![(SKILL_FILE, Kind::Folder)];
    }
    if is_skills_folder(folder) {
        let is_loose = |name: &&str| {
            paths::has_extension(name, &["md"])
                && !name.eq_ignore_ascii_case("README.md")
                && is_loose_skill(folder, name)
        };
        return listing.files().filter(is_loose).map(|name| (name, Kind::LooseFile)).collect();
    }
    Vec::from_iter(
        listing.files().filter(|name| is_misnamed_skill(folder, name)).min().map(|name| (name, Kind::Folder)),
    )
}

fn is_skills_folder(folder: &Path) -> bool {
    matches!(paths::name_of(folder), "skills" | "skill")
}

fn is_loose_skill(folder: &Path, name: &str) -> bool {
    // Outside a host's own folder, pages about skills have a description too.
    let belongs_to_host = super::location::host_of_folder(folder).is_some();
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
