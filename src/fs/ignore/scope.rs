//! The ignore files that apply in one folder.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use gix_ignore::glob::pattern::Case;

use crate::fs::Disk;
use crate::fs::git::{Repository, UnreadableRules};
use crate::fs::patterns::PatternList;
use crate::fs::source::FileSource;
use crate::text::source::{Encoding, Source};
use crate::{limits, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IgnoreFile {
    Git,
    /// `.git/info/exclude`, or the file that `core.excludesFile` names.
    GitExclude,
    /// Keeps files out of a bundle. It hides no skill.
    Skill,
}

impl IgnoreFile {
    pub const GITIGNORE: &str = ".gitignore";
    pub const SKILLIGNORE: &str = ".skillignore";
}

/// Cheap to clone. All its paths have their symlinks resolved, unless the caller says otherwise.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub folder: PathBuf,
    pub repository: Option<Arc<Repository>>,
    /// Set if git ignores this folder or one above it. Only tracked files count below such a folder.
    pub ignored_by: Option<IgnoreFile>,
    /// The files of this folder and those above it that could not be read.
    pub unreadable: Vec<UnreadableRules>,
    git_files: Chain,
    skill_files: Chain,
}

/// From the innermost file outward, which is the order of precedence.
type Chain = Option<Arc<Layer>>;

#[derive(Debug)]
struct Layer {
    kind: IgnoreFile,
    /// The folder that the patterns start from.
    folder: PathBuf,
    patterns: PatternList,
    outer: Chain,
}

impl Scope {
    /// The scope of `folder`, which is directly inside this one's.
    pub fn enter(&self, source: &dyn FileSource, folder: &Path, ignored_by: Option<IgnoreFile>) -> Self {
        // A `.git` that git would not accept must not switch off the rules around it.
        let repository = source.repository_at(folder).filter(|inner| inner.is_valid || self.repository.is_none());
        self.enter_with(source, folder, ignored_by, repository)
    }

    /// As [`Self::enter`], for a folder of a skill. A clone in it that is no submodule keeps the rules around it too,
    /// because its files ship with the skill.
    pub fn enter_in_skill(&self, source: &dyn FileSource, folder: &Path, ignored_by: Option<IgnoreFile>) -> Self {
        let is_own = |outer: &Arc<Repository>| source.exists(&folder.join(".git")) && outer.tracked(folder).is_none();
        if self.repository.as_ref().is_some_and(is_own) {
            return self.enter_with(source, folder, ignored_by, None);
        }
        self.enter(source, folder, ignored_by)
    }

    fn enter_with(
        &self,
        source: &dyn FileSource,
        folder: &Path,
        ignored_by: Option<IgnoreFile>,
        repository: Option<Arc<Repository>>,
    ) -> Self {
        let is_project_top =
            || repository.as_ref().is_some_and(|it| it.is_valid) || source.is_file(&folder.join(paths::CONFIG_FILE));
        // The ignore files above a project are not that project's.
        let mut scope = if self.repository.is_none() && is_project_top() {
            Self { folder: folder.to_owned(), ..Self::default() }
        } else {
            Self { folder: folder.to_owned(), ignored_by, ..self.clone() }
        };
        if let Some(repository) = repository {
            if repository.is_valid {
                scope.git_files = None;
                scope.ignored_by = None;
                scope.unreadable.retain(|rules| rules.file.ends_with(IgnoreFile::SKILLIGNORE));
            }
            scope.unreadable.extend(repository.config_error.clone());
            for file in &repository.exclude_files {
                scope.add_file(&Disk, IgnoreFile::GitExclude, file);
            }
            scope.repository = Some(repository);
        }
        scope.add_file(source, IgnoreFile::Git, &folder.join(IgnoreFile::GITIGNORE));
        scope.add_file(source, IgnoreFile::Skill, &folder.join(IgnoreFile::SKILLIGNORE));
        scope
    }

