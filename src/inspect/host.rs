//! Chooses the host to inspect a skill for.

use crate::discover::{Kind, Root};
use crate::target::Target;

/// The one host that a skill is looked at in. Where nothing names one, Claude Code, which does the most with a skill.
pub fn host_of(root: &Root) -> Target {
    let placed = (root.kind != Kind::Archive).then_some(root.location.targets);
    let targets = root.settings().targets.or(placed).unwrap_or_default();
    targets.iter().find(|target| !matches!(target, Target::Spec | Target::NpxSkills)).unwrap_or(Target::ClaudeCode)
}
