//! Nous Research's Hermes Agent.

mod loader;

use super::condition::{Condition, Feature};
use super::effect::{DROPPED, Effect};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::usual;

pub const HOST: Host = Host {
    id: "hermes",
    title: "Hermes",
    kind: HostKind::Agent,
    sources: "release 0.19.0, whose prompt builder was run, and its source",
    own_folders: &[".hermes/skills"],
    project_folders: &[],
    home_folders: &[".hermes/skills"],
    keys: &[
        "metadata", "compatibility", "platforms", "environments", "prerequisites", "setup",
        "required_environment_variables", "required_credential_files", "tags", "related_skills",
    ],
    // Its guide for authors asks for these.
    loose_keys: &["version", "author"],
    loader: Loader::Simulated { load: loader::load, failure: DROPPED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

/// Nearly every description is longer, so this cut is shown by `show` and is not a finding.
const LISTED_CHARS: usize = 60;

fn entry(skill: Installed) -> ListingEntry {
    let entry = ListingEntry::new(skill.name(), skill.description().trim_matches(['\'', '"']));
    if entry.description.chars().count() > LISTED_CHARS {
        entry.truncate(LISTED_CHARS - "...".len(), "...")
    } else {
        entry
    }
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Feature(Feature::LoadCommand) => Effect::altered("will run it only if `inline_shell` is on"),
        _ => usual::effect(condition),
    }
}
