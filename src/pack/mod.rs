//! Skills to archives. A bundle is built in memory, checked, and zipped from the very bytes that were checked.

mod adapt;
mod bundle;
mod frontmatter;
mod output;
mod shared;
mod spans;
mod zip;

use std::path::Path;

use anyhow::{Context, Result};
use foldhash::HashMap;

use bundle::Bundle;
pub use bundle::Change;
pub use output::{Output, Written};
use shared::Shared;

use crate::discover::Root;
use crate::engine::diagnostic::Diagnostic;
use crate::rules::{self, Finding};
use crate::skill::Skill;
use crate::skill::files::LeftOut;
use crate::target::{Severity, Target};
use crate::text::words::{self, quote};
use crate::{parallel, paths};

pub struct Options<'a> {
    /// The host that bundles are checked for.
    pub target: Target,
    pub adapt: bool,
    /// Where the archives go, so that none takes in another.
    pub output: Option<&'a Output>,
}

/// What is known of one skill's bundle once its bytes are gone.
#[derive(Default)]
pub struct Contents {
    /// The skill's path as shown.
    pub path: String,
    pub name: String,
    pub files: Vec<Member>,
    pub left_out: Vec<LeftOut>,
    /// Where the bundle differs from the skill on disk.
    pub changes: Vec<Change>,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Member {
    /// From the skill's folder in the archive.
    pub path: String,
    pub size: u64,
    pub is_executable: bool,
}

impl Contents {
    /// For a skill that could not be bundled.
    pub fn unknown(root: &Root) -> Self {
        Self { path: paths::display(root.path()), name: paths::name_of(root.path()).to_owned(), ..Self::default() }
    }

    pub fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count()
    }
}

/// A bundle that has been checked.
pub struct Checked {
    contents: Contents,
    /// An error if the bundle could not be put together.
    skill: Result<Skill>,
}

impl Checked {
    /// There is no archive for a bundle with errors, nor where none `is_wanted`.
    pub fn into_archive(self, is_wanted: bool) -> (Contents, Result<Option<Vec<u8>>>) {
        let archive = self.skill.and_then(|skill| {
            let is_made = is_wanted && self.contents.errors() == 0;
            is_made.then(|| zip::write(&self.contents.name, &skill.files.kept)).transpose()
        });
        (self.contents, archive)
    }
}

/// Bundles the skills of one run.
pub struct Packer<'a> {
    options: Options<'a>,
    /// Each config's shared files, by the config's folder.
    shared: HashMap<&'a Path, Vec<Shared<'a>>>,
    /// The skills that would go by each name.
    by_name: HashMap<String, Vec<&'a Root>>,
}

impl<'a> Packer<'a> {
    pub fn new(roots: &'a [Root], options: Options<'a>) -> Result<Self> {
        let (mut shared, mut by_name) = (HashMap::default(), HashMap::<_, Vec<_>>::default());
        let names = parallel::map(roots, |root| adapt::name(&Skill::load(root), options.adapt));
        for (root, name) in roots.iter().zip(names) {
            // A skill that meets a bug here meets it again in `check`, which reports it.
            by_name.entry(name.unwrap_or_default()).or_default().push(root);
            let folder = root.config.folder.as_path();
            if !shared.contains_key(folder) {
                shared.insert(folder, Shared::for_root(root).context("cannot use `pack.include`")?);
            }
        }
        Ok(Self { options, shared, by_name })
    }

    pub fn check(&self, root: &Root) -> Checked {
        let skill = Skill::load(root);
        let name = adapt::name(&skill, self.options.adapt);
        let shared = self.shared.get(root.config.folder.as_path()).map_or(&[][..], Vec::as_slice);
        let mut bundle = Bundle::new(skill);
        if let Err(error) = shared::map_in(&mut bundle, shared) {
            return Checked { contents: Contents { name, ..Contents::unknown(root) }, skill: Err(error) };
        }
        if let Some(output) = self.options.output {
            output.keep_out_of(&mut bundle, |name| self.by_name.contains_key(name));
        }
        if self.options.adapt {
            adapt::apply(&mut bundle);
        }
        let faults = [
            self.name_clash(root, &name).map(|finding| (&rules::DUPLICATE_NAME, finding)),
            shared::foreign_skill_file(root, shared).map(|finding| (&rules::SYMLINK_OUTSIDE_SKILL, finding)),
        ];
        bundle.check(name, self.options.target, faults.into_iter().flatten())
    }

    /// Neither of two skills with one name ships, as which should would be a guess.
    fn name_clash(&self, root: &Root, name: &str) -> Option<Finding> {
        let namesakes = self.by_name.get(name).filter(|namesakes| namesakes.len() > 1)?;
        let other = namesakes.iter().find(|other| other.file != root.file)?;
        let (other, count) = (quote(&paths::display(other.path())), words::number(namesakes.len()));
        let cause = format!("{count} skills would ship as {}, this one and {other} among them", quote(name));
        Some(Finding::error(cause).help("rename one, or give the paths of only the skills that are to ship"))
    }
}

/// The skill as `--adapt` would bundle it.
#[cfg(fuzzing)]
pub fn adapted(skill: Skill) -> Skill {
    let mut bundle = Bundle::new(skill);
    adapt::apply(&mut bundle);
    bundle.skill
}
