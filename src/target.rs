//! The hosts that a skill can be shipped to, and the severity of a finding.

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Spec,
    ClaudeCode,
    ClaudeAi,
    Api,
    Codex,
    Gemini,
    OpenCode,
    VsCode,
    CopilotCli,
    NpxSkills,
}

impl Target {
    pub const COUNT: usize = 10;
    pub const ALL: [Self; Self::COUNT] = [
        Self::Spec,
        Self::ClaudeCode,
        Self::ClaudeAi,
        Self::Api,
        Self::Codex,
        Self::Gemini,
        Self::OpenCode,
        Self::VsCode,
        Self::CopilotCli,
        Self::NpxSkills,
    ];

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Spec => ("spec", "the spec"),
            Self::ClaudeCode => ("claude-code", "Claude Code"),
            Self::ClaudeAi => ("claude-ai", "claude.ai"),
            Self::Api => ("api", "the Skills API"),
            Self::Codex => ("codex", "Codex"),
            Self::Gemini => ("gemini", "Gemini CLI"),
            Self::OpenCode => ("opencode", "OpenCode"),
            Self::VsCode => ("vscode", "VS Code"),
            Self::CopilotCli => ("copilot-cli", "Copilot CLI"),
            Self::NpxSkills => ("npx-skills", "npx skills"),
        }
    }

    /// As written in flags, config and JSON.
    pub fn id(self) -> &'static str {
        self.names().0
    }

    /// As written in a sentence.
    pub fn title(self) -> &'static str {
        self.names().1
    }
}

impl Serialize for Target {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Targets(u16);

impl Targets {
    pub const ALL: Self = Self::new(&Target::ALL);
    /// The targets that take an archive.
    pub const UPLOADS: Self = Self::new(&[Target::ClaudeAi, Target::Api]);

    pub const fn new(targets: &[Target]) -> Self {
        match targets {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u16 | Self::new(rest).0),
        }
    }

    /// Every word that [`Targets::named`] takes.
    pub fn ids() -> impl Iterator<Item = &'static str> {
        Target::ALL.into_iter().map(Target::id).chain(["all"])
    }

    pub fn named(id: &str) -> Option<Self> {
        if id == "all" {
            return Some(Self::ALL);
        }
        Target::ALL.into_iter().find(|target| target.id() == id).map(Self::from)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, target: Target) -> bool {
        self.overlaps(target.into())
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Target> {
        Target::ALL.into_iter().filter(move |target| self.contains(*target))
    }
}

impl From<Target> for Targets {
    fn from(target: Target) -> Self {
        Self::new(&[target])
    }
}

impl Serialize for Targets {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Target::id))
    }
}
