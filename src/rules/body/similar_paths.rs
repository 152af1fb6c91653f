//! Finds the file that a mistyped path probably means.

use foldhash::HashMap;

use crate::package::skill::Skill;
use crate::package::skill::files::Files;
use crate::paths;
use crate::text::words;

pub struct SimilarPaths<'a> {
    by_lower_path: HashMap<String, &'a str>,
    by_name: HashMap<&'a str, Option<&'a str>>,
    files: &'a Files,
}

impl<'a> SimilarPaths<'a> {
    pub fn from_skill(skill: &'a Skill) -> Self {
        let mut by_lower_path = HashMap::default();
        let mut by_name = HashMap::default();
        for path in skill.files.kept.iter().map(|file| file.path.as_str()) {
            by_lower_path.extend(paths::folders_above(path).chain([path]).map(|path| (paths::folded(path), path)));
            by_name.entry(paths::file_name(path)).and_modify(|only| *only = None).or_insert(Some(path));
        }
        Self { by_lower_path, by_name, files: &skill.files }
    }

    pub fn in_other_case(&self, path: &str) -> Option<&'a str> {
        self.by_lower_path.get(&paths::folded(path)).copied()
    }

    /// The file with the same name in another folder, or with nearly the same name in the same folder.
    pub fn nearest(&self, path: &str) -> Option<&'a str> {
        let misspelled = || {
            let name = words::nearest(paths::file_name(path), self.beside(path).map(paths::file_name))?;
            self.files.get(&paths::join(paths::parent(path), name)).map(|file| file.path.as_str())
        };
        self.with_name(paths::file_name(path)).or_else(misspelled)
    }

    /// Whether exactly one file could be the [nearest](Self::nearest).
    pub fn has_one_candidate(&self, path: &str) -> bool {
        let name = paths::file_name(path);
        let misspelled = self.beside(path).filter(|other| words::nearest(name, [paths::file_name(other)]).is_some());
        // An inner skill's file may be a copy of the one that is missing.
        let is_own = |path: &str| self.files.get(path).is_some_and(|file| !file.in_inner_skill);
        let with_name = self.by_name.get(name).map_or(0, |only| if only.is_some_and(is_own) { 1 } else { 2 });
        misspelled.count() + with_name == 1
    }

    /// The files in the same folder whose names have the same digits.
    fn beside(&self, path: &str) -> impl Iterator<Item = &'a str> {
        const MAX_CANDIDATES: usize = 200;
        let folder = paths::parent(path);
        let files = self.files.kept[self.files.under(folder)].iter().take(MAX_CANDIDATES).map(|file| &*file.path);
        files.filter(move |other| paths::parent(other) == folder && words::have_same_digits(other, path))
    }

    /// The only file with this name. Names that any folder may hold do not count.
    pub fn with_name(&self, name: &str) -> Option<&'a str> {
        if matches!(name, "SKILL.md" | "README.md" | "index.md") {
            return None;
        }
        *self.by_name.get(name)?
    }
}
