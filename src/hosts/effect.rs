//! What a host does with a skill because of one cause.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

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

    /// Orders effects by how much they hurt the skill.
    pub fn harm(self) -> (Outcome, Option<Severity>) {
        (self.outcome, self.severity)
    }
}

pub const OK: Effect = Effect { outcome: Outcome::Loads, severity: None, what: "" };
/// No source says what the host does.
pub const UNKNOWN: Effect = Effect { outcome: Outcome::Unknown, severity: None, what: "may or may not accept this" };
/// For a finding whose cause already says what the host does.
pub const ADVICE_IN_CAUSE: Effect = Effect::advice("");

pub const REFUSED: Effect = Effect::rejected("will refuse the skill");
pub const DROPPED: Effect = Effect::rejected("will skip the skill silently");
pub const NOT_FOUND: Effect = Effect::rejected("will not find the skill");
pub const RISK: Effect = Effect::risk("may refuse the skill");
pub const NO_FIELDS: Effect = Effect::broken("will load the skill with no fields");
pub const NO_BODY: Effect = Effect::broken("will load the skill with an empty body");
pub const UNLISTED: Effect = Effect::broken("will never offer the skill to the model");
pub const FROM_BODY: Effect = Effect::altered("will take the description from the body");
pub const TRUNCATED: Effect = Effect::altered("will truncate the text");
pub const MISREAD: Effect = Effect::altered("will misread it");
pub const GARBLED: Effect = Effect::altered("will corrupt the text");
pub const IGNORED: Effect = Effect::altered("will ignore it");
pub const NOT_RUN: Effect = Effect::altered("will not run it");
pub const NOT_REPLACED: Effect = Effect::altered("will not replace it");
pub const SEPARATE_SKILL: Effect = Effect::advice("will load it as a separate skill");
pub const POINTER_ONLY: Effect = Effect::broken("will get only the pointer");
pub const FILE_MISSING: Effect = Effect::advice("will not get the file");
