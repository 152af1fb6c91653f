//! Recognises retired skills, templates and test fixtures by the folders that they are in.
//!
//! A name such as `deprecated` or `_archive` says what a folder is. A plain `archive`, `backup` or `test` may as well be
//! a category of skills, so it counts only where the project keeps its skills in another folder.

use std::path::Path;

use foldhash::HashSet;
use serde::Serialize;

use super::location::{InstallLocation, NotLoaded};
use super::root::Root;
use crate::hosts::condition::Layout;
use crate::hosts::{Effects, Outcome, Target};
use crate::paths;

/// Why a skill is in a repository although nobody installs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unshipped {
    Retired,
    Template,
    Fixture,
}

/// Where a search found skills.
pub(super) struct SkillFolders<'a> {
    skills: HashSet<&'a Path>,
    /// The skills, and the folders that keep skills in a `skills` or `plugins` folder, or in a host's.
    projects: HashSet<&'a Path>,
}

impl<'a> SkillFolders<'a> {
    pub fn new(roots: &'a [Root]) -> Self {
        let skills: HashSet<&Path> = roots.iter().map(Root::path).collect();
        let above = skills.iter().flat_map(|skill| skill.ancestors().skip(1).take(4));
        let holders =
            above.filter(|folder| matches!(paths::name_of(folder), "skills" | "plugins")).filter_map(Path::parent);
        let projects = holders.flat_map(|it| [Some(it), it.parent().filter(|_| paths::name_of(it).starts_with('.'))]);
        Self { projects: projects.flatten().chain(skills.iter().copied()).collect(), skills }
    }
}

impl Unshipped {
    pub const ALL: [Self; 3] = [Self::Retired, Self::Template, Self::Fixture];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Retired => "retired skill",
            Self::Template => "template",
            Self::Fixture => "test fixture",
        }
    }

    /// What `folder` holds.
    fn from_folder(folder: &Path, skills: &SkillFolders) -> Option<Self> {
        let written = paths::name_of(folder);
        let name = written.trim_matches(['.', '_']).to_ascii_lowercase().replace('_', "-");
        let is_marked = name.len() < written.len();
        let is_no_category = is_marked || folder.parent().is_some_and(|parent| skills.projects.contains(parent));
        match name.trim_end_matches("-skills").trim_start_matches("skills-").trim_start_matches("skill-") {
            "archived" | "attic" | "deprecated" | "retired" | "obsolete" | "graveyard" | "disabled" => {
                Some(Self::Retired)
            }
            "old" if is_marked => Some(Self::Retired),
            "archive" | "archives" | "trash" | "legacy" | "backup" | "backups" if is_no_category => Some(Self::Retired),
            "template" | "templates" if is_no_category => Some(Self::Template),
            "fixture" | "fixtures" | "test-fixtures" | "testdata" | "test-data" => Some(Self::Fixture),
            "test" | "tests" | "evals" if is_no_category => Some(Self::Fixture),
            // A library's samples. Those inside a skill are installed with it, and some hosts load them.
            "examples" | "samples"
                if is_no_category && !folder.parent().is_some_and(|it| skills.skills.contains(it)) =>
            {
                Some(Self::Fixture)
            }
            _ => None,
        }
    }

    /// For the plugin in `folder`. Only the folders below `top` count.
    pub(super) fn from_plugin(folder: &Path, top: &Path, skills: &SkillFolders) -> Option<Self> {
        // The plugin's own name says nothing.
        let mut folders = folder.ancestors().skip(1).take_while(|folder| is_below(folder, top));
        folders.find_map(|folder| Self::from_folder(folder, skills).filter(|kind| *kind == Self::Fixture))
    }

    /// For a skill that a search of `top` found.
    pub(super) fn from_skill(root: &Root, top: &Path, skills: &SkillFolders) -> Option<Self> {
        let is_skill = |folder: &Path| skills.skills.contains(folder);
        let (path, location) = (root.path(), &root.location);
        if !is_below(path, top) {
            return None;
        }
        let mut above = path.ancestors().skip(1).take_while(|folder| is_below(folder, top));
        if let Some(owner) = loaded_from(location) {
            // A host loads it, so only the whole project or marketplace can be unused. One that is a template is
            // copied with its skills, which then load.
            let around = above.filter(|folder| is_below(owner, folder));
            return around.filter_map(|folder| Self::from_folder(folder, skills)).find(|kind| *kind != Self::Template);
        }
        if matches!(location.not_loaded, Some(NotLoaded::Template)) || has_template_name(path) {
            return Some(Self::Template);
        }
        above.find_map(|folder| match paths::name_of(folder) {
            // `skills/archive/zip` is a part of a skill about archives.
            _ if is_skill(folder) => None,
            "assets" if folder.parent().is_some_and(|it| it != top && is_skill(it)) => Some(Self::Template),
            _ => Self::from_folder(folder, skills),
        })
    }
}

fn is_below(path: &Path, folder: &Path) -> bool {
    path != folder && path.starts_with(folder)
}

/// A plain `skills/template` may be a skill about templates.
fn has_template_name(path: &Path) -> bool {
    let name = paths::name_of(path).trim_end_matches(".md").to_ascii_lowercase();
    let is_in_skills = path.parent().is_some_and(|parent| paths::name_of(parent) == "skills");
    match name.as_str() {
        "template" => !is_in_skills,
        name => matches!(name.trim_matches(['.', '_']), "template" | "skill-template" | "template-skill"),
    }
}

/// The project, plugin or marketplace from which a host loads the skill.
fn loaded_from(location: &InstallLocation) -> Option<&Path> {
    let is_found = match (&location.not_loaded, &location.path_in_skills_folder) {
        // The author meant it to load.
        (Some(NotLoaded::Manifest(_)), _) => true,
        (Some(_), _) => false,
        (None, None) => true,
        (None, Some(path)) if path.ends_with(".md") => false,
        (None, Some(path)) if !path.contains('/') => true,
        (None, Some(path)) => {
            let effects = Effects::from(Layout::InCategory { depth: path.split('/').count() });
            let is_hidden = path.split('/').any(|part| part.starts_with('.'));
            let finds_it = |target: Target| effects.on(target).outcome != Outcome::Rejected;
            !is_hidden && location.targets.iter().any(finds_it)
        }
    };
    location
        .entry
        .as_ref()
        .and_then(|entry| entry.file.ancestors().nth(2))
        .or(location.installed_root.as_deref())
        .filter(|_| is_found)
}
