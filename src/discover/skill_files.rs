//! Decides which files of a folder are skills, or were meant to be.

use std::path::Path;

use super::location::{SKILL_FILE, host_of_folder};
use super::root::Kind;
use crate::fs::FileSource;
use crate::paths;

const MISTYPED_NAMES: [&str; 3] = [SKILL_FILE, "SKILL.md.txt", "SKILL.md.md"];
const PLURAL_NAME: &str = "skills.md";

/// Whether [`skill_files`] could pick this file, based on its path alone.
pub fn is_candidate(file: &Path) -> bool {
    let name = paths::name_of(file);
    MISTYPED_NAMES.iter().chain(&[PLURAL_NAME]).any(|known| name.eq_ignore_ascii_case(known))
        || (paths::has_extension(name, &["md"]) && file.parent().is_some_and(is_skills_folder))
}

/// The skill files among `names`, which are files in `folder`.
pub fn skill_files<'a>(source: &dyn FileSource, folder: &Path, names: &[&'a str]) -> Vec<(&'a str, Kind)> {
    if names.contains(&SKILL_FILE) {
        return vec![(SKILL_FILE, Kind::Folder)];
    }
    let names = names.iter().copied();
    if is_skills_folder(folder) {
        return names.filter(|name| is_loose_skill(source, folder, name)).map(|name| (name, Kind::LooseFile)).collect();
    }
    match names.filter(|name| is_misnamed_skill(source, folder, name)).min() {
        Some(name) => vec![(name, Kind::Folder)],
        None => Vec::new(),
    }
}

pub fn is_skills_folder(folder: &Path) -> bool {
    matches!(paths::name_of(folder), "skills" | "skill")
}

fn is_loose_skill(source: &dyn FileSource, folder: &Path, name: &str) -> bool {
    if !paths::has_extension(name, &["md"]) || name.eq_ignore_ascii_case("README.md") {
        return false;
    }
    // Outside a host's own folder, a page about skills may have a description too.
    let belongs_to_host = host_of_folder(folder).is_some();
    let file = folder.join(name);
    has_key(source, &file, "description:") && (belongs_to_host || has_key(source, &file, "name:"))
}

/// `commands/skill.md` is a slash command and `docs/skill.md` is a page, so the name alone is not enough.
fn is_misnamed_skill(source: &dyn FileSource, folder: &Path, name: &str) -> bool {
    let is_in_skills_folder = folder.parent().is_some_and(is_skills_folder);
    if name.eq_ignore_ascii_case(PLURAL_NAME) {
        return is_in_skills_folder && has_key(source, &folder.join(name), "name:");
    }
    MISTYPED_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
        && !matches!(paths::name_of(folder), "commands" | "agents" | "references")
        && (is_in_skills_folder || (has_key(source, &folder.join(name), "name:") && !is_in_a_skill(source, folder)))
}

/// There, such a file is a template or a page of that skill.
fn is_in_a_skill(source: &dyn FileSource, folder: &Path) -> bool {
    folder.ancestors().skip(1).any(|above| source.is_file(&above.join(SKILL_FILE)))
}

fn has_key(source: &dyn FileSource, file: &Path, key: &str) -> bool {
    source.read_source(file).is_ok_and(|content| {
        let mut lines = content.text.trim_start().lines().map(str::trim_end);
        lines.next() == Some("---") && lines.take_while(|line| *line != "---").any(|line| line.starts_with(key))
    })
}
