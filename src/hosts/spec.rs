//! The Agent Skills specification, as its validator skills-ref checks it.

use super::condition::{Condition, Field, Layout};
use super::effect::{Effect, OK};
use super::entry::ListingEntry;
use super::host::{Host, HostKind, Loader};
use super::loaded::{LoadError, Loaded, SkillFile};
use super::parsers::library::Library;
use super::{keys, limits, names, usual};
use crate::frontmatter::yaml::MapEntry;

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
    loader: Loader::Simulated { load, failure: INVALID },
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

/// skills-ref reads the text between the first two `---`, wherever they are, and then checks the values.
fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = file.without_bom()?.utf8()?;
    let start = "---".len();
    let end = text.strip_prefix("---").and_then(|rest| rest.find("---")).ok_or_else(LoadError::no_block)? + start;
    let entries = Library::StrictYaml.load(text, start..end)?;
    let too_long = |key| Err(LoadError::in_field(text, key, "is too long"));
    if let Some(entry) = MapEntry::find(&entries, "compatibility") {
        let compatibility = entry.value.text().ok_or_else(|| LoadError::no_text(text, "compatibility"))?;
        if compatibility.chars().count() > limits::COMPATIBILITY {
            return too_long("compatibility");
        }
    }
    let string = |key| {
        let value = Library::StrictYaml.string(&entries, key).filter(|value| !value.trim().is_empty());
        value.ok_or_else(|| LoadError::no_text(text, key))
    };
    let (name, description) = (string("name")?, string("description")?);
    let normalized = names::normalize(name.trim());
    if normalized != names::normalize(file.folder) {
        return Err(LoadError::in_field(text, "name", "is not read as the folder's name"));
    }
    if names::kebab_case(&normalized) != normalized {
        return Err(LoadError::in_field(text, "name", "is not read as a valid name"));
    }
    if normalized.chars().count() > limits::NAME {
        return too_long("name");
    }
    if description.chars().count() > limits::DESCRIPTION {
        return too_long("description");
    }
    Ok(Loaded::new(name, description))
}
