//! Bundles and checks the skills of one run.

use std::path::Path;

use anyhow::{Context, Result};
use foldhash::HashMap;

use super::bundle::Bundle;
use super::contents::Contents;
use super::output::Output;
use super::shared::{self, Shared};
use super::{adapt, zip};
use crate::discover::Root;
use crate::engine::Checker;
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
}

impl CheckedBundle {
    /// There is no archive if the bundle does not pass, or if `is_wanted` is false.
    pub fn into_archive(self, is_wanted: bool) -> (Contents, Result<Option<Vec<u8>>>) {
        let archive = match self.skill {
            Ok(skill) if is_wanted && self.contents.passes() => {
                zip::write(&self.contents.name, &skill.files.kept).map(Some)
            }
            Ok(_) => Ok(None),
            Err(error) => Err(error),
        };
        (self.contents, archive)
    }
}

pub struct Packer<'a> {
    checker: &'a Checker,
    options: Options<'a>,
    /// Each config's shared files, by the config's folder.
    shared: HashMap<&'a Path, Vec<Shared<'a>>>,
    /// The skills that would ship under each name.
    by_name: HashMap<String, Vec<&'a Root>>,
}

impl<'a> Packer<'a> {
    pub fn new(checker: &'a Checker, roots: &'a [Root], options: Options<'a>) -> Result<Self> {
        let mut shared = HashMap::default();
        let mut by_name = HashMap::<_, Vec<_>>::default();
        let names = parallel::map(roots, |root| adapt::name(&checker.load(root), options.adapt));
        for (root, name) in roots.iter().zip(names) {
            // A skill that hits a bug here hits it again in `check`, which reports it.
            by_name.entry(name.unwrap_or_default()).or_default().push(root);
            let folder = root.config.folder.as_path();
            if !shared.contains_key(folder) {
                let entries = Shared::from_config(checker.tree(), &root.config).context("cannot use `pack.include`")?;
                shared.insert(folder, entries);
            }
        }
        Ok(Self { checker, options, shared, by_name })
    }

    pub fn check(&self, root: &Root) -> CheckedBundle {
        let skill = self.checker.load(root);
        let name = adapt::name(&skill, self.options.adapt);
        let shared = self.shared.get(root.config.folder.as_path()).map_or(&[][..], Vec::as_slice);
        let errors = [
            self.name_clash(root, &name).map(|finding| (&rules::DUPLICATE_NAME, finding)),
            shared::skill_file_outside(&skill, shared).map(|finding| (&rules::SYMLINK_OUTSIDE_SKILL, finding)),
        ];
        let mut bundle = Bundle::new(skill);
        if let Err(error) = shared::add_to(&mut bundle, shared) {
            return CheckedBundle { contents: Contents { name, ..Contents::unknown(root) }, skill: Err(error) };
        }
        if let Some(output) = self.options.output {
            output.leave_out_of(&mut bundle, |name| self.by_name.contains_key(name));
        }
        if self.options.adapt {
            adapt::apply(&mut bundle);
        }
        let (contents, skill) = bundle.check(name, self.options.target, errors.into_iter().flatten());
        CheckedBundle { contents: Contents { is_strict: self.options.strict, ..contents }, skill: Ok(skill) }
    }

    /// If two skills have one name, neither ships. Picking one would be a guess.
    fn name_clash(&self, root: &Root, name: &str) -> Option<Finding> {
        let same_name = self.by_name.get(name)?;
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
