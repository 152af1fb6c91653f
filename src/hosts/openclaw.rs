//! OpenClaw.
//!
//! OpenClaw parses with the npm package `yaml`. If that fails, it quotes the line of a text field and tries again.

use std::ops::Range;

use super::condition::{Condition, Layout};
use super::effect::{DROPPED, Effect, NOT_FOUND};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::loaded::{LoadError, Loaded, SkillFile};
use super::parsers::javascript;
use super::parsers::library::Library;
use super::usual;
use crate::frontmatter::yaml::{MapEntry, Type};
use crate::text::lines;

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
    loader: Loader::Simulated { load, failure: DROPPED },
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

const MAX_BYTES: usize = 256_000;

pub fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = &*lines::without_lone_cr(file.lossy_utf8()?);
    if file.source.bytes().len() > MAX_BYTES {
        return Err(LoadError::new(0, "the file is over 256,000 bytes"));
    }
    let mut delimiters = lines::with_offsets(text).filter(|(_, line)| line.trim_end() == "---");
    let (Some((0, _)), Some((end, _))) = (delimiters.next(), delimiters.next()) else {
        return Err(LoadError::no_block());
    };
    let block = lines::next_start(text, 0)..end;
    let entries = parse(text, block.clone())?;
    let value = |key: &str| value(&entries, &text[block.clone()], key).filter(|value| !value.is_empty());
    let is_true = |value: String| ["true", "1", "yes", "on"].contains(&value.to_lowercase().as_str());
    Ok(Loaded {
        name: value("name"),
        description: Some(value("description").ok_or_else(|| LoadError::no_text(text, "description"))?),
        is_manual_only: value("disable-model-invocation").is_some_and(is_true),
        ..Loaded::default()
    })
}

fn parse(text: &str, block: Range<usize>) -> Result<Vec<MapEntry>, LoadError> {
    Library::Yaml2.load(text, block.clone()).or_else(|error| {
        let yaml = text[block].trim_end_matches(['\r', '\n']);
        let repaired: String = lines::with_offsets(yaml)
            .map(|(at, line)| repair(line, at + line.len() == yaml.len()).unwrap_or_else(|| line.to_owned()) + "\n")
            .collect();
        Library::Yaml2.load(&repaired, 0..repaired.len()).map_err(|_| error)
    })
}

/// Only the line at which the parser reports its error is quoted.
fn repair(line: &str, is_last: bool) -> Option<String> {
    let (key, value) = line.split_once(": ")?;
    let (key, value) = (unquoted(key), value.trim());
    let is_text_field = key == "description" || (matches!(key, "read_when" | "summary") && value.contains(": "));
    let parses = |yaml: &str| Library::Yaml2.load(yaml, 0..yaml.len()).is_ok();
    if !is_text_field || parses(line) {
        return None;
    }
    // The error of an unclosed quote or bracket is at the end of the frontmatter.
    let is_unclosed = ["\"", "'", "]", "}"].iter().any(|closer| parses(&format!("{line} {closer}")));
    if is_unclosed && !is_last {
        return None;
    }
    Some(format!("{key}: {}", serde_json::to_string(unquoted(value)).ok()?))
}

fn unquoted(text: &str) -> &str {
    ['"', '\''].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(text)
}

/// Every value becomes text. A null is replaced by what is written on the key's line.
fn value(entries: &[MapEntry], yaml: &str, key: &str) -> Option<String> {
    let as_written = yaml.lines().rev().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
    let as_written = as_written.map(|value| unquoted(value.trim()).to_owned());
    let Some(node) = MapEntry::find(entries, key).map(|entry| &entry.value) else { return as_written };
    match node.kind() {
        Type::Null => as_written,
        Type::List | Type::Map if as_written.as_ref().is_some_and(|value| value.contains(':')) => as_written,
        Type::List | Type::Map => Some(node.to_json_with(&|_, text| text.into()).to_string()),
        Type::Number => node.text().map(javascript::number),
        Type::Boolean => node.text().map(str::to_lowercase),
        _ => node.text().map(|text| javascript::trim(text).to_owned()),
    }
}
