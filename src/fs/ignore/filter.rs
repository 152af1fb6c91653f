//! Decides, for each entry of a walk, whether it is ignored.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::scope::{IgnoreCache, IgnoreFile, Scope};
use crate::fs::source::{FileKind, FileSource};
use crate::paths;

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Only git's rules apply.
    Search,
    /// `.skillignore` files apply on top of git's rules.
    Bundle { skill_file: Option<&'a str> },
}

/// The ignore rules below one folder, which the user asked for and which therefore counts even if git ignores it.
pub struct Filter<'a> {
    source: &'a dyn FileSource,
    is_bundle: bool,
    top: PathBuf,
    /// Git knows a file by its real path, not by a symlink that leads to it.
    top_scope: Rc<Scope>,
    /// The scopes from below the top down to the folder of the last entry.
    stack: Vec<Rc<Scope>>,
    /// Where the top is reached through a symlink, the ignore files above that link apply too.
    link_scope: Option<Scope>,
    link: PathBuf,
    /// The real top, if git ignores it. Patterns such as `*` or `.claude/**` are the ones that ignore the whole
    /// skill. They are skipped, and all others still apply.
    exempt: Option<PathBuf>,
    unreadable: BTreeMap<PathBuf, Arc<io::Error>>,
}

impl<'a> Filter<'a> {
    pub(in crate::fs) fn new(
        source: &'a dyn FileSource,
        cache: &IgnoreCache,
        top: &Path,
        link: &Path,
        purpose: Purpose,
    ) -> Self {
        let real_top = source.canonicalize(top).unwrap_or_else(|_| top.to_owned());
        let above = cache.above(source, &real_top);
        let top_scope = above.enter(source, &real_top, above.git_ignores(&real_top, true, None));
        let mut filter = Self {
            source,
            is_bundle: matches!(purpose, Purpose::Bundle { .. }),
            top: top.to_owned(),
            top_scope: Rc::new(top_scope.clone()),
            stack: Vec::new(),
            link: link.to_owned(),
            link_scope: (real_top != link).then(|| {
                let mut scope = cache.above(source, link);
                scope.ignored_by = None;
                scope
            }),
            exempt: None,
            unreadable: BTreeMap::new(),
        };
        filter.record_unreadable(&top_scope);
        let is_ignored = match purpose {
            Purpose::Bundle { skill_file: Some(name) } => {
                filter.git_ignores_untracked(&top_scope, &real_top.join(name), false).is_some()
            }
            _ => top_scope.ignored_by.is_some(),
        };
        if is_ignored {
            Rc::make_mut(&mut filter.top_scope).ignored_by = None;
            filter.exempt = Some(real_top);
        }
        filter
    }

    /// The top folder, with its symlinks resolved.
    pub fn real_top(&self) -> &Path {
        &self.top_scope.folder
    }

    /// Whether git tracks `path`, or a file below it. `None` outside a repository.
    pub fn is_tracked(&mut self, path: &Path) -> Option<bool> {
        let (scope, real) = self.locate(path)?;
        scope.repository.as_ref().filter(|repository| repository.is_valid)?;
        Some(self.tracks(&scope, &real))
    }

    /// Whether a `.skillignore` brings `path` back with `!`.
    pub fn is_included(&mut self, path: &Path, is_folder: bool) -> bool {
        self.locate(path)
            .is_some_and(|(scope, real)| self.skillignore_excludes(&scope, &real, is_folder) == Some(false))
    }

    /// The scope that `path` is in, and its real path.
    fn locate(&mut self, path: &Path) -> Option<(Rc<Scope>, PathBuf)> {
        let real = self.real_top().join(paths::below(path, &self.top).or_else(|| path.strip_prefix(&self.top).ok())?);
        Some((self.scope_of(real.parent()?), real))
    }

    /// The kind of file that excludes `path`, which is below the top. It is quickest in the order of a walk.
    ///
    /// A folder is excluded only if nothing in it can count.
    pub fn excludes(&mut self, path: &Path, kind: FileKind) -> Option<IgnoreFile> {
        let (scope, real) = self.locate(path)?;
        // To git, a symlink is a file. In a bundle, it becomes what it leads to.
        let is_folder = kind == FileKind::Folder;
        let becomes_folder = is_folder || (kind == FileKind::Symlink && self.source.is_dir(path));
        match self.skillignore_excludes(&scope, &real, becomes_folder) {
            Some(true) => Some(IgnoreFile::Skill),
            Some(false) => None,
            None => self.git_ignores_untracked(&scope, &real, is_folder).or_else(|| {
                // A folder that is in no repository has only the rules of the project that links to it.
                let link_scope = self.link_scope.as_ref().filter(|_| scope.repository.is_none())?;
                link_scope.git_ignores(&self.link.join(path.strip_prefix(&self.top).ok()?), is_folder, Some(&self.link))
            }),
        }
    }

    /// The files that could not be read. What they exclude is not known, so nothing below them may ship.
    pub fn unreadable(&self) -> impl Iterator<Item = (&Path, &io::Error)> {
        self.unreadable.iter().map(|(file, error)| (file.as_path(), &**error))
    }

    fn git_ignores_untracked(&mut self, scope: &Scope, real: &Path, is_folder: bool) -> Option<IgnoreFile> {
        let ignored_by = scope.git_ignores(real, is_folder, self.exempt.as_deref())?;
        if self.tracks(scope, real) { None } else { Some(ignored_by) }
    }

    fn tracks(&mut self, scope: &Scope, real: &Path) -> bool {
        match scope.repository.as_ref().map(|repository| repository.index()) {
            _ if self.source.was_tracked(real) => true,
            None => false,
            Some(Ok(index)) => index.tracks(real),
            Some(Err(damaged)) => {
                self.unreadable.insert(damaged.file.clone(), damaged.error.clone());
                true
            }
        }
    }

    fn skillignore_excludes(&self, scope: &Scope, real: &Path, is_folder: bool) -> Option<bool> {
        if !self.is_bundle {
            return None;
        }
        scope.skillignore_excludes(real, is_folder).or_else(|| {
            let link_scope = self.link_scope.as_ref()?;
            link_scope.skillignore_excludes(&self.link.join(real.strip_prefix(self.real_top()).ok()?), is_folder)
        })
    }

    fn scope_of(&mut self, folder: &Path) -> Rc<Scope> {
        let last = self.stack.last().unwrap_or(&self.top_scope);
        if last.folder.as_os_str() == folder.as_os_str() {
            return last.clone();
        }
        while self.stack.pop_if(|scope| !folder.starts_with(&scope.folder)).is_some() {}
        let mut scope = self.stack.last().unwrap_or(&self.top_scope).clone();
        let missing: Vec<&Path> = folder.ancestors().take_while(|above| *above != scope.folder).collect();
        for inner in missing.into_iter().rev() {
            let ignored_by = match self.skillignore_excludes(&scope, inner, true) {
                Some(false) => None,
                _ => scope.git_ignores(inner, true, self.exempt.as_deref()),
            };
            let enter = if self.is_bundle { Scope::enter_in_skill } else { Scope::enter };
            scope = Rc::new(enter(&scope, self.source, inner, ignored_by));
            self.record_unreadable(&scope);
            self.stack.push(scope.clone());
        }
        scope
    }

    fn record_unreadable(&mut self, scope: &Scope) {
        self.unreadable.extend(scope.unreadable.iter().map(|rules| (rules.file.clone(), rules.error.clone())));
    }
}
