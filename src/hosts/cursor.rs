//! Cursor. Its documentation says where skills go, but little about mistakes.

use super::condition::{Condition, Field, Key, Layout};
use super::effect::{Effect, RISK, UNKNOWN};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::usual;

pub const HOST: Host = Host {
    id: "cursor",
    title: "Cursor",
    kind: HostKind::Agent,
    sources: "its documentation, as others quote it (2026-08-20); not run",
    own_folders: &[".cursor/skills"],
    project_folders: &[".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"],
    home_folders: &[".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"],
    keys: &["metadata", "paths", "disable-model-invocation"],
    loose_keys: &[],
    loader: Loader::Documented { effect: usual::undocumented_parsing, guess: None },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

fn entry(skill: Installed) -> ListingEntry {
    ListingEntry::new(skill.name(), skill.description()).manual_only(skill.loaded.is_manual_only)
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(
            Field::UnusualName { .. } | Field::LongName | Field::LongDescription(_) | Field::MetadataNotMap,
        ) => UNKNOWN,
        Condition::Field(Field::NameNotFolder { .. }) => RISK,
        Condition::Key(Key::Needed | Key::Misspelled) | Condition::Feature(_) => UNKNOWN,
        Condition::Layout(
            Layout::FileNameCase
            | Layout::NoOwnFolder
            | Layout::InAnotherSkill { .. }
            | Layout::DotFolder
            | Layout::LinkedFolder
            | Layout::LinkedFile,
        ) => UNKNOWN,
        _ => usual::effect(condition),
    }
}
