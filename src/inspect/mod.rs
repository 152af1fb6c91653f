//! The facts behind `tokens` and `show`: what a skill costs, what the model sees, and what the skill may do.

pub mod capabilities;
pub mod cost;
pub mod listing;
mod network;
pub mod tree;
pub mod view;

use anyhow::{Result, bail};

use crate::discover::{Kind, Root, SKILL_FILE};
use crate::paths;
use crate::skill::Skill;
use crate::target::Target;

/// The one host that a skill is looked at in. Where nothing names one, Claude Code, which does the most with a skill.
pub fn host_of(root: &Root) -> Target {
    let placed = (root.kind != Kind::Archive).then_some(root.location.targets);
    let targets = root.settings().targets.or(placed).unwrap_or_default();
    targets.iter().find(|target| !matches!(target, Target::Spec | Target::NpxSkills)).unwrap_or(Target::ClaudeCode)
}

/// An error for a skill of which any figure would be a false zero.
fn require_readable(skill: &Skill) -> Result<()> {
    let shown = |path: &str| paths::display(&skill.locate(path));
    if let Some((_, unread)) = skill.files.unread.iter().find(|(path, _)| path.is_empty()) {
        bail!("cannot read {}: {}", shown(""), unread.cause);
    }
    if skill.layout.as_ref().is_some_and(|layout| !layout.has_skill_file) {
        bail!("no skill in {}: it holds no {SKILL_FILE}", shown(""));
    }
    match skill.main().source() {
        Err(unread) => bail!("cannot read {}: {}", shown(&skill.main().path), unread.cause),
        Ok(_) if !skill.is_readable() => bail!("cannot read {}: it is not text", shown(&skill.main().path)),
        Ok(_) => Ok(()),
    }
}
