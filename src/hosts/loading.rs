//! Loads a whole file as a host would, and compares the result with what its author meant.

use super::effect::{Effect, FROM_BODY, GARBLED, MISREAD, NO_BODY, NO_FIELDS, RISK, TRUNCATED, UNLISTED};
use super::host::{Host, Loader};
use super::keys;
use super::loaded::{LoadError, Loaded, SkillFile};
use crate::frontmatter::yaml::{MapEntry, Node, Style, Type, is_control};
use crate::frontmatter::{SyntaxErrorKind, cut_by_comment};
use crate::limits;
use crate::text::lines;
use crate::text::source::Encoding;

/// serde_yaml is slow on deeply nested brackets and does not limit aliases, so larger inputs are not given to it.
const MAX_BRACKETS_AND_ALIASES: usize = 2_000;

const MANUAL_ONLY: &str = "disable-model-invocation";
const NO_FIELDS_NOT_MANUAL: Effect =
    Effect::broken("will lose every field, `disable-model-invocation` too, so the model can start the skill");
const NOT_MANUAL: Effect = Effect::broken("will lose `disable-model-invocation`, so the model can start the skill");
const LATER_FIELDS_LOST: Effect = Effect::broken("will end the frontmatter there, and lose the fields below");

const NAME_ONLY: Effect = Effect::broken("will list the skill with no description");

/// The worst thing that a host does to a file, and where it goes wrong.
#[derive(Clone, Debug)]
pub struct Problem {
    pub effect: Effect,
    pub error: LoadError,
}

/// Whether the loaders can be run on the file in a short time.
pub fn is_within_limits(file: SkillFile) -> bool {
    let yaml = file.frontmatter.block.as_ref().map_or("", |block| &file.text()[block.yaml.clone()]);
    file.frontmatter.over_limit.is_none() && is_safe_to_parse(yaml)
}

pub fn is_safe_to_parse(yaml: &str) -> bool {
    yaml.len() <= limits::FRONTMATTER_BYTES && yaml.matches(['[', '{', '*']).count() <= MAX_BRACKETS_AND_ALIASES
}

/// What the host reads. If it has no simulated loader or refuses the file, that is what the author meant.
pub fn load(host: &Host, file: SkillFile) -> Loaded {
    if let Loader::Simulated { load, .. } = host.loader
        && is_within_limits(file)
        && let Ok(loaded) = load(file)
    {
        return loaded;
    }
    Loaded::as_written(file.frontmatter)
}

/// `None` if the host loads the file as it was meant, or if nothing is known about its loader.
pub fn problem(host: &Host, file: SkillFile) -> Option<Problem> {
    match host.loader {
        Loader::Simulated { load, failure } => match load(file) {
            Ok(loaded) => worst_change(host, file, loaded),
            Err(error) => Some(Problem { effect: failure, error }),
        },
        Loader::Documented { guess, .. } => Some(Problem { effect: RISK, error: guess?(file).err()? }),
    }
}

fn worst_change(host: &Host, file: SkillFile, loaded: Loaded) -> Option<Problem> {
    let text = file.text();
    let problem = |effect, error| Some(Problem { effect, error });
    let is_manual_only_lost =
        host.reads_key(MANUAL_ONLY) && file.frontmatter.flag(MANUAL_ONLY) == Some(true) && !loaded.is_manual_only;
    if let Some(error) = loaded.fields_lost {
        return problem(if is_manual_only_lost { NO_FIELDS_NOT_MANUAL } else { NO_FIELDS }, error);
    }
    if let Some(end) = loaded.frontmatter_end
        && file.frontmatter.entries.iter().any(|entry| entry.key.span.start > end && is_needed(host, file, entry))
    {
        let error = LoadError::about("---", end, "`---` ends the frontmatter");
        return problem(if is_manual_only_lost { NOT_MANUAL } else { LATER_FIELDS_LOST }, error);
    }
    let Some(description) = &loaded.description else {
        return problem(UNLISTED, LoadError::no_text(text, "description"));
    };
    if is_manual_only_lost {
        return problem(NOT_MANUAL, LoadError::in_field(text, MANUAL_ONLY, "is not read as `true`"));
    }
    if description.trim().is_empty() {
        return problem(NAME_ONLY, LoadError::no_text(text, "description"));
    }
    if loaded.is_description_from_body {
        return problem(FROM_BODY, LoadError::no_text(text, "description"));
    }
    let block = file.frontmatter.block.as_ref().filter(|block| !block.opening_has_field)?;
    if loaded.is_body_lost && !file.body().trim().is_empty() {
        return problem(NO_BODY, LoadError::new(block.yaml.end, "the body is not found"));
    }
    [("name", loaded.name.as_ref()), ("description", Some(description))].into_iter().find_map(|(key, read)| {
        let read = read?;
        let effect = if file.source.encoding != Encoding::Utf8 && read.contains(char::REPLACEMENT_CHARACTER) {
            GARBLED
        } else if is_as_intended(file, key, read) {
            return None;
        } else if intended(file, key).is_some_and(|intended| intended.starts_with(read.trim())) {
            TRUNCATED
        } else {
            MISREAD
        };
        problem(effect, LoadError::in_field(text, key, "is not read as it is written"))
    })
}

