//! Google's Gemini CLI.
//!
//! Gemini CLI parses with js-yaml. If that gives no name and description as strings, it scans the lines instead.

use super::condition::{Condition, Field, Layout};
use super::effect::{DROPPED, Effect, NOT_FOUND};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::loaded::{LoadError, Loaded, SkillFile, strict_block};
use super::parsers::javascript;
use super::parsers::library::Library;
use super::usual;

pub const HOST: Host = Host {
    id: "gemini",
    title: "Gemini CLI",
    kind: HostKind::Agent,
    sources: "release 0.61.0, run, and its source",
    own_folders: &[".gemini/skills"],
    project_folders: &[".agents/skills", ".gemini/skills"],
    home_folders: &[".agents/skills", ".gemini/skills"],
    keys: &[],
    loose_keys: &[],
    loader: Loader::Simulated { load, failure: DROPPED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

/// It replaces these characters of a name with hyphens.
const REPLACED_IN_NAME: [char; 9] = [':', '/', '\\', '<', '>', '*', '?', '"', '|'];

fn entry(skill: Installed) -> ListingEntry {
    ListingEntry::new(&skill.name().replace(REPLACED_IN_NAME, "-"), skill.description())
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(Field::UnusualName { name, .. }) if name.contains(REPLACED_IN_NAME) => {
            Effect::altered("will rename the skill")
        }
        Condition::Layout(Layout::InCategory { .. } | Layout::InAnotherSkill { .. } | Layout::DotFolder) => NOT_FOUND,
        _ => usual::effect(condition),
    }
}

pub fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = file.without_bom()?.lossy_utf8()?;
    let block = strict_block(text).ok_or_else(LoadError::no_block)?;
    let after = text[block.end..].trim_start_matches(['\r', '\n']).get("---".len()..).unwrap_or_default();
    let has_body = after.starts_with('\n') || after.starts_with("\r\n");
    let parsed = Library::JsYaml4.load(text, block.clone()).and_then(|entries| {
        let string = |key| Library::JsYaml4.string(&entries, key).ok_or_else(|| LoadError::no_text(text, key));
        Ok((string("name")?.to_owned(), string("description")?.to_owned()))
    });
    let (name, description) = parsed.or_else(|error| scan(&text[block]).ok_or(error))?;
    Ok(Loaded { is_body_lost: !has_body, ..Loaded::new(name, description) })
}

/// The name and description that the line scanner finds. It takes the last of each, at any indent, and keeps quotes.
fn scan(yaml: &str) -> Option<(String, String)> {
    let (mut name, mut description) = (None, None);
    let mut lines = yaml.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(value) = value_of(line, "name:") {
            name = Some(value.to_owned());
        } else if let Some(value) = value_of(line, "description:") {
            let continues = |next: &&str| {
                next.starts_with([' ', '\t'])
                    && next.trim_start_matches([' ', '\t']).starts_with(|c| !javascript::is_whitespace(c))
            };
            let more = std::iter::from_fn(|| lines.next_if(continues)).map(javascript::trim);
            description = Some(std::iter::once(value).chain(more).collect::<Vec<_>>().join(" "));
        }
    }
    name.zip(description)
}

/// In a JavaScript regex, CR, U+2028 and U+2029 also end a line, so a value that contains one does not match.
fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let value = line
        .trim_start_matches(javascript::is_whitespace)
        .strip_prefix(key)?
        .trim_start_matches(javascript::is_whitespace);
    (!value.contains(['\r', '\u{2028}', '\u{2029}'])).then(|| value.trim_end_matches(javascript::is_whitespace))
}
