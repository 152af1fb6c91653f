//! What only Claude Code does with a skill.

pub mod body;
pub mod names;
pub mod tools;
