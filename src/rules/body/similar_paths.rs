//! Finds the file that a mistyped path probably means.

use foldhash::HashMap;

use crate::paths;
use crate::skill::Skill;

pub struct SimilarPaths<'a> {
    by_lower_path: HashMap<String, &'a str>,
    by_name: HashMap<&'a str, Option<&'a str>>,
}

impl<'a> SimilarPaths<'a> {
    pub fn from_skill(skill: &'a Skill) -> Self {
        let mut by_lower_path = HashMap::default();
        let mut by_name = HashMap::default();
        for path in skill.files.kept.iter().map(|file| file.path.as_str()) {
            by_lower_path.extend(paths::folders_above(path).chain([path]).map(|path| (path.to_lowercase(), path)));
            by_name.entry(paths::file_name(path)).and_modify(|only| *only = None).or_insert(Some(path));
        }
        Self { by_lower_path, by_name }
    }

    pub fn in_other_case(&self, path: &str) -> Option<&'a str> {
        self.by_lower_path.get(&path.to_lowercase()).copied()
    }

    /// The only file with this name. Names that any folder may hold do not count.
    pub fn with_name(&self, name: &str) -> Option<&'a str> {
        if matches!(name, "SKILL.md" | "README.md" | "index.md") {
            return None;
        }
        *self.by_name.get(name)?
    }
}
