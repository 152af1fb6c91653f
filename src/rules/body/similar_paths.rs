//! Finds the file that a mistyped path probably means.

use foldhash::HashMap;

use crate::paths;
use crate::skill::Skill;
use crate::skill::files::Files;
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
            by_lower_path.extend(paths::folders_above(path).chain([path]).map(|path| (path.to_lowercase(), path)));
            by_name.entry(paths::file_name(path)).and_modify(|only| *only = None).or_insert(Some(path));
        }
        Self { by_lower_path, by_name, files: &skill.files }
    }

    pub fn in_other_case(&self, path: &str) -> Option<&'a str> {
        self.by_lower_path.get(&path.to_lowercase()).copied()
    }

    /// The file with the same name in another folder, or with nearly the same name in the same folder.
    pub fn nearest(&self, path: &str) -> Option<&'a str> {
        const MAX_CANDIDATES: usize = 200;
        // `step-3.md` is no misspelling of `step-2.md`.
        let digits = |path: &str| path.chars().filter(char::is_ascii_digit).collect::<String>();
        let misspelled = || {
            let folder = paths::parent(path);
            let files = self.files.kept[self.files.under(folder)].iter().take(MAX_CANDIDATES).map(|file| &*file.path);
            let beside = files.filter(|other| paths::parent(other) == folder && digits(other) == digits(path));
            let name = words::nearest(paths::file_name(path), beside.map(paths::file_name))?;
            self.files.get(&paths::join(folder, name)).map(|file| file.path.as_str())
        };
        self.with_name(paths::file_name(path)).or_else(misspelled)
    }

    /// The only file with this name. Names that any folder may hold do not count.
    pub fn with_name(&self, name: &str) -> Option<&'a str> {
        if matches!(name, "SKILL.md" | "README.md" | "index.md") {
            return None;
        }
        *self.by_name.get(name)?
    }
}
