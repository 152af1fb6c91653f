//! Bundles and checks the skills of one run.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;

use super::bundle::{Bundle, Destination};
use super::channel::Channel;
use super::contents::Contents;
use super::output::Output;
use super::plugin::{self, Plugin};
use super::shared::{self, Shared};
use super::{adapt, gate, index, zip};
use crate::discover::{Kind, Root};
use crate::engine::{Checker, Shipped};
use crate::hosts::Target;
use crate::rules::{self, Finding};
use crate::skill::Skill;
use crate::text::words::{self, quote};
use crate::{parallel, paths};

pub struct Options<'a> {
    /// The host that bundles are checked for.
    pub target: Target,
    pub adapt: bool,
    /// A warning stops a bundle too.
    pub strict: bool,
    /// Where the archives go, so that no archive ends up inside another.
    pub output: Option<&'a Output>,
}

pub struct CheckedBundle {
    contents: Contents,
    /// An error if the bundle could not be built.
    skill: Result<Skill>,
    /// The skill's folder in its archive; `None` for the skill's name.
    folder: Option<String>,
}

impl CheckedBundle {
    /// There is no archive if the bundle does not pass, or if `is_wanted` is false.
    pub fn into_archive(self, is_wanted: bool) -> (Contents, Result<Option<Vec<u8>>>) {
        let archive = match self.skill {
            Ok(skill) if is_wanted && self.contents.passes() => {
                let folder = self.folder.as_deref().map_or_else(|| plain_name(&self.contents.name), Ok);
                folder.and_then(|folder| zip::write(folder, &skill.files.kept)).map(Some)
            }
            Ok(_) => Ok(None),
            Err(error) => Err(error),
        };
        (self.contents, archive)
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
    pub(super) options: Options<'a>,
    /// Each config's shared files, by the config's folder.
    shared: HashMap<&'a Path, Vec<Shared<'a>>>,
    /// The skills that would ship under each name.
    by_name: HashMap<String, Vec<&'a Root>>,
    /// The name of each skill, by its file.
    pub(super) names: HashMap<&'a Path, String>,
}

impl<'a> Packer<'a> {
    pub fn new(checker: &'a Checker, roots: &'a [Root], options: Options<'a>) -> Result<Self> {
        let mut shared = HashMap::default();
        let mut by_name = HashMap::<_, Vec<_>>::default();
        let mut names = HashMap::default();
        let loaded = parallel::map(roots, |root| adapt::name(&checker.load(root), options.adapt));
        for (root, name) in roots.iter().zip(loaded) {
            // A skill that hits a bug here hits it again in `check`, which reports it.
            let name = name.unwrap_or_default();
            by_name.entry(name.clone()).or_default().push(root);
            names.insert(root.file.as_path(), name);
            let folder = root.config.folder.as_path();
            if !shared.contains_key(folder) {
                let entries = Shared::from_config(checker.tree(), &root.config).context("cannot use `pack.include`")?;
                shared.insert(folder, entries);
            }
        }
        Ok(Self { checker, options, shared, by_name, names })
    }

    pub fn check(&self, root: &Root) -> CheckedBundle {
        self.check_in(root, None)
    }

    pub(super) fn check_in(&self, root: &Root, plugin: Option<&Plugin>) -> CheckedBundle {
        let skill = self.checker.load(root);
        let name = adapt::name(&skill, self.options.adapt);
        let shared = self.shared.get(root.config.folder.as_path()).map_or(&[][..], Vec::as_slice);
        let mut errors = Vec::new();
        errors.extend(self.name_clash(root, &name, plugin).map(|finding| (&rules::DUPLICATE_NAME, finding)));
        errors.extend(shared::skill_file_outside(&skill, shared).map(|it| (&rules::SYMLINK_OUTSIDE_SKILL, it)));
        if root.kind == Kind::Folder {
            errors.extend(gate::not_checked_out(self.checker.tree(), root.path(), &skill.files));
        }
        let mut bundle = Bundle::new(skill);
        if let Err(error) = shared::add_to(&mut bundle, shared) {
            let contents = Contents { name, ..Contents::unknown(root) };
            return CheckedBundle { contents, skill: Err(error), folder: None };
        }
        if let Some(output) = self.options.output {
            let is_packed = |name: &str| self.by_name.contains_key(name) || plugin.is_some_and(|it| it.name == name);
            output.leave_out_of(&mut bundle, is_packed);
        }
        if self.options.adapt {
            adapt::apply(&mut bundle);
        }
        let mut folder = plugin.and_then(|plugin| plugin.skills.get(&root.file)).cloned();
        if self.options.output.is_some_and(|output| output.channel == Channel::Index) {
            errors.extend(index::check(&bundle.skill));
            folder = Some(String::new());
        } else if folder.as_deref() == Some("") {
            plugin::leave_out_marketplace(&mut bundle);
        }
        let has_link_target = |file: &str, link: &str| plugin.is_some_and(|it| it.has_link_target(root, file, link));
        let shipped = plugin.map_or(Shipped::Alone, |plugin| Shipped::InPlugin(&plugin.name));
        let destination = Destination { target: self.options.target, shipped, has_link_target: &has_link_target };
        let (contents, skill) = bundle.check(name, destination, errors);
        CheckedBundle { contents: Contents { is_strict: self.options.strict, ..contents }, skill: Ok(skill), folder }
    }

    /// If two skills have one name, neither ships. Picking one would be a guess.
    fn name_clash(&self, root: &Root, name: &str, plugin: Option<&Plugin>) -> Option<Finding> {
        let ships_with_it = |other: &&&Root| plugin.is_none_or(|plugin| plugin.skills.contains_key(&other.file));
        let same_name: Vec<_> = self.by_name.get(name)?.iter().filter(ships_with_it).collect();
        let other = paths::display(same_name.iter().find(|other| other.file != root.file)?.path());
        let count = words::number(same_name.len());
        let cause =
            format!("{count} skills would be packed as {}, including this one and {}", quote(name), quote(&other));
        let finding = Finding::error(cause).subject([name, &other]);
        Some(finding.help("rename one, or give only the paths of the skills that you want to pack"))
    }
}

/// The skill as `--adapt` would bundle it.
#[cfg(fuzzing)]
pub fn adapted(skill: Skill) -> Skill {
    let mut bundle = Bundle::new(skill);
    adapt::apply(&mut bundle);
    bundle.skill
}
