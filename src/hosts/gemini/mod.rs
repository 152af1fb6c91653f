//! Google's Gemini CLI.

mod loader;

use super::condition::{Condition, Feature, Field, Key, Layout};
use super::effect::{DROPPED, Effect, IGNORED, NOT_FOUND, NOT_REPLACED, NOT_RUN, OK, REFUSED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};

pub const HOST: Host = Host {
    id: "gemini",
    title: "Gemini CLI",
    kind: HostKind::Agent,
    sources: "release 0.61.0, run, and its source",
    own_folders: &[".gemini/skills"],
    project_folders: &[".agents/skills", ".gemini/skills"],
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
        Condition::Field(field) => match field {
            Field::UnusualName { name, .. } if name.contains(REPLACED_IN_NAME) => {
                Effect::altered("will rename the skill")
            }
            Field::UnusualName { .. }
            | Field::LongName
            | Field::ReservedName
            | Field::NameNotFolder { .. }
            | Field::LongDescription(_)
            | Field::PaddedDescription
            | Field::AngleBrackets { .. }
            | Field::LongDescriptionInUtf16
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
            Layout::FileNameCase
            | Layout::FileName
            | Layout::InCategory { .. }
            | Layout::InAnotherSkill { .. }
            | Layout::DotFolder => NOT_FOUND,
            Layout::NoOwnFolder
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
