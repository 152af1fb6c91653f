//! The arguments that say which skills a command is for.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::print;
use crate::config::{ExcludeFlag, Flags, Lookup};
use crate::engine::{Checker, Options};
use crate::fs::{Disk, FileTree};
use crate::output::summary;
use crate::package::discover::{self, Found, Root, SkipReason};
use crate::paths;
use crate::text::safe::safe;
use crate::text::words;
use crate::tokens::Tokenizer;

#[derive(Clone, clap::Args)]
pub struct Input {
    /// Repositories, skill folders, files inside skills, .zip and .skill archives, or names of skills [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Do not check the skills and files that match this pattern, written as in .gitignore; can be repeated
    #[arg(long, value_name = "PATTERN", help_heading = "Configuration")]
    exclude: Vec<String>,
    #[command(flatten)]
    config_args: ConfigArgs,
}

impl Input {
    pub fn paths(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() { vec![".".into()] } else { self.paths.iter().flat_map(|path| expand(path)).collect() }
    }

    /// The paths as given, with no default.
    pub fn named(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Replaces each named folder that has archives, and no skill's source, with those archives.
    pub fn with_archives_for_folders(&self) -> Self {
        let expand = |path: &PathBuf| match discover::archives_in(&Disk, &paths::absolute(path)) {
            archives if archives.is_empty() => vec![path.clone()],
            archives => archives,
        };
        Self { paths: self.paths.iter().flat_map(expand).collect(), ..self.clone() }
    }

    pub fn tree(&self) -> FileTree {
        FileTree::checkout(&self.paths())
    }

    pub fn config_file(&self) -> Option<&PathBuf> {
        self.config_args.config.as_ref()
    }

    pub fn lookup(&self) -> Lookup {
        self.config_args.lookup()
    }

    pub fn exclude(&self) -> Result<ExcludeFlag> {
        ExcludeFlag::new(&self.exclude, &self.paths)
    }

    /// The skills at the paths, and the checker that found them.
    pub fn find(&self, flags: Flags) -> Result<(Checker, Found)> {
        let flags = Flags { exclude: self.exclude()?, ..flags };
        let mut checker = Checker::new(self.tree(), Options { lookup: self.lookup(), flags, ..Options::default() })?;
        let found = self.find_with(&mut checker)?;
        if let Some(note) = summary::unshipped(&found.unshipped) {
            print::note(&note);
        }
        Ok((checker, found))
    }

    /// Also tells the user which paths were skipped.
    pub fn find_with(&self, checker: &mut Checker) -> Result<Found> {
        let named: Vec<PathBuf> = self.paths().into_iter().flat_map(|path| paths_for(checker, path)).collect();
        let mut found = checker.discover(&named)?;
        self.remove_excluded(&mut found)?;
        let mut skipped: BTreeMap<SkipReason, Vec<String>> = BTreeMap::new();
        for (path, reason) in &found.skipped {
            skipped.entry(*reason).or_default().push(paths::display(path));
        }
        for (reason, paths) in skipped {
            print::note(&safe!("Skipped {}: {}.", words::list(paths), reason.describe()));
        }
        Ok(found)
    }

    /// Naming a folder turns the config's `exclude` off. The flag still holds, as in `lint skills/* --exclude old`.
    fn remove_excluded(&self, found: &mut Found) -> Result<()> {
        let (exclude, had_skills) = (self.exclude()?, !found.roots.is_empty());
        found.roots.retain(|root| !exclude.matches(&root.file, false));
        found.manifests.retain(|(it, _)| !exclude.matches(&it.file, false));
        found.unreadable.retain(|folder| !exclude.matches(&folder.path, true));
        if had_skills && found.roots.is_empty() {
            bail!("no skill is left: `--exclude` matches all of them");
        }
        Ok(())
    }
}

/// Windows' shells leave wildcards to the program.
#[cfg(windows)]
fn expand(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|it| it.trim_start_matches(r"\\?\").contains(['*', '?']));
    let matches: Vec<PathBuf> = pattern.and_then(|it| glob::glob(it).ok()).into_iter().flatten().flatten().collect();
    if matches.is_empty() { vec![path.to_owned()] } else { matches }
}

#[cfg(not(windows))]
fn expand(path: &Path) -> Vec<PathBuf> {
    vec![path.to_owned()]
}

/// A word that is no path may be the name of skills below the working directory.
fn paths_for(checker: &mut Checker, typed: PathBuf) -> Vec<PathBuf> {
    let is_word = typed.components().count() == 1 && typed.extension().is_none();
    if !is_word || checker.tree().has_entry(&paths::absolute(&typed)) {
        return vec![typed];
    }
    let roots = checker.discover_existing(&[".".into()]).map(|found| found.roots).unwrap_or_default();
    let has_it = |root: &&Root| root.path().ends_with(&typed) || checker.load(root).name() == typed.as_os_str();
    let paths: Vec<PathBuf> = roots.iter().filter(has_it).map(|root| root.path().to_owned()).collect();
    if paths.is_empty() { vec![typed] } else { paths }
}

// A doc comment here would replace the commands' first line of help.
#[derive(Clone, clap::Args)]
pub struct ConfigArgs {
    /// Use this config file instead of the nearest skillcheck.toml
    #[arg(long, value_name = "FILE", help_heading = "Configuration")]
    pub config: Option<PathBuf>,
    /// Use no config file
    #[arg(long, conflicts_with = "config", help_heading = "Configuration")]
    isolated: bool,
}

impl ConfigArgs {
    pub fn lookup(&self) -> Lookup {
        match &self.config {
            Some(file) => Lookup::File(file.clone()),
            None if self.isolated => Lookup::Isolated,
            None => Lookup::Nearest,
        }
    }
}

#[derive(clap::Args)]
pub struct TokenArgs {
    /// The tokenizer to count with [default: that of the skill's host]
    #[arg(long, value_enum)]
    tokenizer: Option<Tokenizer>,
    /// The size of the context window, which sets the budget for the list of skills [default: each host's usual size]
    #[arg(long, value_name = "TOKENS")]
    context_window: Option<NonZeroUsize>,
}

impl TokenArgs {
    pub fn flags(&self) -> Flags {
        let context_window = self.context_window.map(NonZeroUsize::get);
        Flags { tokenizer: self.tokenizer, context_window, ..Flags::default() }
    }
}

/// Counts from different tokenizers cannot be added, so all skills use the first skill's tokenizer.
pub fn tokenizer(found: &Found) -> Tokenizer {
    let mut configured = found.roots.iter().map(Root::tokenizer);
    let first = configured.next().unwrap_or_default();
    if configured.any(|other| other != first) {
        print::note(&safe!(
            "The skills' hosts or configs have different tokenizers; everything is counted with {}.",
            first.name()
        ));
    }
    first
}
