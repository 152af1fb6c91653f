//! The size limit of the listing, as the user's settings make it.

use serde::Serialize;

use super::skill::InstalledSkill;
use super::{claude_code, codex};

#[derive(Default)]
pub enum Limit {
    #[default]
    Unknown,
    ClaudeCode(claude_code::Limit),
    Codex(codex::Limit),
}

#[derive(Serialize)]
pub struct Usage {
    /// By all offered skills, the bundled ones too, before the host cuts anything to fit.
    pub used: usize,
    #[serde(rename = "room")]
    pub budget: Option<usize>,
    /// The part of `used` that the host takes for itself and its own skills.
    pub bundled: usize,
    pub unit: &'static str,
}

impl Limit {
    /// Applies the user's limit for one description to an entry that was made without it.
    pub fn cut_description(&self, skill: &mut InstalledSkill) {
        if let Self::ClaudeCode(limit) = self
            && skill.entry.description.chars().count() > limit.max_description_len
        {
            skill.entry = skill.entry.clone().truncate(limit.max_description_len.saturating_sub(1), "…");
        }
    }

    /// Sets the size of each offered skill, and the status of those that do not fit.
    pub fn apply(&self, skills: &mut [InstalledSkill]) -> Usage {
        let offered: Vec<&mut InstalledSkill> = skills.iter_mut().filter(|skill| skill.is_offered()).collect();
        match self {
            Self::ClaudeCode(limit) => limit.apply(offered),
            Self::Codex(limit) => limit.apply(offered),
            Self::Unknown => {
                let mut used = 0;
                for skill in offered {
                    skill.size = skill.entry.line().chars().count() + "\n".len();
                    used += skill.size;
                }
                Usage { used, budget: None, bundled: 0, unit: "characters" }
            }
        }
    }
}
