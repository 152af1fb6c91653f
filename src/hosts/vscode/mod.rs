//! GitHub Copilot in VS Code.

mod fields;
mod loader;
mod tokens;

use super::condition::{Condition, Field, Layout};
use super::effect::{DROPPED, Effect, NOT_FOUND, TRUNCATED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::limits;
use super::parsers::javascript;
use super::usual;

pub const HOST: Host = Host {
    id: "vscode",
    title: "VS Code",
    kind: HostKind::Agent,
    sources: "the parser and discovery code of release 1.148.0, run without the editor, and its source",
    own_folders: &[".github/skills"],
    project_folders: &[".agents/skills", ".claude/skills", ".github/skills"],
    home_folders: &[".copilot/skills", ".agents/skills", ".claude/skills"],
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
        Condition::Field(Field::LongDescription(text)) if listed("", text).truncated_chars > 0 => TRUNCATED,
        Condition::Field(Field::NameNotFolder { .. }) => Effect::altered("will use the folder's name"),
        Condition::Field(Field::AngleBrackets { .. }) => Effect::altered("will remove that text"),
        Condition::Layout(Layout::NoOwnFolder | Layout::InCategory { .. } | Layout::InAnotherSkill { .. }) => NOT_FOUND,
        _ => usual::effect(condition),
    }
}
