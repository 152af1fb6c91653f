//! GitHub Copilot CLI.

mod loader;

use super::condition::{Condition, Field, Layout};
use super::effect::{Effect, NOT_FOUND, REFUSED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::usual;

pub const HOST: Host = Host {
    id: "copilot-cli",
    title: "Copilot CLI",
    kind: HostKind::Agent,
    sources: "release 1.0.102, run",
    own_folders: &[".copilot/skills"],
    project_folders: &[".agents/skills", ".claude/skills", ".github/skills"],
    home_folders: &[".copilot/skills", ".agents/skills"],
    keys: &["allowed-tools", "argument-hint", "disable-model-invocation", "user-invocable"],
    loose_keys: &[],
    loader: Loader::Simulated { load: loader::load, failure: REFUSED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

fn entry(skill: Installed) -> ListingEntry {
    let words: Vec<&str> = skill.name().split_whitespace().collect();
    ListingEntry::new(&words.join("-"), skill.description()).manual_only(skill.loaded.is_manual_only)
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(Field::UnusualName { name, .. }) if !loader::is_valid_name(name) => REFUSED,
        Condition::Field(Field::UnusualName { name, .. }) if name.contains(' ') => {
            Effect::altered("will rename the skill")
        }
        Condition::Field(
            Field::LongName | Field::LongDescription(_) | Field::LongDescriptionInUtf16 | Field::PaddedDescription,
        ) => REFUSED,
        Condition::Layout(Layout::InAnotherSkill { .. } | Layout::DotFolder) => NOT_FOUND,
        _ => usual::effect(condition),
    }
}
