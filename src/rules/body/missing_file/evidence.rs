//! Looks in the files for signs that an absent path was meant to be the skill's own.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::is_instruction;
use crate::hosts::Target;
use crate::package::SKILL_FILE;
use crate::package::discover::MAX_SIBLINGS;
use crate::package::skill::mentions::{self, Mention};
use crate::package::skill::{self, Skill};
use crate::paths;
use crate::rules::body::links::is_in_usual_folder;
use crate::rules::body::path_context::{PathContext, is_placeholder_or_private};
use crate::rules::body::similar_paths::SimilarPaths;
use crate::rules::cues::Cue;

/// What the written path starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Variable,
    /// The name of the skill's folder.
    OwnName,
    Relative,
}

pub enum Evidence<'a> {
    OtherCase(&'a str),
    /// The skill has the file in another folder, or under nearly that name.
    NearName {
        path: &'a str,
        is_only_candidate: bool,
    },
    AtPluginRoot,
    /// The file is in the repository, where an installed skill cannot reach it.
    Above(PathBuf),
    /// A variable, a command or a folder shows that the path is inside the skill.
    OwnPath,
}

/// What is known about one skill, each part found when it is first needed.
pub struct Search<'a> {
    skill: &'a Skill,
    similar_paths: OnceCell<SimilarPaths<'a>>,
    named_siblings: OnceCell<Vec<&'a OsString>>,
    named_folders: OnceCell<HashSet<&'a str>>,
    works_in_a_clone: OnceCell<bool>,
    is_guide_to_skills: OnceCell<bool>,
}

impl<'a> Search<'a> {
    pub fn new(skill: &'a Skill) -> Self {
        let (similar_paths, named_siblings, named_folders, works_in_a_clone, is_guide_to_skills) = Default::default();
        Self { skill, similar_paths, named_siblings, named_folders, works_in_a_clone, is_guide_to_skills }
    }

