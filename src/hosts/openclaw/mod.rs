//! OpenClaw.

mod loader;

use super::condition::{Condition, Layout};
use super::effect::{DROPPED, Effect, NOT_FOUND};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::usual;

pub const HOST: Host = Host {
    id: "openclaw",
    title: "OpenClaw",
    kind: HostKind::Agent,
    sources: "release 2026.9.6, whose loader and prompt builder were run, and its source",
    own_folders: &[".openclaw/skills"],
    project_folders: &["skills", ".agents/skills"],
    home_folders: &[".agents/skills", ".openclaw/skills"],
    keys: &[
        "metadata", "homepage", "user-invocable", "disable-model-invocation", "command-dispatch", "command-tool",
        "command-arg-mode",
    ],
    loose_keys: &[],
    loader: Loader::Simulated { load: loader::load, failure: DROPPED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

const MAX_DEPTH: usize = 6;

fn entry(skill: Installed) -> ListingEntry {
    ListingEntry::new(skill.name(), skill.description()).manual_only(skill.loaded.is_manual_only)
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Layout(Layout::InCategory { depth }) if depth > MAX_DEPTH => NOT_FOUND,
        Condition::Layout(
            Layout::InAnotherSkill { .. } | Layout::DotFolder | Layout::LinkedFolder | Layout::LinkedFile,
        ) => NOT_FOUND,
        _ => usual::effect(condition),
    }
}
