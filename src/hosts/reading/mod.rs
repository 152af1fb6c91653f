//! What each host's own parser makes of frontmatter that is not plain, valid YAML.

mod codex;
mod gemini;

use super::fates::{DROPPED, INVALID, NO_FIELDS, OK, RAW, REFUSED, UNK};
use super::{Fate, Fates};
use crate::base::target::{Target, Targets};
use crate::base::words;
use crate::skill::Skill;
use crate::skill::frontmatter::{Slip, SlipKind};

pub fn of_slip(skill: &Skill, slip: &Slip) -> Fates {
    let field = &skill.text()[slip.field.clone()];
    let is_one_line = field.trim().lines().count() == 1;
    let claude_code = match &slip.kind {
        // Its changelog says that colons load, and its documentation shows such a hint. How it repairs is not published.
        SlipKind::Colon if is_one_line => OK,
        SlipKind::Leading('[') if slip.key == "argument-hint" => OK,
        SlipKind::Unindented | SlipKind::Tab | SlipKind::NoSpaceAfterColon | SlipKind::Other(_) => NO_FIELDS,
        _ => UNK,
    };
    let is_plain_key = slip.key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let opencode_repairs = slip.is_top_level
        && is_plain_key
        && matches!(slip.kind, SlipKind::Colon | SlipKind::Leading(_))
        && field.lines().next().is_some_and(|line| line.matches(':').count() > 1);
    Fates([UNK; Target::COUNT])
        .with(Target::Spec, INVALID)
        .with_all(Targets::UPLOADS.union(Target::NpxSkills.into()), REFUSED)
        .with(Target::ClaudeCode, claude_code)
        .with(Target::Codex, if codex::parses(field) { OK } else { REFUSED })
        .with(Target::Gemini, gemini_after_failure(skill))
        .with(Target::OpenCode, if opencode_repairs { OK } else { REFUSED })
}

/// Gemini's fate once its YAML parser has given up, and its line scanner takes over.
pub fn gemini_after_failure(skill: &Skill) -> Fate {
    let yaml = skill.frontmatter.block.as_ref().map_or("", |block| &skill.text()[block.yaml.clone()]);
    let as_meant = |key: &str, read: &str| {
        words::one_line(skill.frontmatter.text(key).unwrap_or_default()) == words::one_line(read)
    };
    match gemini::scan(yaml) {
        None => DROPPED,
        Some((name, description)) if as_meant("name", &name) && as_meant("description", &description) => OK,
        Some(_) => RAW,
    }
}
