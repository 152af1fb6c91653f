//! GitHub Copilot in VS Code.

use super::condition::{Condition, Field, Key, Layout, Parsing, Yaml};
use super::effect::{Effect, IGNORED, NOT_FOUND, OK, REFUSED, TRUNCATED, UNKNOWN, UNLISTED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::limits;
use crate::text::words;

pub const HOST: Host = Host {
    id: "vscode",
    title: "VS Code",
    kind: HostKind::Agent,
    sources: "its documentation (2026-07-29) and its source at 004b38b6; not run",
    own_folders: &[".github/skills"],
    project_folders: &[".agents/skills", ".claude/skills", ".github/skills"],
    keys: &["argument-hint", "disable-model-invocation", "user-invocable", "context"],
    loose_keys: &[],
    loader: Loader::Documented { effect: parsing, guess: None },
    effect,
    entry,
    budget: None,
};

fn entry(skill: Installed) -> ListingEntry {
    listed(skill.file.folder, skill.description()).manual_only(skill.loaded.is_manual_only)
}

/// It deletes whatever is in angle brackets, and then cuts the description by UTF-16 units.
fn listed(name: &str, mut description: &str) -> ListingEntry {
    let mut kept = String::new();
    while let Some((before, after)) = words::in_angle_brackets(description).and_then(|tag| description.split_once(tag))
    {
        kept.push_str(before);
        description = after;
    }
    kept.push_str(description);
    let ends = kept.chars().scan(0, |units, character| {
        *units += character.len_utf16();
        Some(*units)
    });
    ListingEntry::new(name, &kept).truncate(ends.take_while(|units| *units <= limits::DESCRIPTION).count(), "")
}

fn parsing(parsing: Parsing) -> Effect {
    match parsing {
        Parsing::NoFrontmatter | Parsing::NoDescription => UNLISTED,
        Parsing::Yaml { mistake: Yaml::Empty, key: "description", .. } => UNLISTED,
        Parsing::NoName | Parsing::Yaml { mistake: Yaml::Empty | Yaml::CompatibilityIsCollection, .. } => OK,
        _ => UNKNOWN,
    }
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(field) => match field {
            Field::LongDescription(description) if listed("", description).truncated_chars > 0 => TRUNCATED,
            Field::NameNotFolder { .. } => Effect::altered("will use the folder's name"),
            Field::AngleBrackets { .. } => Effect::altered("will remove that text"),
            Field::UnusualName { .. }
            | Field::LongName
            | Field::ReservedName
            | Field::LongDescription(_)
            | Field::PaddedDescription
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
            | Layout::NoOwnFolder
            | Layout::InCategory { .. }
            | Layout::InAnotherSkill { .. } => NOT_FOUND,
            Layout::DotFolder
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
