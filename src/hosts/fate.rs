//! What a host does with a skill because of one cause.

use serde::Serialize;

use crate::target::{Severity, Target, Targets};
use crate::text::words;

/// In rising order, so that a skill's outcome is the greatest of its causes'.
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
pub struct Fate {
    pub outcome: Outcome,
    /// What `lint` makes of it when the host is a target.
    pub severity: Option<Severity>,
    /// Words that the host's name completes, such as "refused by".
    pub what: &'static str,
}

impl Fate {
    pub const FINE: Self = Self { outcome: Outcome::Loads, severity: None, what: "" };
    /// The facts run out, so nothing is predicted.
    pub const UNKNOWN: Self = Self { outcome: Outcome::Unknown, severity: None, what: "the effect is not known in" };

    /// Reported to fail, but not known to.
    pub const fn risk(what: &'static str) -> Self {
        Self { outcome: Outcome::Unknown, severity: Some(Severity::Warning), what }
    }

    /// Loads as written, and works less well than it could.
    pub const fn advice(what: &'static str) -> Self {
        Self { outcome: Outcome::Loads, severity: Some(Severity::Warning), what }
    }

    pub const fn altered(what: &'static str) -> Self {
        Self { outcome: Outcome::Altered, severity: Some(Severity::Warning), what }
    }

    /// Loads, but so changed that it cannot do its job.
    pub const fn broken(what: &'static str) -> Self {
        Self { outcome: Outcome::Altered, severity: Some(Severity::Error), what }
    }

    pub const fn rejected(what: &'static str) -> Self {
        Self { outcome: Outcome::Rejected, severity: Some(Severity::Error), what }
    }
}

/// One cause's fate on every host, in the order of [`Target::ALL`].
#[derive(Clone, Copy, Debug)]
pub struct Fates(pub [Fate; Target::COUNT]);

impl Fates {
    pub const FINE: Self = Self([Fate::FINE; Target::COUNT]);

    pub const fn only(target: Target, fate: Fate) -> Self {
        Self::FINE.with(target, fate)
    }

    pub const fn with(mut self, target: Target, fate: Fate) -> Self {
        self.0[target as usize] = fate;
        self
    }

    pub fn with_all(self, targets: Targets, fate: Fate) -> Self {
        targets.iter().fold(self, |fates, target| fates.with(target, fate))
    }

    pub fn of(&self, target: Target) -> Fate {
        self.0[target as usize]
    }

    pub fn severity(&self, targets: Targets) -> Option<Severity> {
        targets.iter().filter_map(|target| self.of(target).severity).max()
    }

    /// The hosts whose fate passes `test`.
    pub fn hosts(&self, test: impl Fn(Target, Fate) -> bool) -> Targets {
        let passing = Targets::ALL.iter().filter(|target| test(*target, self.of(*target)));
        passing.fold(Targets::default(), |all, target| all.union(target.into()))
    }

    /// "refused by Codex and claude.ai; cut by VS Code", worst first.
    pub fn describe(&self, targets: Targets) -> String {
        let mut groups: Vec<(Fate, Vec<&str>)> = Vec::new();
        for (target, fate) in
            targets.iter().map(|target| (target, self.of(target))).filter(|(_, fate)| *fate != Fate::FINE)
        {
            match groups.iter_mut().find(|(known, _)| *known == fate) {
                Some((_, titles)) => titles.push(target.title()),
                None => groups.push((fate, vec![target.title()])),
            }
        }
        groups.sort_by_key(|(fate, _)| std::cmp::Reverse((fate.severity, fate.outcome)));
        groups
            .iter()
            .map(|(fate, titles)| format!("{} {}", fate.what, words::list(titles)))
            .collect::<Vec<_>>()
            .join("; ")
    }
}
