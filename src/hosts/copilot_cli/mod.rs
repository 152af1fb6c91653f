//! GitHub Copilot CLI.

use super::condition::{Condition, Field, Key, Layout, Parsing, Yaml};
use super::effect::{Effect, IGNORED, NOT_FOUND, OK, REFUSED, UNKNOWN};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};

pub const HOST: Host = Host {
    id: "copilot-cli",
    title: "Copilot CLI",
    kind: HostKind::Agent,
    sources: "its changelog (2026-08-03) and users' reports; not run",
    own_folders: &[".copilot/skills"],
    project_folders: &[".agents/skills", ".claude/skills", ".github/skills"],
    keys: &["allowed-tools", "argument-hint", "disable-model-invocation"],
    loose_keys: &[],
    loader: Loader::Documented { effect: parsing, guess: None },
    effect,
    entry,
    budget: None,
};

fn entry(skill: Installed) -> ListingEntry {
    ListingEntry::new(skill.name(), skill.description()).manual_only(skill.loaded.is_manual_only)
}

fn parsing(parsing: Parsing) -> Effect {
    match parsing {
        Parsing::ByteOrderMark | Parsing::NoName | Parsing::NoDescription => OK,
        Parsing::Yaml { mistake: Yaml::Empty, key: "name", .. } => REFUSED,
        Parsing::Yaml { mistake: Yaml::HintIsCollection, .. } => REFUSED,
        Parsing::Yaml { mistake: Yaml::CompatibilityIsCollection | Yaml::ToolsAsList, .. } => OK,
        _ => UNKNOWN,
    }
}

fn is_valid_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.: ".contains(c))
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(field) => match field {
            Field::UnusualName { name, .. } if !is_valid_name(name) => REFUSED,
            Field::LongName | Field::LongDescription(_) => REFUSED,
            Field::UnusualName { .. }
            | Field::ReservedName
            | Field::NameNotFolder { .. }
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
        Condition::Key(Key::Needed) => UNKNOWN,
        Condition::Key(Key::Misspelled) => IGNORED,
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
        Condition::Feature(_) => UNKNOWN,
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}
