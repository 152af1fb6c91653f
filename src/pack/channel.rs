//! The ways in which `pack` can ship skills.

use crate::hosts::Target;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Channel {
    /// An archive of each skill, for claude.ai
    #[default]
    ClaudeAi,
    /// One archive of the skills as a Claude Code plugin, and its marketplace entry
    Plugin,
    /// A static site with .well-known/agent-skills/index.json, for `npx skills add`
    Index,
}

impl Channel {
    pub fn target(self) -> Target {
        match self {
            Self::ClaudeAi => Target::ClaudeAi,
            Self::Plugin => Target::ClaudeCode,
            Self::Index => Target::NpxSkills,
        }
    }
}
