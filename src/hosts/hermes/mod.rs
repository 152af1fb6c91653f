//! Nous Research's Hermes Agent.

mod loader;

use super::condition::{Condition, Feature, Field, Key, Layout};
use super::effect::{DROPPED, Effect, IGNORED, NOT_FOUND, NOT_REPLACED, OK, REFUSED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};

pub const HOST: Host = Host {
    id: "hermes",
    title: "Hermes",
    kind: HostKind::Agent,
    sources: "release 0.19.0, whose prompt builder was run, and its source",
    own_folders: &[".hermes/skills"],
    project_folders: &[],
    keys: &[
        "metadata", "compatibility", "platforms", "environments", "prerequisites", "setup",
        "required_environment_variables", "required_credential_files", "tags", "related_skills",
    ],
    // Its guide for authors asks for these.
    loose_keys: &["version", "author"],
    loader: Loader::Simulated { load: loader::load, failure: DROPPED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

/// Nearly every description is longer, so this cut is shown by `show` and is not a finding.
const LISTED_CHARS: usize = 60;

fn entry(skill: Installed) -> ListingEntry {
    let entry = ListingEntry::new(skill.name(), skill.description().trim_matches(['\'', '"']));
    if entry.description.chars().count() > LISTED_CHARS {
        entry.truncate(LISTED_CHARS - "...".len(), "...")
    } else {
        entry
    }
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(field) => match field {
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
            Layout::FileNameCase | Layout::FileName => NOT_FOUND,
            Layout::NoOwnFolder
            | Layout::InCategory { .. }
            | Layout::InAnotherSkill { .. }
            | Layout::DotFolder
            | Layout::ReservedFolder
            | Layout::LinkedFolder
            | Layout::LinkedFile
            | Layout::SecondSkillFile => OK,
        },
        Condition::Bundle(_) => OK,
        Condition::Feature(Feature::LoadCommand) => Effect::altered("will run it only if `inline_shell` is on"),
        Condition::Feature(Feature::Placeholder) => NOT_REPLACED,
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}