    pub fn find(&self, path: &str, start: Start, mention: &Mention) -> Option<Evidence<'a>> {
        let skill = self.skill;
        let is_own_folder = is_in_usual_folder(path) || self.is_named_folder(path);
        let similar_paths = self.similar_paths.get_or_init(|| SimilarPaths::from_skill(skill));
        if let Some(actual) = similar_paths.in_other_case(path) {
            return (!skill.main().markdown().is_in_link(mention.span.start)).then_some(Evidence::OtherCase(actual));
        }
        if (start == Start::Relative && !is_own_folder) || !is_instruction(skill.main(), &mention.span) {
            return None;
        }
        let around = PathContext::new(skill.main(), &mention.span);
        if around.is_example() || is_placeholder_or_private(path) {
            return None;
        }
        let near = similar_paths
            .nearest(path)
            .map(|near| Evidence::NearName { path: near, is_only_candidate: similar_paths.has_one_candidate(path) });
        let found = match start {
            Start::Variable if self.is_siblings_variable(path, mention.text) => None,
            Start::Variable => near.or(Some(Evidence::OwnPath)),
            Start::OwnName if around.is_run() && self.above(mention.text).is_none() => near.or(Some(Evidence::OwnPath)),
            Start::OwnName => None,
            Start::Relative if self.has_another_owner(path, &around) => None,
            Start::Relative => match self.above(path) {
                Some(folder) => self.not_installed(folder, path, &around),
                None if near.is_some()
                    && (!skill::is_sample(path) || similar_paths.with_name(paths::file_name(path)).is_some()) =>
                {
                    near
                }
                None if self.looks_own(path, mention, &around) => near.or(Some(Evidence::OwnPath)),
                None => None,
            },
        };
        found.filter(|evidence| !matches!(evidence, Evidence::OwnPath) || !self.is_guide_to_skills())
    }

    /// Whether the path is in a folder of the skill from which the body names other files.
    fn is_named_folder(&self, path: &str) -> bool {
        /// The user's project is as likely to have these.
        const COMMON: [&str; 10] = ["src", "docs", "lib", "app", "test", "tests", "config", "data", "output", "public"];
        let folders = self.named_folders.get_or_init(|| {
            let named =
                self.skill.body_mentions().filter_map(|it| self.skill.files.get(it.text.trim_start_matches("./")));
            named.map(|file| paths::parent(&file.path)).collect()
        });
        let top = path.split('/').next().unwrap_or_default();
        path.contains('/') && !top.starts_with('.') && !COMMON.contains(&top) && folders.contains(paths::parent(path))
    }

    fn has_another_owner(&self, path: &str, around: &PathContext) -> bool {
        let skill = self.skill;
        let may_be_run = !skill::is_reference(path) && !path.starts_with("assets/");
        let siblings = || self.named_siblings.get_or_init(|| named_siblings(skill));
        around.names_another_owner(skill)
            || (may_be_run && around.is_among_project_commands())
            || siblings().iter().any(|sibling| skill.project_has(&skill.in_sibling(sibling, path)))
    }

    /// `${SOIL_SKILL_DIR}` is no host's variable, so it is the folder of the sibling that has the file.
    fn is_siblings_variable(&self, path: &str, written: &str) -> bool {
        let owner = written.trim_start_matches(['$', '{']).split_once("_SKILL_").map(|(owner, _)| owner);
        let has_the_file = |sibling: &OsString| self.skill.project_has(&self.skill.in_sibling(sibling, path));
        owner.is_some_and(|owner| !Target::ALL.iter().any(|host| host.id().starts_with(&owner.to_lowercase())))
            && self.skill.siblings(MAX_SIBLINGS).any(has_the_file)
    }

    /// The folder above the skill, such as the root of its plugin or project, from which `path` exists.
    fn above(&self, path: &str) -> Option<&'a Path> {
        const MAX_LEVELS: usize = 6;
        let (skill, repository) = (self.skill, self.skill.repository());
        let above = skill.folder()?.ancestors().skip(1).take(MAX_LEVELS);
        let mut in_repository = above.take_while(|above| repository.is_none_or(|top| above.starts_with(top)));
        in_repository.find(|above| skill.project_has(&above.join(path)))
    }

    /// A path from `folder` works only where that folder is the working directory, as it is for a project's own skill.
    fn not_installed(&self, folder: &Path, path: &str, around: &PathContext) -> Option<Evidence<'a>> {
        let (skill, location) = (self.skill, &self.skill.root.location);
        if skill.root.host_folder().is_some() || location.is_reference_file() || skill.enclosing_skill().is_some() {
            return None;
        }
        if location.plugin.as_deref() == Some(folder) {
            return (skill::is_reference(path) || around.is_run()).then_some(Evidence::AtPluginRoot);
        }
        // A script that has the skill's name was written for the skill, not for the repository.
        let stem = paths::file_name(path).split('.').next().unwrap_or_default().replace('_', "-");
        let is_namesake = stem.contains('-') && skill.folder_name.contains(&stem);
        (skill::is_reference(path) || is_namesake).then(|| Evidence::Above(folder.join(path)))
    }

    /// For a path with nothing near it, and no variable before it.
    fn looks_own(&self, path: &str, mention: &Mention, around: &PathContext) -> bool {
        let has_folder = !self.skill.files.under(paths::parent(path)).is_empty();
        let is_direct = path.matches('/').count() == 1;
        let is_web_file = || paths::has_extension(path, &["js", "css", "png", "jpg", "svg", "ico", "json"]);
        let by_folder = match path.split('/').next() {
            // Scripts make their own lock files, caches and output.
            Some("scripts") if !skill::File::has_script_name(path) && !around.is_run() => false,
            _ if has_folder => true,
            Some("references" | "reference") => paths::has_extension(path, &["md", "org", "rst", "txt"]),
            // In a command, it is as often the user's input.
            Some("assets") => {
                is_direct && !is_web_file() && self.skill.main().markdown().fence_at(mention.span.start).is_none()
            }
            _ => is_direct && !mention.text.starts_with("./") && around.is_run() && !self.works_in_a_clone(),
        };
        by_folder && !(has_folder && self.is_in_planned_list(around))
    }

    /// Whether a sentence introduces a list that names no file which exists. Such a list is a plan more often than not.
    fn is_in_planned_list(&self, around: &PathContext) -> bool {
        around.list().is_some_and(|(list, introduction)| {
            let exists = |it: Mention| self.skill.files.get(it.text.trim_start_matches("./")).is_some();
            introduction.trim_end_matches('*').ends_with([':', '：']) && !mentions::scan(list, 0).any(exists)
        })
    }

    fn works_in_a_clone(&self) -> bool {
        *self.works_in_a_clone.get_or_init(|| Cue::Clone.is_in(self.skill.body()))
    }

    /// A guide to writing skills or plugins names many files that only its reader will have.
    pub fn is_guide_to_skills(&self) -> bool {
        const MIN_MENTIONS: usize = 4;
        let body = self.skill.body();
        let mut mentions = body.match_indices(SKILL_FILE).filter(|(at, _)| !body[..*at].ends_with('/'));
        *self.is_guide_to_skills.get_or_init(|| mentions.nth(MIN_MENTIONS - 1).is_some())
    }

    pub fn sibling_with(&self, path: &str) -> Option<String> {
        const MAX_SIBLINGS_FOR_HELP: usize = 20;
        let mut siblings = self.skill.siblings(MAX_SIBLINGS_FOR_HELP);
        let sibling = siblings.find(|sibling| self.skill.project_has(&self.skill.in_sibling(sibling, path)))?;
        Some(sibling.to_string_lossy().into_owned())
    }
}

/// The neighbouring skills that this one names, and whose files it may mean.
fn named_siblings(skill: &Skill) -> Vec<&OsString> {
    let is_named = |name: &&OsString| memchr::memmem::find(skill.body().as_bytes(), name.as_encoded_bytes()).is_some();
    skill.siblings(MAX_SIBLINGS).filter(is_named).collect()
}
