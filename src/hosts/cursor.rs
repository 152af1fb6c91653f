//! Cursor. Its documentation says where skills go, but little about mistakes.

use super::condition::{Condition, Field, Key, Layout, Parsing};
use super::effect::{Effect, NOT_FOUND, OK, REFUSED, RISK, UNKNOWN};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};

pub const HOST: Host = Host {
    id: "cursor",
    title: "Cursor",
    kind: HostKind::Agent,
    sources: "its documentation, as others quote it (2026-08-20); not run",
    own_folders: &[".cursor/skills"],
    project_folders: &[".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"],
    keys: &["metadata", "paths", "disable-model-invocation"],
    loose_keys: &[],
    loader: Loader::Documented { effect: parsing, guess: None },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

fn entry(skill: Installed) -> ListingEntry {
    ListingEntry::new(skill.name(), skill.description()).manual_only(skill.loaded.is_manual_only)
}

fn parsing(parsing: Parsing) -> Effect {
    match parsing {
        // The documentation requires a name and a description, but does not say what happens without them.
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

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(field) => match field {
            Field::UnusualName { .. } | Field::LongName | Field::LongDescription(_) | Field::MetadataNotMap => UNKNOWN,
            Field::NameNotFolder { .. } => RISK,
            Field::ReservedName
            | Field::PaddedDescription
            | Field::AngleBrackets { .. }
            | Field::LongDescriptionInUtf16
            | Field::EmptyCompatibility
            | Field::LongCompatibility
            | Field::LicenseIsCollection { .. }
            | Field::NullMetadata
            | Field::NestedMetadata { .. } => OK,
        },
        Condition::Key(Key::Harmless) => OK,
        Condition::Key(Key::Needed | Key::Misspelled) => UNKNOWN,
        Condition::Layout(layout) => match layout {
            Layout::Unreadable => REFUSED,
            Layout::FileNameCase
            | Layout::NoOwnFolder
            | Layout::InAnotherSkill { .. }
            | Layout::DotFolder
            | Layout::LinkedFolder
            | Layout::LinkedFile => UNKNOWN,
            Layout::FileName => NOT_FOUND,
            Layout::InCategory { .. } | Layout::ReservedFolder | Layout::SecondSkillFile => OK,
        },
        Condition::Bundle(_) => OK,
        Condition::Feature(_) => UNKNOWN,
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}
