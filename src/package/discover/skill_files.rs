//! Decides which files of a folder are skills, or were meant to be.

use std::path::Path;

use super::location::host_of_folder;
use super::named::ARCHIVE_EXTENSIONS;
use super::root::RootKind;
use crate::frontmatter::Frontmatter;
use crate::fs::FileSource;
use crate::package::SKILL_FILE;
use crate::paths;

const MISTYPED_NAMES: [&str; 5] = ["skill.md", "skill.md.txt", "skill.md.md", "skill.markdown", "skill.txt"];
const PLURAL_NAME: &str = "skills.md";

/// Whether [`skill_files`] could pick this file, based on its path alone.
pub fn is_candidate(file: &Path) -> bool {
    let name = paths::name_of(file);
    if paths::has_extension(name, &["md"]) && file.ancestors().skip(1).take(2).any(is_skills_folder) {
        return true;
    }
    MISTYPED_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
        || (paths::has_extension(name, &ARCHIVE_EXTENSIONS)
            && file.parent().is_some_and(|it| host_of_folder(it).is_some()))
}

/// The skill files among `names`, which are files in `folder`.
pub fn skill_files<'a>(source: &dyn FileSource, folder: &Path, names: &[&'a str]) -> Vec<(&'a str, RootKind)> {
    if names.contains(&SKILL_FILE) {
        return vec![(SKILL_FILE, RootKind::Folder)];
    }
    if is_skills_folder(folder) {
        return names.iter().filter_map(|name| Some((*name, loose_skill(source, folder, name)?))).collect();
    }
    misnamed_skill_file(source, folder, names).map(|name| (name, RootKind::Folder)).into_iter().collect()
}

pub fn is_skills_folder(folder: &Path) -> bool {
    matches!(paths::name_of(folder), "skills" | "skill")
}

/// Whether it is a skills folder such as `.claude/skills` or `.agents/skills`.
fn is_read_by_hosts(folder: &Path) -> bool {
    host_of_folder(folder).is_some() || folder.ends_with(".agents/skills")
}

/// What a file directly in a skills folder is, if it was meant as a skill.
pub fn loose_skill(source: &dyn FileSource, folder: &Path, name: &str) -> Option<RootKind> {
    let (file, belongs_to_host) = (folder.join(name), is_read_by_hosts(folder));
    if paths::has_extension(name, &ARCHIVE_EXTENSIONS) {
        return (!source.is_dir(&file.with_extension(""))).then_some(RootKind::Archive);
    }
    // Outside a host's own folder, a page about skills may have a description too.
    let keys: &[&str] = if belongs_to_host { &["description"] } else { &["description", "name"] };
    let is_page = !paths::has_extension(name, &["md"]) || name.eq_ignore_ascii_case("README.md");
    (!is_page && has_keys(source, &file, keys)).then_some(RootKind::LooseFile)
}

/// The file among `names` that was meant as the SKILL.md of `folder`, which has none.
///
/// `commands/skill.md` is a slash command and `docs/skill.md` is a page, so the name alone is not enough.
pub fn misnamed_skill_file<'a>(source: &dyn FileSource, folder: &Path, names: &[&'a str]) -> Option<&'a str> {
    if matches!(paths::name_of(folder), "commands" | "agents" | "references") {
        return None;
    }
    let skills_folder = folder.parent().filter(|parent| is_skills_folder(parent));
    let has = |name: &str, keys: &[&str]| has_keys(source, &folder.join(name), keys);
    // In another skill, such a file is a template or a page.
    let is_in_a_skill = || folder.ancestors().skip(1).any(|above| source.is_file(&above.join(SKILL_FILE)));
    let is_mistyped = |name: &&str| {
        MISTYPED_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
            && (skills_folder.is_some() || (has(name, &["name"]) && !is_in_a_skill()))
    };
    let has_other_name = |name: &&str| match name.rsplit_once('.') {
        _ if name.eq_ignore_ascii_case(PLURAL_NAME) => has(name, &["name"]),
        Some((stem, "md")) if stem == paths::name_of(folder) => has(name, &["description"]),
        // Hermes describes a category in this file.
        _ if *name == "DESCRIPTION.md" => false,
        Some((_, "md")) => skills_folder.is_some_and(is_read_by_hosts) && has(name, &["description", "name"]),
        _ => false,
    };
    let names = names.iter().copied();
    let other = || names.clone().filter(|_| skills_folder.is_some()).filter(has_other_name).min();
    names.clone().filter(is_mistyped).min().or_else(|| other().filter(|_| !is_category(source, folder)))
}

fn is_category(source: &dyn FileSource, folder: &Path) -> bool {
    let entries = source.list(folder, usize::MAX).unwrap_or_default();
    entries.iter().any(|(name, _)| source.exists(&folder.join(name).join(SKILL_FILE)))
}

fn has_keys(source: &dyn FileSource, file: &Path, keys: &[&str]) -> bool {
    source.read_source(file).is_ok_and(|content| {
        let frontmatter = Frontmatter::parse(&content.text);

        frontmatter.block.as_ref().is_some_and(|block| content.text[..block.opening.start].trim().is_empty())
            && keys.iter().all(|key| frontmatter.entry(key).is_some())
    })
}
