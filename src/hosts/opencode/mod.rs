//! OpenCode.

mod loader;

use super::condition::{Condition, Feature, Field, Key, Layout};
use super::effect::{DROPPED, Effect, IGNORED, NOT_FOUND, OK, REFUSED, SEPARATE_SKILL};
use super::entry::ListingEntry;
use super::host::{Host, HostKind, Loader};

pub const HOST: Host = Host {
    id: "opencode",
    title: "OpenCode",
    kind: HostKind::Agent,
    sources: "release 1.19.5, run, and its source",
    own_folders: &[".opencode/skills", ".opencode/skill"],
    project_folders: &[".agents/skills", ".claude/skills", ".opencode/skills", ".opencode/skill"],
    keys: &[],
    loose_keys: &[],
    loader: Loader::Simulated { load: loader::load, failure: DROPPED },
    effect,
    entry: ListingEntry::unchanged,
    budget: None,
    tokenizer: None,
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
        // When the user starts the skill, it runs the commands and replaces `$ARGUMENTS`, but no variable.
        Condition::Feature(Feature::LoadCommand) => Effect::altered("will not run it when the model starts the skill"),
        Condition::Feature(Feature::Placeholder) => {
            Effect::altered("will not replace it when the model starts the skill")
        }
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}
