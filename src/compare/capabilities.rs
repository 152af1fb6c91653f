//! The capabilities that a skill or a plugin gained and lost.

use foldhash::HashSet;

use crate::inspect::capabilities::{Capability, Kind};

#[derive(Default)]
pub struct CapabilityChanges {
    pub added: Vec<Capability>,
    pub removed: Vec<Capability>,
}

impl CapabilityChanges {
    pub fn new(old: &[Capability], new: &[Capability]) -> Self {
        Self { added: only_in(new, old), removed: only_in(old, new) }
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }
}

/// Each value once, where it first appears.
fn only_in(own: &[Capability], other: &[Capability]) -> Vec<Capability> {
    let mut seen: HashSet<(Kind, &str)> = other.iter().map(|it| (it.kind, &*it.value)).collect();
    let mut only: Vec<Capability> = own.iter().filter(|it| seen.insert((it.kind, &it.value))).cloned().collect();
    only.sort_by_key(|capability| (capability.kind, capability.is_ordinary));
    only
}
