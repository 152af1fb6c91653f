//! OpenAI's Codex.

pub mod listing;
mod loader;
mod settings;

use super::condition::{Condition, Feature, Field, Key, Layout, Plugin};
use super::effect::{Effect, IGNORED, NOT_FOUND, NOT_REPLACED, NOT_RUN, OK, REFUSED, SEPARATE_SKILL, TRUNCATED};
use super::host::{Host, HostKind, Loader};
use super::limits;
use crate::tokens::Tokenizer;

pub const HOST: Host = Host {
    id: "codex",
    title: "Codex",
    kind: HostKind::Agent,
    sources: "release 0.177.3, run, and its source",
    own_folders: &[".codex/skills"],
    project_folders: &[".agents/skills", ".codex/skills"],
    keys: &["metadata"],
    loose_keys: &[],
    loader: Loader::Simulated { load: loader::load, failure: REFUSED },
    effect,
    entry: listing::entry,
    budget: Some(listing::BUDGET),
    tokenizer: Some(Tokenizer::O200k),
};

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(field) => match field {
            Field::LongDescription(description) if listing::is_truncated(description) => TRUNCATED,
            Field::NestedMetadata { has_short_description: true, .. } => REFUSED,
            Field::LongName | Field::NullMetadata | Field::MetadataNotMap => REFUSED,
            Field::UnusualName { .. }
            | Field::ReservedName
            | Field::NameNotFolder { .. }
            | Field::LongDescription(_)
            | Field::PaddedDescription
            | Field::AngleBrackets { .. }
            | Field::LongDescriptionInUtf16
            | Field::EmptyCompatibility
            | Field::LongCompatibility
            | Field::LicenseIsCollection { .. }
            | Field::NestedMetadata { .. } => OK,
        },
        Condition::Key(Key::Harmless) => OK,
        Condition::Key(Key::Needed | Key::Misspelled) => IGNORED,
        Condition::Layout(layout) => match layout {
            Layout::InCategory { depth } | Layout::InAnotherSkill { depth } if depth > limits::CODEX_DEPTH => NOT_FOUND,
            Layout::Unreadable => REFUSED,
            Layout::FileNameCase | Layout::FileName | Layout::DotFolder | Layout::LinkedFile => NOT_FOUND,
            Layout::SecondSkillFile => SEPARATE_SKILL,
            Layout::NoOwnFolder
            | Layout::InCategory { .. }
            | Layout::InAnotherSkill { .. }
            | Layout::ReservedFolder
            | Layout::LinkedFolder => OK,
        },
        Condition::Bundle(_) => OK,
        Condition::Feature(Feature::LoadCommand) => NOT_RUN,
        Condition::Feature(Feature::Placeholder) => NOT_REPLACED,
        Condition::Plugin(Plugin::NestedAgentPluginSkill) => NOT_FOUND,
        Condition::Plugin(Plugin::LongAgentPluginSkill) => TRUNCATED,
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}
