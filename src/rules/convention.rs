//! What most skills of a folder do alike is the repository's style, and no mistake.

use std::ffi::OsStr;

use crate::frontmatter::Frontmatter;
use crate::package::SKILL_FILE;
use crate::package::discover::MAX_SIBLINGS;
use crate::package::skill::Skill;

/// Fewer skills may as well share a mistake.
const MIN_SKILLS: usize = 4;
const SAMPLE_SIZE: usize = 20;

/// Whether most skills beside `skill` pass `test`, which gets a folder's name and its frontmatter.
///
/// The sample comes from the folder and not from the run, so a hook on one skill gives the same answer.
pub fn is_usual(skill: &Skill, test: impl Fn(&OsStr, &Frontmatter) -> bool) -> bool {
    let Some(project) = skill.project() else { return false };
    let sample = skill.root.siblings.sample(|| {
        let names = skill.names_in_parent(MAX_SIBLINGS);
        let read = names.iter().step_by(names.len().div_ceil(SAMPLE_SIZE).max(1)).filter_map(|name| {
            let source = project.read_source(&skill.in_sibling(name, SKILL_FILE)).ok()?;
            Some((name.clone(), Frontmatter::parse(&source.text)))
        });
        read.collect()
    });
    let alike = sample.iter().filter(|(name, frontmatter)| test(name, frontmatter)).count();
    alike >= MIN_SKILLS && alike * 2 > sample.len()
}
