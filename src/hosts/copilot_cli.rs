//! GitHub Copilot CLI. It parses like serde_yaml, repairs nothing, and checks the type of each field that it knows.

use serde_yaml::Value;

use super::condition::{Condition, Field, Layout};
use super::effect::{Effect, NOT_FOUND, REFUSED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::loaded::{LoadError, Loaded, SkillFile};
use super::parsers::{javascript, libyaml};
use super::{limits, usual};
use crate::text::{lines, words};

pub const HOST: Host = Host {
    id: "copilot-cli",
    title: "Copilot CLI",
    kind: HostKind::Agent,
    sources: "release 1.0.102, run",
    own_folders: &[".copilot/skills"],
    project_folders: &[".agents/skills", ".claude/skills", ".github/skills"],
    home_folders: &[".copilot/skills", ".agents/skills"],
    keys: &["allowed-tools", "argument-hint", "disable-model-invocation", "user-invocable"],
    loose_keys: &[],
    loader: Loader::Simulated { load, failure: REFUSED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

fn entry(skill: Installed) -> ListingEntry {
    let words: Vec<&str> = skill.name().split_whitespace().collect();
    ListingEntry::new(&words.join("-"), skill.description()).manual_only(skill.loaded.is_manual_only)
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(Field::UnusualName { name, .. }) if !is_valid_name(name) => REFUSED,
        Condition::Field(Field::UnusualName { name, .. }) if name.contains(' ') => {
            Effect::altered("will rename the skill")
        }
        Condition::Field(
            Field::LongName | Field::LongDescription(_) | Field::LongDescriptionInUtf16 | Field::PaddedDescription,
        ) => REFUSED,
        Condition::Layout(Layout::InAnotherSkill { .. } | Layout::DotFolder) => NOT_FOUND,
        _ => usual::effect(condition),
    }
}

/// The lines of the body that replace a missing description.
const FALLBACK_LINES: usize = 3;

pub fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = file.lossy_utf8()?;
    let block = libyaml::block(text, str::trim_end).ok_or_else(LoadError::no_block)?;
    let fields: Value = libyaml::load(text, block.clone())?;
    check_options(text, &fields)?;
    let string = |key| fields.get(key).map(|value| value.as_str().ok_or_else(|| LoadError::no_text(text, key)));
    let (name, description) = (string("name").transpose()?, string("description").transpose()?);
    let used_name = javascript::trim(name.unwrap_or(file.folder));
    if !is_valid_name(used_name) || used_name.len() > limits::NAME {
        return Err(LoadError::in_field(text, "name", "is not read as a valid name"));
    }
    if description.is_some_and(|description| description.encode_utf16().count() > limits::DESCRIPTION) {
        return Err(LoadError::in_field(text, "description", "is too long"));
    }
    let from_body = || summary(&text[lines::next_start(text, block.end)..]);
    Ok(Loaded {
        name: name.map(|_| used_name.to_owned()),
        description: Some(description.map_or_else(from_body, str::to_owned)),
        is_description_from_body: description.is_none(),
        is_manual_only: fields.get("disable-model-invocation").and_then(Value::as_bool) == Some(true),
        ..Loaded::default()
    })
}

pub fn is_valid_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.: ".contains(c))
}

fn check_options(text: &str, fields: &Value) -> Result<(), LoadError> {
    let check = |key, is_valid: fn(&Value) -> bool, problem| match fields.get(key) {
        Some(value) if !is_valid(value) => Err(LoadError::in_field(text, key, problem)),
        _ => Ok(()),
    };
    let is_tool_list =
        |value: &Value| value.as_sequence().map_or(value.is_string(), |it| it.iter().all(Value::is_string));
    check("disable-model-invocation", Value::is_bool, "is not read as a boolean")?;
    check("user-invocable", Value::is_bool, "is not read as a boolean")?;
    check("argument-hint", |value| value.is_string() || value.is_null(), "is not read as text")?;
    check("allowed-tools", is_tool_list, "is not read as text or a list of texts")
}

fn summary(body: &str) -> String {
    let prose = body.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let joined = prose.take(FALLBACK_LINES).collect::<Vec<_>>().join(" ");
    words::head(&joined, javascript::chars_within(&joined, limits::DESCRIPTION)).to_owned()
}
