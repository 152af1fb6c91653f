//! OpenClaw.

mod loader;

use super::condition::{Condition, Feature, Field, Key, Layout};
use super::effect::{DROPPED, Effect, IGNORED, NOT_FOUND, NOT_REPLACED, NOT_RUN, OK, REFUSED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};

pub const HOST: Host = Host {
    id: "openclaw",
    title: "OpenClaw",
    kind: HostKind::Agent,
    sources: "release 2026.9.6, whose loader and prompt builder were run, and its source",
    own_folders: &[".openclaw/skills"],
    project_folders: &["skills", ".agents/skills"],
    keys: &[
        "metadata", "homepage", "user-invocable", "disable-model-invocation", "command-dispatch", "command-tool",
        "command-arg-mode",
    ],
    loose_keys: &[],
    loader: Loader::Simulated { load: loader::load, failure: DROPPED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

const MAX_DEPTH: usize = 6;

fn entry(skill: Installed) -> ListingEntry {
    ListingEntry::new(skill.name(), skill.description()).manual_only(skill.loaded.is_manual_only)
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
            Layout::InCategory { depth } if depth > MAX_DEPTH => NOT_FOUND,
            Layout::Unreadable => REFUSED,
            Layout::FileNameCase
            | Layout::FileName
            | Layout::InAnotherSkill { .. }
            | Layout::DotFolder
            | Layout::LinkedFolder
            | Layout::LinkedFile => NOT_FOUND,
            Layout::NoOwnFolder | Layout::InCategory { .. } | Layout::ReservedFolder | Layout::SecondSkillFile => OK,
        },
        Condition::Bundle(_) => OK,
        Condition::Feature(Feature::LoadCommand) => NOT_RUN,
        Condition::Feature(Feature::Placeholder) => NOT_REPLACED,
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}
