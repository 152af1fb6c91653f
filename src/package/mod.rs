//! What somebody installs as one thing: a skill, a plugin, or a project's own skills. Every command reads it from here.
pub mod discover;
pub mod left_out;
pub mod plugin;
pub mod skill;

pub const SKILL_FILE: &str = "SKILL.md";
