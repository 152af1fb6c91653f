//! Loads one field at a time with each host's parser.

use std::ops::Range;

use super::library::Library;
use super::{codex, gemini, opencode, results};
use crate::hosts::effects::{DROPPED, INVALID, NO_FIELDS, NOT_CHECKED, OK, RAW, REFUSED, RISK, UNK};
use crate::hosts::{Effect, Effects};
use crate::skill::Skill;
use crate::skill::frontmatter::{SyntaxError, SyntaxErrorKind};
use crate::target::{Target, Targets};

/// Loads each field alone, so that a finding names only the hosts that its own mistake affects.
pub struct FieldLoader<'a> {
    text: &'a str,
    /// The effect on Gemini CLI when its YAML parser fails and it falls back to its line scanner.
    pub gemini_after_failure: Effect,
}

impl<'a> FieldLoader<'a> {
    pub fn new(skill: &'a Skill) -> Self {
        let (text, frontmatter) = (skill.text(), &skill.frontmatter);
        let scanned = frontmatter.block.as_ref().and_then(|block| gemini::scan(&text[block.yaml.clone()]));
        let gemini_after_failure = scanned.map_or(DROPPED, |(name, description)| {
            let is_as_intended = results::is_as_intended(skill, "name", &name)
                && results::is_as_intended(skill, "description", &description);
            if is_as_intended { OK } else { RAW }
        });
        Self { text, gemini_after_failure }
    }

    /// The effects of a field that is valid YAML. We only guess that uploads use PyYAML, so its failure is a warning.
    pub fn field_effects(&self, field: &Range<usize>) -> Effects {
        let unless_parsed = |parses: bool, effect: Effect| if parses { OK } else { effect };
        let parses = |library: Library| library.load(self.text, field.clone()).is_ok();
        NOT_CHECKED
            .with(Target::Spec, unless_parsed(parses(Library::StrictYaml), INVALID))
            .with_all(Targets::UPLOADS, unless_parsed(parses(Library::PyYaml), RISK))
            .with(Target::Codex, unless_parsed(codex::parses(&self.text[field.clone()]), REFUSED))
            .with(Target::Gemini, unless_parsed(parses(Library::JsYaml4), self.gemini_after_failure))
            .with(Target::OpenCode, unless_parsed(opencode::parse(self.text, field.clone()).is_ok(), REFUSED))
            .with(Target::NpxSkills, unless_parsed(parses(Library::Yaml2), REFUSED))
    }

    pub fn syntax_error_effects(&self, syntax_error: &SyntaxError) -> Effects {
        let effects = self.field_effects(&syntax_error.field);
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
