//! Chooses the host to inspect a skill for.

use crate::discover::{Kind, Root};
use crate::hosts::Target;

/// The host to inspect a skill for. The default is Claude Code, because it supports the most skill features.
pub fn host_of(root: &Root) -> Target {
    let implied = if root.kind == Kind::Archive { None } else { Some(root.location.targets) };
    let targets = root.settings().targets.or(implied).unwrap_or_default();
    targets.iter().find(|target| target.host().has_model()).unwrap_or(Target::ClaudeCode)
}
