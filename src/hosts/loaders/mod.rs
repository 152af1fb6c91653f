//! What each host's own loader makes of a SKILL.md: where it splits the file, how it parses, and what it repairs.

mod codex;
mod gemini;
mod library;
mod opencode;
pub mod quirks;
mod results;
mod skills_ref;
mod types;

use std::ops::Range;

use library::Library;
pub use results::{LoadResult, load_results};
pub use types::old_type;

use super::effects::{DROPPED, INVALID, NO_FIELDS, NOT_CHECKED, OK, RAW, REFUSED, RISK, UNK};
use super::{Effect, Effects};
use crate::skill::Skill;
use crate::skill::frontmatter::{SyntaxError, SyntaxErrorKind};
use crate::target::{Target, Targets};
use crate::text::lines;

/// What a loader got out of a file.
struct Loaded {
    name: Option<String>,
    description: Option<String>,
    has_body: bool,
}

/// Why a loader gave up.
#[derive(Clone, Debug)]
pub struct LoadError {
    pub offset: usize,
    pub message: String,
    /// The key or YAML syntax that the error is about. `None` if `message` comes from a parser.
    pub subject: Option<&'static str>,
}

impl LoadError {
    fn new(offset: usize, message: &str) -> Self {
        Self::about("", offset, message)
    }

    fn about(subject: &'static str, offset: usize, message: &str) -> Self {
        Self { offset, message: message.to_owned(), subject: Some(subject) }
    }

    fn from_parser(offset: usize, message: String) -> Self {
        Self { offset, message, subject: None }
    }

    fn no_block() -> Self {
        Self::about("---", 0, "the `---` lines are not found")
    }

    fn no_text(text: &str, key: &'static str) -> Self {
        Self::in_field(text, key, "is not read as text")
    }

    fn in_field(text: &str, key: &'static str, what: &str) -> Self {
        let line = lines::with_offsets(text).find(|(_, line)| line.starts_with(key));
        Self::about(key, line.map_or(0, |(at, _)| at), &format!("`{key}` {what}"))
    }
}

/// The block as a pattern for a bare `---` line and the next line that starts with `---` finds it.
fn bare_block(text: &str) -> Option<Range<usize>> {
    let rest = text.strip_prefix("---\n").or_else(|| text.strip_prefix("---\r\n"))?;
    let block = &rest[..rest.find("\n---")?];
    let start = text.len() - rest.len();
    Some(start..start + block.strip_suffix('\r').unwrap_or(block).len())
}

/// Judges fields one by one, so that each fault is named with the hosts that it alone would stop.
pub struct FieldLoader<'a> {
    text: &'a str,
    /// Gemini's effect once its YAML parser has given up, and its line scanner takes over.
    pub gemini_after_failure: Effect,
}

impl<'a> FieldLoader<'a> {
    pub fn new(skill: &'a Skill) -> Self {
        let (text, frontmatter) = (skill.text(), &skill.frontmatter);
        let scanned = frontmatter.block.as_ref().and_then(|block| gemini::scan(&text[block.yaml.clone()]));
        let gemini_after_failure = scanned.map_or(DROPPED, |(name, description)| {
            let is_as_meant =
                results::is_as_meant(skill, "name", &name) && results::is_as_meant(skill, "description", &description);
            if is_as_meant { OK } else { RAW }
        });
        Self { text, gemini_after_failure }
    }

    /// For a field that is valid YAML. That uploads are parsed as PyYAML parses is a guess, and so no error.
    pub fn of_field(&self, field: &Range<usize>) -> Effects {
        let unless = |parses: bool, effect: Effect| if parses { OK } else { effect };
        let parses = |library: Library| library.load(self.text, field.clone()).is_ok();
        NOT_CHECKED
            .with(Target::Spec, unless(parses(Library::StrictYaml), INVALID))
            .with_all(Targets::UPLOADS, unless(parses(Library::PyYaml), RISK))
            .with(Target::Codex, unless(codex::parses(&self.text[field.clone()]), REFUSED))
            .with(Target::Gemini, unless(parses(Library::JsYaml4), self.gemini_after_failure))
            .with(Target::OpenCode, unless(opencode::parse(self.text, field.clone()).is_ok(), REFUSED))
            .with(Target::NpxSkills, unless(parses(Library::Yaml2), REFUSED))
    }

    pub fn of_syntax_error(&self, syntax_error: &SyntaxError) -> Effects {
        let effects = self.of_field(&syntax_error.field);
        let is_one_line = self.text[syntax_error.field.clone()].trim().lines().count() == 1;
        let stops_every_parser = [Target::Spec, Target::Codex, Target::OpenCode, Target::NpxSkills]
            .iter()
            .all(|host| effects.on(*host) != OK);
        let claude_code = match &syntax_error.kind {
            // Its changelog says that colons load, and its documentation shows such a hint. How it repairs is not
            // published.
            SyntaxErrorKind::Colon if is_one_line => OK,
            SyntaxErrorKind::Leading('[') if syntax_error.key == "argument-hint" => OK,
            SyntaxErrorKind::Unindented
            | SyntaxErrorKind::Tab
            | SyntaxErrorKind::NoSpaceAfterColon
            | SyntaxErrorKind::WideColon
            | SyntaxErrorKind::Misaligned
            | SyntaxErrorKind::NotAField
            | SyntaxErrorKind::Other(_)
                if stops_every_parser =>
            {
                NO_FIELDS
            }
            _ => UNK,
        };
        let uploads = if effects.on(Target::ClaudeAi) == OK { UNK } else { REFUSED };
        effects.with(Target::ClaudeCode, claude_code).with_all(Targets::UPLOADS, uploads)
    }
}