    fn add_file(&mut self, source: &dyn FileSource, kind: IgnoreFile, file: &Path) {
        // Git does not follow a `.gitignore` that is a symlink.
        if !source.is_file(file) || (kind == IgnoreFile::Git && source.is_symlink(file)) {
            return;
        }
        match read_patterns(source, kind, file) {
            Ok(patterns) => {
                let chain = if kind == IgnoreFile::Skill { &mut self.skill_files } else { &mut self.git_files };
                *chain = Some(Arc::new(Layer { kind, folder: self.folder.clone(), patterns, outer: chain.take() }));
            }
            Err(error) => self.unreadable.push(UnreadableRules::new(file, error)),
        }
    }

    /// The kind of file that makes git ignore `path`, an entry of this folder, if it is not tracked.
    ///
    /// A pattern from above the folder `exempt` that excludes everything in it does not count.
    pub fn git_ignores(&self, path: &Path, is_folder: bool, exempt: Option<&Path>) -> Option<IgnoreFile> {
        if self.ignored_by.is_some() {
            return self.ignored_by;
        }
        let case = self.repository.as_ref().map_or(Case::Sensitive, |repository| repository.names.case);
        match first_match(&self.git_files, path, is_folder, case, exempt) {
            Some((kind, true)) => Some(kind),
            _ => None,
        }
    }

    /// Whether a `.skillignore` excludes `path`, or brings it back with `!`; `None` if no pattern matches.
    pub fn skillignore_excludes(&self, path: &Path, is_folder: bool) -> Option<bool> {
        first_match(&self.skill_files, path, is_folder, Case::Sensitive, None).map(|(_, excludes)| excludes)
    }
}

fn first_match(
    chain: &Chain,
    path: &Path,
    is_folder: bool,
    case: Case,
    exempt: Option<&Path>,
) -> Option<(IgnoreFile, bool)> {
    std::iter::successors(chain.as_deref(), |layer| layer.outer.as_deref()).find_map(|layer| {
        let inside = paths::below(path, &layer.folder).or_else(|| path.strip_prefix(&layer.folder).ok())?;
        let exempt = exempt.and_then(|exempt| exempt.strip_prefix(&layer.folder).ok());
        let exempt = exempt.filter(|below| !below.as_os_str().is_empty());
        Some((layer.kind, layer.patterns.excludes(inside, is_folder, case, exempt)?))
    })
}

fn read_patterns(source: &dyn FileSource, kind: IgnoreFile, file: &Path) -> io::Result<PatternList> {
    let content = Source::decode(source.read(file, limits::PATTERN_FILE_BYTES)?);
    // A few bad bytes must not discard the other lines, and the text of a binary file is empty.
    let text = match content.encoding {
        Encoding::Binary => String::from_utf8_lossy(content.bytes()),
        _ => content.text.as_str().into(),
    };
    match kind {
        IgnoreFile::Skill => PatternList::from_skillignore(&text),
        IgnoreFile::Git | IgnoreFile::GitExclude => PatternList::from_git_file(&text),
    }
}

/// The scopes of the folders above skills, so that the skills share one copy of each ignore file.
#[derive(Debug, Default)]
pub struct IgnoreCache(Mutex<HashMap<PathBuf, Scope>>);

impl IgnoreCache {
    /// The scope of the folder that holds `path`.
    pub(super) fn above(&self, source: &dyn FileSource, path: &Path) -> Scope {
        let mut scopes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let above = || path.ancestors().skip(1);
        let missing: Vec<&Path> = above().take_while(|folder| !scopes.contains_key(*folder)).collect();
        let mut scope = above().nth(missing.len()).and_then(|known| scopes.get(known)).cloned().unwrap_or_default();
        for folder in missing.into_iter().rev() {
            scope = scope.enter(source, folder, scope.git_ignores(folder, true, None));
            scopes.insert(folder.to_owned(), scope.clone());
        }
        scope
    }
}
