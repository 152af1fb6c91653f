//! What a host does with a skill because of one cause.

use serde::Serialize;

use crate::target::{Severity, Target, Targets};
use crate::text::words;

/// Ordered from best to worst. A skill's outcome is the worst outcome of its causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Loads,
    Unknown,
    Altered,
    Rejected,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Loads => "loads",
            Self::Unknown => "unknown",
            Self::Altered => "altered",
            Self::Rejected => "rejected",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub outcome: Outcome,
    /// The severity that `lint` reports when the host is a target.
    pub severity: Option<Severity>,
    /// What the host does, to follow its name: "will refuse the skill". With "will" or "may", it fits several hosts.
    pub what: &'static str,
}

impl Effect {
    pub const FINE: Self = Self { outcome: Outcome::Loads, severity: None, what: "" };
    /// No source says what the host does.
    pub const UNKNOWN: Self = Self { outcome: Outcome::Unknown, severity: None, what: "may or may not accept this" };

    /// As [`Self::advice`], for a finding whose cause already says what the host does.
    pub const ADVICE_IN_CAUSE: Self = Self::advice("");

    /// Users report a failure, but it is not confirmed.
    pub const fn risk(what: &'static str) -> Self {
        Self { outcome: Outcome::Unknown, severity: Some(Severity::Warning), what }
    }

    /// The skill loads as written, but works less well than it could.
    pub const fn advice(what: &'static str) -> Self {
        Self { outcome: Outcome::Loads, severity: Some(Severity::Warning), what }
    }

    pub const fn altered(what: &'static str) -> Self {
        Self { outcome: Outcome::Altered, severity: Some(Severity::Warning), what }
    }

    /// The skill loads, but is changed so much that it cannot work.
    pub const fn broken(what: &'static str) -> Self {
        Self { outcome: Outcome::Altered, severity: Some(Severity::Error), what }
    }

    pub const fn rejected(what: &'static str) -> Self {
        Self { outcome: Outcome::Rejected, severity: Some(Severity::Error), what }
    }

    /// The subject of the sentence that `what` completes. The spec cannot alter a skill, but its validator can.
    pub fn actor(self, host: Target) -> &'static str {
        if host == Target::Spec && self.outcome == Outcome::Altered { "skills-ref" } else { host.title() }
    }
}

/// One cause's effect on every host, in the order of [`Target::ALL`].
#[derive(Clone, Copy, Debug)]
pub struct Effects(pub [Effect; Target::COUNT]);

impl Effects {
    pub const FINE: Self = Self([Effect::FINE; Target::COUNT]);

    pub const fn only(target: Target, effect: Effect) -> Self {
        Self::FINE.with(target, effect)
    }

    pub const fn with(mut self, target: Target, effect: Effect) -> Self {
        self.0[target as usize] = effect;
        self
    }

    pub fn with_all(self, targets: Targets, effect: Effect) -> Self {
        targets.iter().fold(self, |effects, target| effects.with(target, effect))
    }

    pub fn on(&self, target: Target) -> Effect {
        self.0[target as usize]
    }

    pub fn severity(&self, targets: Targets) -> Option<Severity> {
        targets.iter().filter_map(|target| self.on(target).severity).max()
    }

    /// The hosts whose effect passes `test`.
    pub fn hosts(&self, test: impl Fn(Target, Effect) -> bool) -> Targets {
        let passing = Targets::ALL.iter().filter(|target| test(*target, self.on(*target)));
        passing.fold(Targets::default(), |all, target| all.union(target.into()))
    }

    /// "Codex and claude.ai will refuse the skill; VS Code will truncate the text", worst first.
    pub fn describe(&self, targets: Targets) -> String {
        let mut groups: Vec<(Effect, Vec<&str>)> = Vec::new();
        for target in targets.iter() {
            let effect = self.on(target);
            if effect.what.is_empty() {
                continue;
            }
            match groups.iter_mut().find(|(known, _)| *known == effect) {
                Some((_, titles)) => titles.push(effect.actor(target)),
                None => groups.push((effect, vec![effect.actor(target)])),
            }
        }
        groups.sort_by_key(|(effect, _)| std::cmp::Reverse((effect.severity, effect.outcome)));
        groups
            .iter()
            .map(|(effect, titles)| format!("{} {}", words::list(titles), effect.what))
            .collect::<Vec<_>>()
            .join("; ")
    }
}
