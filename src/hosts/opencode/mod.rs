//! OpenCode.

mod loader;

use super::condition::{Condition, Feature, Field, Key, Layout};
use super::effect::{DROPPED, Effect, IGNORED, NOT_FOUND, NOT_REPLACED, NOT_RUN, OK, REFUSED, SEPARATE_SKILL};
use super::entry::ListingEntry;
use super::host::{Host, HostKind, Loader};

pub const HOST: Host = Host {
    id: "opencode",
    title: "OpenCode",
    kind: HostKind::Agent,
    sources: "its source at 01e729a9; not run",
    own_folders: &[".opencode/skills", ".opencode/skill"],
    project_folders: &[".agents/skills", ".claude/skills", ".opencode/skills", ".opencode/skill"],
    keys: &[],
    loose_keys: &[],
    loader: Loader::Simulated { load: loader::load, failure: DROPPED },
    effect,
    entry: ListingEntry::unchanged,
    budget: None,
};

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

            Layout::SecondSkillFile => SEPARATE_SKILL,
            Layout::NoOwnFolder
            | Layout::InCategory { .. }
            | Layout::InAnotherSkill { .. }
            | Layout::DotFolder
            | Layout::ReservedFolder
            | Layout::LinkedFolder
            | Layout::LinkedFile => OK,
        },
        Condition::Bundle(_) => OK,
        Condition::Feature(Feature::LoadCommand) => NOT_RUN,
        Condition::Feature(Feature::Placeholder) => NOT_REPLACED,
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}
