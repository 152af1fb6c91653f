//! The Agent Skills specification, as its validator skills-ref checks it.

mod loader;

use super::condition::{Condition, Field, Layout};
use super::effect::{Effect, OK};
use super::entry::ListingEntry;
use super::host::{Host, HostKind, Loader};
use super::keys;
use super::usual;

const INVALID: Effect = Effect::rejected("does not allow this");
const OFF_SPEC: Effect = Effect::advice("expects a different value");

pub const HOST: Host = Host {
    id: "spec",
    title: "the spec",
    kind: HostKind::Standard { validator: "skills-ref" },
    sources: "agentskills.io/specification (2026-08-04), as skills-ref 0.1.1 checks it when run",
    // Many hosts read this folder, so it implies none of them.
    own_folders: &[".agents/skills"],
    project_folders: &[],
    home_folders: &[],
    keys: &keys::IN_SPEC,
    loose_keys: &[],
    loader: Loader::Simulated { load: loader::load, failure: INVALID },
    effect,
    entry: ListingEntry::unchanged,
    budget: None,
    tokenizer: None,
};

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(
            Field::UnusualName { is_valid_in_spec: false, .. }
            | Field::LongName
            | Field::NameNotFolder { .. }
            | Field::LongDescription(_)
            | Field::PaddedDescription
            | Field::LongCompatibility
            | Field::LicenseIsCollection { is_in_brackets: true },
        ) => INVALID,
        // Brackets in `metadata` have a finding of their own.
        Condition::Field(
            Field::EmptyCompatibility
            | Field::LicenseIsCollection { is_in_brackets: false }
            | Field::MetadataNotMap
            | Field::NestedMetadata { is_in_brackets: false, .. },
        ) => OFF_SPEC,
        Condition::Layout(Layout::Unreadable | Layout::FileNameCase | Layout::FileName) => INVALID,
        // skills-ref refuses other keys, but the spec's text does not.
        Condition::Key(_) | Condition::Feature(_) => OK,
        _ => usual::effect(condition),
    }
}
