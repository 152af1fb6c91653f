//! What each host does with a skill.

mod listing;
mod loaders;
mod outcomes;
mod plugins;
