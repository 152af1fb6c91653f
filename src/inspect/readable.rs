//! Checks that a skill can be inspected at all.

use anyhow::{Result, bail};

use crate::discover::SKILL_FILE;
use crate::paths;
use crate::skill::Skill;

/// Fails if the skill cannot be read. Otherwise its counts would be reported as zero.
pub fn require_readable(skill: &Skill) -> Result<()> {
    let shown = |path: &str| paths::display(&skill.locate(path));
    if let Some((_, error)) = skill.files.unreadable.iter().find(|(path, _)| path.is_empty()) {
        bail!("cannot read {}: {}", shown(""), error.cause);
    }
    if skill.layout.as_ref().is_some_and(|layout| !layout.has_skill_file) {
        bail!("no skill in {}: it contains no {SKILL_FILE}", shown(""));
    }
    match skill.main().source() {
        Err(error) => bail!("cannot read {}: {}", shown(&skill.main().path), error.cause),
        Ok(_) if !skill.is_readable() => bail!("cannot read {}: it is not text", shown(&skill.main().path)),
        Ok(_) => Ok(()),
    }
}
