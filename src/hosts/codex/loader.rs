//! Codex parses with serde_yaml. If that fails, it quotes some values and tries again.

use serde::Deserialize;

use crate::hosts::limits;
use crate::hosts::loaded::{LoadError, Loaded, SkillFile};
use crate::hosts::parsers::libyaml;
use crate::text::{lines, words};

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
