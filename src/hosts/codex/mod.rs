//! OpenAI's Codex.
//!
//! Codex parses with serde_yaml. If that fails, it quotes some values and tries again.

pub mod listing;
mod settings;

use serde::Deserialize;

use super::condition::{Condition, Field, Layout, Plugin};
use super::effect::{Effect, NOT_FOUND, REFUSED, SEPARATE_SKILL, TRUNCATED};
use super::host::{Host, HostKind, Loader};
use super::loaded::{LoadError, Loaded, SkillFile};
use super::parsers::libyaml;
use super::{limits, usual};
use crate::text::{lines, words};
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
    loader: Loader::Simulated { load, failure: REFUSED },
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
        Condition::Plugin(Plugin::InvalidCodexEntry) => Effect::rejected("will not install the plugin"),
        Condition::Plugin(Plugin::BadCodexSkillsPath) => Effect::rejected("will load no skill from this path"),
        Condition::Plugin(Plugin::OtherVersion) => Effect::advice("will show this version"),
        Condition::Plugin(Plugin::NestedAgentPluginSkill) => NOT_FOUND,
        Condition::Plugin(Plugin::LongAgentPluginSkill) => TRUNCATED,
        _ => usual::effect(condition),
    }
}

/// All that Codex reads; the types decide what it refuses.
#[derive(Deserialize)]
struct Fields {
    name: Option<String>,
    description: Option<String>,
    #[serde(default, rename = "metadata")]
    _metadata: Metadata,
}

#[derive(Default, Deserialize)]
struct Metadata {
    #[serde(rename = "short-description")]
    _short_description: Option<String>,
}

pub fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = file.without_bom()?.utf8()?;
    let block = libyaml::block(text, str::trim).ok_or_else(LoadError::no_block)?;
    let fields: Fields = libyaml::load(text, block.clone()).or_else(|error| {
        let repaired = repair(&text[block]);
        libyaml::load(&repaired, 0..repaired.len()).map_err(|_| error)
    })?;
    let name = fields.name.filter(|name| !name.trim().is_empty());
    if words::one_line(name.as_deref().unwrap_or(file.folder)).chars().count() > limits::NAME {
        return Err(LoadError::in_field(text, "name", "is too long"));
    }
    match fields.description.filter(|description| !description.trim().is_empty()) {
        None => Err(LoadError::no_text(text, "description")),
        description => Ok(Loaded { name, description, ..Loaded::default() }),
    }
}

/// Quotes the values that look like prose, line by line, even those that were already valid.
fn repair(yaml: &str) -> String {
    let mut block_indent = None;
    let repaired = yaml.lines().map(|line| {
        let indent = lines::leading_spaces(line);
        block_indent = block_indent.filter(|outer| indent > *outer || line.trim().is_empty());
        if block_indent.is_some() {
            return line.to_owned();
        }
        match split(line) {
            Some([_, value, _]) if value.starts_with(['|', '>']) => block_indent = Some(indent),
            Some([head, value, comment]) if needs_quotes(value) => {
                return format!("{head}'{}'{comment}", value.replace('\'', "''"));
            }
            _ => {}
        }
        line.to_owned()
    });
    repaired.map(|line| line + "\n").collect()
}

/// Splits a `key: value # comment` line into those three parts.
fn split(line: &str) -> Option<[&str; 3]> {
    let (key, rest) = line.split_once(':')?;
    if key.trim().is_empty() || !rest.starts_with(char::is_whitespace) {
        return None;
    }
    let hash = rest.match_indices('#').map(|(at, _)| at).find(|at| rest[..*at].ends_with(char::is_whitespace));
    let (start, value) = (line.len() - rest.trim_start().len(), rest[..hash.unwrap_or(rest.len())].trim());
    Some([&line[..start], value, if hash.is_some() { &line[start + value.len()..] } else { "" }])
}

fn needs_quotes(value: &str) -> bool {
    let has_colon = value.split(':').skip(1).any(|after| after.starts_with(char::is_whitespace));
    let starts_badly =
        || value.starts_with(['[', '{', '@', '`']) && serde_yaml::from_str::<serde_yaml::Value>(value).is_err();
    !value.starts_with(['"', '\'']) && (has_colon || starts_badly())
}
