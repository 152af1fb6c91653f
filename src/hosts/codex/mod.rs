//! OpenAI's Codex.

pub mod listing;
mod loader;
mod settings;

use super::condition::{Condition, Field, Layout, Plugin};
use super::effect::{Effect, NOT_FOUND, REFUSED, SEPARATE_SKILL, TRUNCATED};
use super::host::{Host, HostKind, Loader};
use super::{limits, usual};
use crate::tokens::Tokenizer;

pub const HOST: Host = Host {
    id: "codex",
    title: "Codex",
    kind: HostKind::Agent,
    sources: "release 0.177.3, run, and its source",
    own_folders: &[".codex/skills"],
    project_folders: &[".agents/skills", ".codex/skills"],
    home_folders: &[".agents/skills", ".codex/skills"],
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
        Condition::Field(Field::LongDescription(description)) if listing::is_truncated(description) => TRUNCATED,
        Condition::Field(Field::NestedMetadata { has_short_description: true, .. }) => REFUSED,
        Condition::Field(Field::LongName | Field::NullMetadata | Field::MetadataNotMap) => REFUSED,
        Condition::Layout(Layout::InCategory { depth } | Layout::InAnotherSkill { depth })
            if depth > limits::CODEX_DEPTH =>
        {
            NOT_FOUND
        }
        Condition::Layout(Layout::DotFolder | Layout::LinkedFile) => NOT_FOUND,
        Condition::Layout(Layout::SecondSkillFile) => SEPARATE_SKILL,
        Condition::Plugin(Plugin::InvalidCodexManifest) => Effect::rejected("will not load the plugin"),
        Condition::Plugin(Plugin::NestedAgentPluginSkill) => NOT_FOUND,
        Condition::Plugin(Plugin::LongAgentPluginSkill) => TRUNCATED,
        _ => usual::effect(condition),
    }
}
