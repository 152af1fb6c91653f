//! What an agent usually does. Each host lists only its differences.
//!
//! No match here has a wildcard inside a group that concerns every host, so a new condition needs an answer. That answer
//! is `UNKNOWN`, unless a source says what the hosts do.

use super::condition::{Condition, Feature, Field, Key, Layout, Parsing};
use super::effect::{Effect, IGNORED, NOT_FOUND, NOT_REPLACED, NOT_RUN, OK, REFUSED, RISK, UNKNOWN};

pub fn effect(condition: Condition) -> Effect {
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
            | Field::Internal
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
            | Layout::MetadataFile
            | Layout::BelowRootSkill
            | Layout::SecondSkillFileInOtherCase
            | Layout::SecondSkillFile => OK,
        },
        Condition::Feature(Feature::LoadCommand) => NOT_RUN,
        Condition::Feature(Feature::Placeholder) => NOT_REPLACED,
        // An agent reads a skill where it is. Each host that takes an archive answers all of these.
        Condition::Bundle(_) => OK,
        // These are about one host's own features. Claude Code answers all of them.
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}

/// For a host whose documentation requires a name and a description, but says nothing about mistakes.
pub fn undocumented_parsing(parsing: Parsing) -> Effect {
    match parsing {
        Parsing::NoFrontmatter | Parsing::NoName | Parsing::NoDescription => RISK,
        Parsing::Utf16
        | Parsing::NotUtf8
        | Parsing::ByteOrderMark
        | Parsing::Crlf
        | Parsing::LoneCr
        | Parsing::TextAbove(_)
        | Parsing::Opening(..)
        | Parsing::Closing(..)
        | Parsing::Unclosed
        | Parsing::Yaml { .. } => UNKNOWN,
    }
}
