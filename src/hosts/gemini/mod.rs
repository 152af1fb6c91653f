//! Google's Gemini CLI.

mod loader;

use super::condition::{Condition, Field, Layout};
use super::effect::{DROPPED, Effect, NOT_FOUND};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::usual;

pub const HOST: Host = Host {
    id: "gemini",
    title: "Gemini CLI",
    kind: HostKind::Agent,
    sources: "release 0.61.0, run, and its source",
    own_folders: &[".gemini/skills"],
    project_folders: &[".agents/skills", ".gemini/skills"],
    home_folders: &[".agents/skills", ".gemini/skills"],
    keys: &[],
    loose_keys: &[],
    loader: Loader::Simulated { load: loader::load, failure: DROPPED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

/// It replaces these characters of a name with hyphens.
const REPLACED_IN_NAME: [char; 9] = [':', '/', '\\', '<', '>', '*', '?', '"', '|'];

fn entry(skill: Installed) -> ListingEntry {
    ListingEntry::new(&skill.name().replace(REPLACED_IN_NAME, "-"), skill.description())
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(Field::UnusualName { name, .. }) if name.contains(REPLACED_IN_NAME) => {
            Effect::altered("will rename the skill")
        }
        Condition::Layout(Layout::InCategory { .. } | Layout::InAnotherSkill { .. } | Layout::DotFolder) => NOT_FOUND,
        _ => usual::effect(condition),
    }
}
