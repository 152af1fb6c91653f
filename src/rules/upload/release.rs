//! What is a mistake only in an archive that is released: the limits of an index, and frontmatter that was not checked.
//!
//! Each finding takes the place of its rule's own, which is about a skill anywhere.

use super::files::{BUNDLE_TOO_LARGE, INVALID_PATH_CHARACTER, TOO_MANY_FILES};
use crate::hosts::{Effect, Effects, Outcome, Target, limits, names};
use crate::package::skill::{File, Skill};
use crate::rules::file::encoding::{LINE_ENDINGS, has_lone_carriage_returns};
use crate::rules::frontmatter::yaml::INVALID_YAML;
use crate::rules::name_description::description::DESCRIPTION_TOO_LONG;
use crate::rules::name_description::name::{INVALID_NAME, NAME_TOO_LONG};
use crate::rules::{Finding, Rule};
use crate::text::words::{self, number, quote};

const MAX_INDEX_FILES: usize = 1_000;
const MAX_INDEX_BYTES: u64 = 50 << 20;

type Findings = Vec<(&'static Rule, Finding)>;

pub fn apply_to_release(skill: &Skill, findings: &mut Findings) {
    let mut added = if skill.root.location.is_in_index { over_index_limits(skill) } else { Vec::new() };
    if let Some(packed) = &skill.root.packed
        && !findings
            .iter()
            .any(|(_, it)| it.path.is_none() && it.effects.on(packed.target).outcome == Outcome::Rejected)
    {
        added.extend(unchecked_frontmatter(skill));
    }
    findings.retain(|(rule, own)| !added.iter().any(|(other, new)| other.name == rule.name && new.path == own.path));
    findings.extend(added);
}

fn unchecked_frontmatter(skill: &Skill) -> Option<(&'static Rule, Finding)> {
    let (rule, cause, help) = if has_lone_carriage_returns(skill.text()) {
        (&LINE_ENDINGS, "its lines end in a carriage return (CR) alone", "save the file with LF line endings")
    } else if skill.frontmatter.may_hide_fields() {
        let help = "write each field as `key: \"value\"` on a line of its own, between two `---` lines";
        (&INVALID_YAML, "some of it cannot be parsed", help)
    } else {
        return None;
    };
    Some((
        rule,
        Finding::error(format!("the frontmatter could not be checked: {cause}")).unchecked().at(0..3, "").help(help),
    ))
}

/// `npx skills` skips an entry of an index that breaks a limit, and gives no reason.
fn over_index_limits(skill: &Skill) -> Findings {
    let skipped = Effects::only(Target::NpxSkills, Effect::rejected("will skip the skill"));
    let error = |cause: String, help: &str| Finding::on_hosts(skipped, cause).help(help);
    let field = |key| skill.frontmatter.text(key).zip(skill.frontmatter.get(key).map(|node| node.span.clone()));
    let mut errors = Vec::new();
    if let Some((name, span)) = field("name") {
        if !name.is_ascii() || names::kebab_case(name) != name {
            let cause = format!("an index does not allow the name {}", quote(name));
            errors.push((&INVALID_NAME, error(cause, "use a-z, digits and single hyphens").at(span, "")));
        } else if name.len() > limits::NAME {
            let cause = format!("the name has {} characters, over an index's limit of {}", name.len(), limits::NAME);
            errors.push((&NAME_TOO_LONG, error(cause, "shorten it").at(span, "")));
        }
    }
    if let Some((description, span)) = field("description")
        && description.encode_utf16().count() > limits::DESCRIPTION
    {
        let [length, limit] = [description.encode_utf16().count(), limits::DESCRIPTION].map(number);
        let cause = format!("the description has {length} UTF-16 units, over an index's limit of {limit}");
        errors.push((&DESCRIPTION_TOO_LONG, error(cause, "shorten it").at(span, "")));
    }
    const HELP: &str = "leave files out with .skillignore";
    let files = &skill.files.kept;
    if files.len() > MAX_INDEX_FILES {
        let cause = format!(
            "the skill has {} files, over an index's limit of {}",
            number(files.len()),
            number(MAX_INDEX_FILES)
        );
        errors.push((&TOO_MANY_FILES, error(cause, HELP).in_file("")));
    }
    let size = files.iter().map(File::size).fold(0, u64::saturating_add);
    if size > MAX_INDEX_BYTES {
        let cause = format!(
            "the skill is {} unpacked, over an index's limit of {} MiB",
            words::size(size),
            MAX_INDEX_BYTES >> 20
        );
        errors.push((&BUNDLE_TOO_LARGE, error(cause, HELP).in_file("")));
    }
    let has_drive = |path: &str| matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    for file in files.iter().filter(|file| file.path.contains('\\') || has_drive(&file.path)) {
        let cause = format!("the path {} has a backslash or a drive letter", quote(&file.path));
        errors.push((&INVALID_PATH_CHARACTER, error(cause, "rename the file").in_file(&file.path)));
    }
    errors
}
