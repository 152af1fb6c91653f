//! GitHub Copilot in VS Code.

mod fields;
mod loader;
mod tokens;

use super::condition::{Condition, Feature, Field, Key, Layout};
use super::effect::{DROPPED, Effect, IGNORED, NOT_FOUND, NOT_REPLACED, NOT_RUN, OK, REFUSED, TRUNCATED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::limits;
use super::parsers::javascript;

pub const HOST: Host = Host {
    id: "vscode",
    title: "VS Code",
    kind: HostKind::Agent,
    sources: "the parser and discovery code of release 1.148.0, run without the editor, and its source",
    own_folders: &[".github/skills"],
    project_folders: &[".agents/skills", ".claude/skills", ".github/skills"],
    keys: &["argument-hint", "disable-model-invocation", "user-invocable", "context"],
    loose_keys: &[],
    loader: Loader::Simulated { load: loader::load, failure: DROPPED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

fn entry(skill: Installed) -> ListingEntry {
    listed(skill.file.folder, skill.description()).manual_only(skill.loaded.is_manual_only)
}

/// It deletes whatever is in angle brackets, and then cuts the description by UTF-16 units.
fn listed(name: &str, mut description: &str) -> ListingEntry {
    let mut kept = String::new();
    while let Some((before, rest)) = description.split_once('<')
        && let Some((inside, after)) = rest.split_once('>')
    {
        kept.extend([before, if inside.is_empty() { "<>" } else { "" }]);
        description = after;
    }
    kept.push_str(description);
    ListingEntry::new(name, &kept).truncate(javascript::chars_within(&kept, limits::DESCRIPTION), "")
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
        Condition::Feature(Feature::LoadCommand) => NOT_RUN,
        Condition::Feature(Feature::Placeholder) => NOT_REPLACED,
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}
