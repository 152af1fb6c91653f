//! OpenCode.

mod loader;

use super::condition::{Condition, Feature, Layout};
use super::effect::{DROPPED, Effect, SEPARATE_SKILL};
use super::entry::ListingEntry;
use super::host::{Host, HostKind, Loader};
use super::usual;

pub const HOST: Host = Host {
    id: "opencode",
    title: "OpenCode",
    kind: HostKind::Agent,
    sources: "release 1.19.5, run, and its source",
    own_folders: &[".opencode/skills", ".opencode/skill"],
    project_folders: &[".agents/skills", ".claude/skills", ".opencode/skills", ".opencode/skill"],
    home_folders: &[".config/opencode/skills", ".opencode/skills", ".agents/skills", ".claude/skills"],
    keys: &[],
    loose_keys: &[],
    loader: Loader::Simulated { load: loader::load, failure: DROPPED },
    effect,
    entry: ListingEntry::unchanged,
    budget: None,
    tokenizer: None,
};

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Layout(Layout::SecondSkillFile) => SEPARATE_SKILL,
        // When the user starts the skill, it runs the commands and replaces `$ARGUMENTS`, but no variable.
        Condition::Feature(Feature::LoadCommand) => Effect::altered("will not run it when the model starts the skill"),
        Condition::Feature(Feature::Placeholder) => {
            Effect::altered("will not replace it when the model starts the skill")
        }
        _ => usual::effect(condition),
    }
}