/// Whether the host would act differently without the field.
fn is_needed(host: &Host, file: SkillFile, entry: &MapEntry) -> bool {
    host.reads_key(entry.name()) && !(entry.name() == "name" && entry.value.text() == Some(file.folder))
}

/// What the author meant a field to say.
fn intended<'a>(file: SkillFile<'a>, key: &str) -> Option<&'a str> {
    let (text, entry) = (file.text(), file.frontmatter.entry(key)?);
    let is_unclosed = || {
        file.frontmatter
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
fn is_as_intended(file: SkillFile, key: &str, read: &str) -> bool {
    let is_visible = |c: &char| !(c.is_whitespace() || *c == '_' || is_control(*c));
    intended(file, key)
        .is_some_and(|it| it == read || it.chars().filter(is_visible).eq(read.chars().filter(is_visible)))
}

/// Whether `typed` is a list in brackets of plain words and simply quoted texts.
fn is_word_list(typed: &str) -> bool {
    let is_word = |item: &str| {
        item.trim().starts_with(|c: char| c.is_ascii_alphabetic())
            && item.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -_./".contains(&byte))
    };
    let is_quoted = |item: &str| {
        let inner = item.trim().strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        inner.is_some_and(|inner| !inner.contains(['\'', '\n']))
    };
    let items = typed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    items.is_some_and(|items| items.split(',').all(|item| is_word(item) || is_quoted(item)))
}

/// Whether every host accepts the type and length of the field's value.
fn has_usual_value(text: &str, entry: &MapEntry) -> bool {
    let value = &entry.value;
    let is_text = |node: &Node| node.kind() == Type::Text && !text[node.span.clone()].starts_with(['0', '+', '-']);
    let fits = |text: &str| {
        text.len() <= super::limits::DESCRIPTION || text.encode_utf16().count() <= super::limits::DESCRIPTION
    };
    match entry.name() {
        "name" => is_text(value) && value.text().is_some_and(|name| name.trim() == name),
        "description" => is_text(value) && value.text().is_some_and(fits),
        "disable-model-invocation" | "user-invocable" => matches!(&text[value.span.clone()], "true" | "false"),
        "argument-hint" => is_text(value),
        "allowed-tools" => is_text(value) || (value.kind() == Type::List && value.items().iter().all(is_text)),
        _ => true,
    }
}

/// Whether the frontmatter is so simple that every parser reads it the same way. That is true of nearly all skills.
pub fn is_simple_frontmatter(file: SkillFile) -> bool {
    let (text, frontmatter) = (file.text(), file.frontmatter);
    let is_plain_text =
        |node: &Node| node.text().is_some_and(|text| text.len() > 3 && text.starts_with(char::is_alphabetic));
    let is_simple = |node: &Node| {
        !node.is_decorated
            && (node.style != Style::Flow || is_word_list(&text[node.span.clone()]))
            && node.text() != Some("<<")
    };
    let is_complex = |node: &Node| node.any(&mut |node| !is_simple(node));
    let has_unusual_line = |yaml: &str| {
        ["---", "\t", "\r", "\u{feff}", "\\u", "\\N", "\\L", "\\P"].iter().any(|unusual| yaml.contains(unusual))
            || lines::with_offsets(yaml)
                .any(|(_, line)| line.starts_with(['.', '%']) || line.trim_start().starts_with(['{', '?']))
    };
    // skills-ref accepts no brackets in the keys that it reads.
    let is_read_by_spec = |entry: &MapEntry| keys::is_in_spec(entry.name());
    let has_brackets = |entry: &MapEntry| entry.value.any(&mut |node| node.style == Style::Flow);
    !frontmatter.entries.iter().any(|entry| is_read_by_spec(entry) && has_brackets(entry))
        && ["name", "description"].iter().all(|key| frontmatter.get(key).is_some_and(is_plain_text))
        && !frontmatter.entries.iter().any(|entry| is_complex(&entry.key) || is_complex(&entry.value))
        && frontmatter.entries.iter().all(|entry| has_usual_value(text, entry))
        && frontmatter.get("metadata").is_none_or(|metadata| !metadata.entries().is_empty())
        && frontmatter.block.as_ref().is_some_and(|block| !has_unusual_line(&text[block.yaml.clone()]))
}
