//! Loads a whole file as each host would, and compares the result with what its author meant.

use super::library::Library;
use super::loaded::{LoadError, Loaded, strict_block};
use super::{codex, gemini, opencode, skills_ref};
use crate::hosts::Effect;
use crate::hosts::effects::{DROPPED, GARBLED, INVALID, MISREAD, NO_BODY, OK, REFUSED, RISK, TRUNCATED, UNLISTED};
use crate::skill::Skill;
use crate::skill::frontmatter::yaml::{Type, is_control};
use crate::skill::frontmatter::{SyntaxErrorKind, cut_by_comment};
use crate::target::Target;
use crate::text::source::{Encoding, Source};

pub struct LoadResult {
    pub host: Target,
    pub effect: Effect,
    /// Why the effect is not fine.
    pub error: Option<LoadError>,
    /// Whether the result also covers the encoding and the `---` lines, or only the YAML between them.
    pub covers_file: bool,
}

/// A result for each host whose loader is known.
pub fn load_results(skill: &Skill) -> Vec<LoadResult> {
    let (text, frontmatter) = (skill.text(), &skill.frontmatter);
    let block = frontmatter.block.as_ref();
    let is_within_limits = frontmatter.over_limit.is_none()
        && block.is_none_or(|block| codex::is_within_limits(&text[block.yaml.clone()]));
    if !is_within_limits {
        return Vec::new();
    }
    let Ok(source) = skill.main().source() else { return Vec::new() };
    let Source { encoding, has_bom, .. } = *source;
    // Node.js replaces bytes that it cannot decode; Python and Rust fail.
    let is_utf8 = encoding == Encoding::Utf8;
    let node_decodes = matches!(encoding, Encoding::Utf8 | Encoding::InvalidUtf8(_));
    let text_if = |decodes: bool| if decodes { Ok(text) } else { Err(LoadError::no_block()) };
    let whole_file = [
        (Target::Spec, INVALID, text_if(is_utf8 && !has_bom).and_then(skills_ref::load)),
        (Target::Codex, REFUSED, text_if(is_utf8 && !has_bom).and_then(|text| codex::load(text, &skill.folder_name))),
        (Target::Gemini, DROPPED, text_if(node_decodes && !has_bom).and_then(gemini::load)),
        (Target::NpxSkills, REFUSED, text_if(node_decodes).and_then(npx_skills)),
    ];
    let mut results = Vec::from(whole_file.map(|(host, failure, loaded)| to_result(skill, host, failure, loaded)));
    if let Some(yaml) = block.filter(|block| block.closing.is_some()).map(|block| block.yaml.clone()) {
        let yaml_only = to_result(skill, Target::OpenCode, DROPPED, opencode::load(text, yaml.clone()));
        results.push(LoadResult { covers_file: false, ..yaml_only });
        if let Err(error) = load_with(Library::PyYaml, text, yaml) {
            let at_risk = |host| LoadResult { host, effect: RISK, error: Some(error.clone()), covers_file: false };
            results.extend([Target::ClaudeAi, Target::Api].map(at_risk));
        }
    }
    results
}

fn npx_skills(text: &str) -> Result<Loaded, LoadError> {
    load_with(Library::Yaml2, text, strict_block(text).ok_or_else(LoadError::no_block)?)
}

/// A loader that repairs nothing, and requires both fields as strings.
fn load_with(library: Library, text: &str, block: std::ops::Range<usize>) -> Result<Loaded, LoadError> {
    let entries = library.load(text, block)?;
    let string = |key| {
        let value = library.string(&entries, key).filter(|value| !value.is_empty());
        value.map(str::to_owned).ok_or_else(|| LoadError::no_text(text, key))
    };
    Ok(Loaded { name: Some(string("name")?), description: Some(string("description")?), has_body: true })
}

fn to_result(skill: &Skill, host: Target, failure: Effect, loaded: Result<Loaded, LoadError>) -> LoadResult {
    let change = match loaded {
        Ok(loaded) => worst_change(skill, host, &loaded),
        Err(error) => Some((failure, error)),
    };
    let (effect, error) = change.map_or((OK, None), |(effect, error)| (effect, Some(error)));
    LoadResult { host, effect, error, covers_file: true }
}

/// The worst difference between `loaded` and the skill that the author intended.
fn worst_change(skill: &Skill, host: Target, loaded: &Loaded) -> Option<(Effect, LoadError)> {
    let text = skill.text();
    // The name rules check only the intended name, so a different loaded name is checked here.
    let other_name = loaded.name.as_deref().map(str::trim).filter(|read| Some(*read) != skill.frontmatter.text("name"));
    if host == Target::Spec && other_name.is_some_and(|name| name != skill.folder_name) {
        return Some((INVALID, LoadError::in_field(text, "name", "is not read as the folder's name")));
    }
    let block = skill.frontmatter.block.as_ref().filter(|block| !block.opening_has_field)?;
    let Some(description) = &loaded.description else {
        return Some((UNLISTED, LoadError::no_text(text, "description")));
    };
    if !loaded.has_body && !skill.body().trim().is_empty() {
        return Some((NO_BODY, LoadError::new(block.yaml.end, "the body is not found")));
    }
    let is_undecoded = skill.main().source().is_ok_and(|source| source.encoding != Encoding::Utf8);
    [("name", loaded.name.as_ref()), ("description", Some(description))].into_iter().find_map(|(key, read)| {
        let read = read?;
        let effect = if is_undecoded && read.contains(char::REPLACEMENT_CHARACTER) {
            GARBLED
        } else if is_as_intended(skill, key, read) {
            return None;
        } else if intended(skill, key).is_some_and(|intended| intended.starts_with(read.trim())) {
            TRUNCATED
        } else {
            MISREAD
        };
        Some((effect, LoadError::in_field(text, key, "is not read as it is written")))
    })
}

/// What the author meant a field to say.
fn intended<'a>(skill: &'a Skill, key: &str) -> Option<&'a str> {
    let (text, entry) = (skill.text(), skill.frontmatter.entry(key)?);
    let is_unclosed = || {
        skill
            .frontmatter
            .syntax_errors
            .iter()
            .any(|syntax_error| syntax_error.kind == SyntaxErrorKind::UnclosedQuote && syntax_error.key == key)
    };
    Some(match (cut_by_comment(text, entry), entry.value.kind()) {
        (Some((whole, _)), _) => &text[whole],
        (None, Type::List | Type::Map | Type::Unreadable) => &text[entry.value.span.clone()],
        // A quote that is never closed may be part of the text.
        (None, _) if is_unclosed() => &text[entry.value.span.clone()],
        (None, _) => entry.value.text()?,
    })
}

/// Compares without whitespace and control characters, which do not change the meaning.
pub fn is_as_intended(skill: &Skill, key: &str, read: &str) -> bool {
    let visible = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '_' || is_control(c), "");
    intended(skill, key).is_some_and(|intended| visible(intended) == visible(read))
}
