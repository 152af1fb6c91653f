//! Chooses the host to inspect a skill for.

use crate::discover::{Kind, Root};
use crate::hosts::{HostKind, Target};

/// The host to inspect a skill for. The default is Claude Code, because it supports the most skill features.
pub fn host_of(root: &Root) -> Target {
    let implied = if root.kind == Kind::Archive { None } else { Some(root.location.targets) };
    let targets = root.settings().targets.or(implied).unwrap_or_default();
    targets
        .iter()
        .find(|target| matches!(target.host().kind, HostKind::Agent | HostKind::Upload))
        .unwrap_or(Target::ClaudeCode)
}
