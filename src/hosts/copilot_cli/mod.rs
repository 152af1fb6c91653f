//! GitHub Copilot CLI.

mod loader;

use super::condition::{Condition, Feature, Field, Key, Layout};
use super::effect::{Effect, IGNORED, NOT_FOUND, NOT_REPLACED, NOT_RUN, OK, REFUSED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};

pub const HOST: Host = Host {
    id: "copilot-cli",
    title: "Copilot CLI",
    kind: HostKind::Agent,
    sources: "release 1.0.102, run",
    own_folders: &[".copilot/skills"],
    project_folders: &[".agents/skills", ".claude/skills", ".github/skills"],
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
        Condition::Field(field) => match field {
            Field::UnusualName { name, .. } if !loader::is_valid_name(name) => REFUSED,
            Field::UnusualName { name, .. } if name.contains(' ') => Effect::altered("will rename the skill"),
            Field::LongName | Field::LongDescription(_) | Field::LongDescriptionInUtf16 | Field::PaddedDescription => {
                REFUSED
            }
            Field::UnusualName { .. }
            | Field::ReservedName
            | Field::NameNotFolder { .. }
            | Field::AngleBrackets { .. }
            | Field::EmptyCompatibility
            | Field::LongCompatibility
            | Field::LicenseIsCollection { .. }
            | Field::NullMetadata
            | Field::MetadataNotMap
            | Field::NestedMetadata { .. } => OK,
        },
        Condition::Key(Key::Harmless) => OK,
        Condition::Key(Key::Needed | Key::Misspelled) => IGNORED,
        Condition::Layout(layout) => match layout {
            Layout::Unreadable => REFUSED,
            Layout::FileNameCase | Layout::FileName | Layout::InAnotherSkill { .. } | Layout::DotFolder => NOT_FOUND,
            Layout::NoOwnFolder
            | Layout::InCategory { .. }
            | Layout::ReservedFolder
            | Layout::LinkedFolder
            | Layout::LinkedFile
            | Layout::SecondSkillFile => OK,
        },
        Condition::Bundle(_) => OK,
        Condition::Feature(Feature::LoadCommand) => NOT_RUN,
        Condition::Feature(Feature::Placeholder) => NOT_REPLACED,
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}
