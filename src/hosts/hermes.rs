//! Nous Research's Hermes Agent.
//!
//! Hermes parses with PyYAML on libyaml. If that fails, it splits each line at its first colon. It refuses no file.

use std::collections::BTreeMap;

use serde_yaml::Value;

use super::condition::{Condition, Feature};
use super::effect::{DROPPED, Effect};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::loaded::{LoadError, Loaded, SkillFile};
use super::parsers::constructs::{self, Construct};
use super::parsers::{self};
use super::usual;
use crate::frontmatter::yaml::{self, Node, Style, Type};
use crate::text::lines;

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
    loader: Loader::Simulated { load, failure: DROPPED },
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

#[expect(clippy::unnecessary_wraps, reason = "all loaders have one signature")]
pub fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = lines::without_lone_cr(file.utf8().unwrap_or_default());
    let yaml = block(&text).unwrap_or_default();
    let root = yaml::parse(yaml, 0..yaml.len()).ok().flatten();
    let found = constructs::find(yaml, 0..yaml.len(), root.as_ref().map_or(&[], Node::entries));
    let fields = if found.iter().any(|(construct, _)| *construct == Construct::BadTag) { None } else { parse(yaml) };
    let value = |key: &str| match &fields {
        Some(fields) => fields.get(key).map(|value| as_yaml_1_1(value, root.as_ref().and_then(|root| root.get(key)))),
        None => scan(yaml, key).map(Value::from),
    };
    let description = value("description").filter(is_truthy).map(|value| python_str(&value));
    Ok(Loaded {
        name: value("name").map(|value| python_str(&value)),
        description: Some(description.unwrap_or_default()),
        ..Loaded::default()
    })
}

/// From the opening dashes to the next line of only `---`, which must have a line ending.
fn block(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("---")?;
    let is_closing = |(at, line): &(usize, &str)| *at > 0 && line.trim_end() == "---" && rest[*at..].contains('\n');
    Some(&rest[..lines::with_offsets(rest).find(is_closing)?.0 - 1])
}

/// serde_yaml is a port of libyaml. `None` if PyYAML would raise an error; a root that is no map has no fields.
fn parse(yaml: &str) -> Option<BTreeMap<String, Value>> {
    match serde_yaml::from_str::<BTreeMap<String, Value>>(yaml) {
        Ok(fields) => fields.values().all(can_construct).then_some(fields),
        Err(_) => serde_yaml::from_str::<Value>(yaml).ok().filter(|root| !root.is_mapping()).map(|_| BTreeMap::new()),
    }
}

/// Whether PyYAML can make a Python value of it.
fn can_construct(value: &Value) -> bool {
    match value {
        Value::Tagged(tagged) => tagged.tag == "!",
        Value::String(text) => !matches!(text.as_str(), "=" | "<<") && !parsers::is_impossible_date(text),
        Value::Sequence(items) => items.iter().all(can_construct),
        Value::Mapping(map) => map.iter().all(|(key, it)| !key.is_mapping() && !key.is_sequence() && can_construct(it)),
        Value::Null | Value::Bool(_) | Value::Number(_) => true,
    }
}

/// serde_yaml gives a scalar the type that it has in YAML 1.2, and PyYAML the one that it has in YAML 1.1.
fn as_yaml_1_1(value: &Value, node: Option<&Node>) -> Value {
    let Some((node, text)) = node.and_then(|node| Some((node, node.text()?))) else { return value.clone() };
    match (parsers::legacy_type(node).unwrap_or(node.kind()), integer(text)) {
        _ if node.style != Style::Plain || node.tag.is_some() => text.into(),
        (Type::Boolean, _) => matches!(text.to_lowercase().as_str(), "true" | "yes" | "on").into(),
        (Type::Number, Some(integer)) => integer.into(),
        (Type::Number, None) if !text.contains('.') => text.into(),
        _ => value.clone(),
    }
}

fn integer(text: &str) -> Option<i64> {
    let digits = text.replace('_', "");
    let prefixed = [("0x", 16), ("0b", 2), ("0", 8)]
        .iter()
        .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, *radix)));
    match prefixed {
        Some((rest, radix)) if !rest.is_empty() => i64::from_str_radix(rest, radix).ok(),
        // `12:30` is in base 60.
        _ => digits.split(':').try_fold(0_i64, |sum, part| sum.checked_mul(60)?.checked_add(part.parse().ok()?)),
    }
}

fn scan<'a>(yaml: &'a str, key: &str) -> Option<&'a str> {
    let mut fields = yaml.lines().rev().filter_map(|line| line.split_once(':'));
    fields.find(|(written, _)| written.trim() == key).map(|(_, value)| value.trim())
}

fn is_truthy(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::Sequence(items) => !items.is_empty(),
        Value::Mapping(map) => !map.is_empty(),
        Value::Bool(true) | Value::String(_) | Value::Tagged(_) => true,
    }
}

/// What Python's `str` makes of a value.
fn python_str(value: &Value) -> String {
    let repr = |value: &Value| match value.as_str() {
        Some(text) if text.contains('\'') && !text.contains('"') => format!("\"{text}\""),
        Some(text) => format!("'{text}'"),
        None => python_str(value),
    };
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Sequence(items) => format!("[{}]", items.iter().map(repr).collect::<Vec<_>>().join(", ")),
        Value::Mapping(map) => {
            let entries: Vec<_> = map.iter().map(|(key, value)| format!("{}: {}", repr(key), repr(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        Value::Tagged(tagged) => python_str(&tagged.value),
    }
}
