//! The `name` field.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::discover::Kind;
use crate::hosts::claude_code::names;
use crate::hosts::{Effect, Effects, effects, limits};
use crate::rules::frontmatter::keys;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::skill::Skill;
use crate::skill::frontmatter::write;
use crate::skill::frontmatter::yaml::{Style, Type};
use crate::target::{Target, Targets};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{number, quote};

pub const MISSING_NAME: Rule = rule!("missing-name", Check::Skill(missing_name));
pub const INVALID_NAME: Rule = rule!("invalid-name", Check::Skill(invalid_name));
pub const NAME_TOO_LONG: Rule = rule!("name-too-long", Check::Skill(name_too_long));
pub const NAME_FOLDER_MISMATCH: Rule = rule!("name-folder-mismatch", Check::Skill(name_folder_mismatch));
pub const RESERVED_NAME: Rule = rule!("reserved-name", Check::Skill(reserved_name));
pub const VAGUE_NAME: Rule = rule!("vague-name", Check::Skill(vague_name));
pub const SHADOWED_COMMAND: Rule = rule!("shadowed-command", Check::Skill(shadowed_command));

/// Names are compared in this form, as skills-ref does.
fn normalize(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfkc().collect() }
}

/// Uses the general category, because `is_alphanumeric` also accepts combining vowel signs, which skills-ref refuses.
fn is_letter_or_digit(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || (!character.is_ascii()
            && matches!(
                character.general_category_group(),
                GeneralCategoryGroup::Letter | GeneralCategoryGroup::Number
            ))
}

/// The nearest name that the spec allows.
pub fn kebab_case(name: &str) -> String {
    let lower = normalize(name).to_lowercase();
    lower.split(|c| !is_letter_or_digit(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// Whether every host accepts `name` as it is.
pub fn is_portable(name: &str) -> bool {
    let is_reserved = limits::RESERVED_WORDS.iter().any(|word| name.contains(word));
    name.is_ascii() && (1..=limits::NAME).contains(&name.len()) && kebab_case(name) == name && !is_reserved
}

/// Offered only if the folder's name is valid on every host.
fn rename_to_folder(context: &Context) -> Option<Fix> {
    let folder = &context.skill.folder_name;
    let node =
        context.skill.frontmatter.get("name").filter(|node| matches!(node.style, Style::Plain | Style::Quoted))?;
    is_portable(folder).then(|| {
        Fix::unsafe_edits(
            format!("Rename the skill to `{folder}`"),
            [Edit::replace(node.span.clone(), write::scalar(folder))],
        )
    })
}

/// In this case the mismatch and the invalid name are one mistake, which `invalid-name` reports.
fn is_invalid_but_folder_is_valid(skill: &Skill, name: &str) -> bool {
    kebab_case(name) != normalize(name) && kebab_case(&skill.folder_name) == normalize(&skill.folder_name)
}

fn missing_name(context: &Context) -> Vec<Finding> {
    let (skill, frontmatter) = (context.skill, &context.skill.frontmatter);
    let finding = match (frontmatter.get("name"), &frontmatter.block) {
        (None, Some(block)) if frontmatter.is_complete() && keys::misspelling_of(frontmatter, "name").is_none() => {
            let first_key = frontmatter.entries.first().map_or(block.yaml.start, |entry| entry.key.span.start);
            let line = format!("name: {}{}", write::scalar(&skill.folder_name), lines::ending(skill.text()));
            let can_add = is_portable(&skill.folder_name) && skill.text()[..first_key].ends_with('\n');
            Finding::on_hosts(effects::NO_NAME, "`name` is missing").fix(
                can_add.then(|| Fix::unsafe_edits("Name the skill after its folder", [Edit::insert(first_key, line)])),
            )
        }
        (Some(node), _) if node.text().is_some() && frontmatter.text("name").is_none() => {
            let opencode = if node.kind() == Type::Null { effects::DROPPED } else { effects::UNK };
            Finding::mistake(effects::EMPTY_NAME.with(Target::OpenCode, opencode), "`name` is empty")
        }
        _ => return Vec::new(),
    };
    let mut help = format!("add {}", quote(&format!("name: {}", kebab_case(&skill.folder_name))));
    let is_upload = context.targets.overlaps(Targets::UPLOADS);
    if is_upload {
        help += ", or pass `--adapt` to change only the archive";
    }
    vec![finding.subject(["name"]).fixed_by_adapt(is_upload).at(context.value_span("name"), "").help(help)]
}

fn invalid_name(context: &Context) -> Vec<Finding> {
    let Some(name) = context.skill.frontmatter.text("name") else { return Vec::new() };
    let valid = kebab_case(name);
    let is_valid_in_spec = valid == normalize(name);
    if is_valid_in_spec && name.is_ascii() {
        return Vec::new();
    }
    let invalid_character =
        if is_valid_in_spec { None } else { name.chars().find(|c| !is_letter_or_digit(*c) && *c != '-') };
    let problem = match invalid_character {
        Some(' ') => "contains a space".to_owned(),
        Some(character) => format!("contains {}", quote(&character.to_string())),
        None if name.to_lowercase() != name => "has capital letters".to_owned(),
        None if is_valid_in_spec => "has letters outside a-z".to_owned(),
        None => "has a leading, trailing or double hyphen".to_owned(),
    };
    let only = |allowed: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || allowed.contains(c));
    let when = |applies: bool, effect: Effect| if applies { effect } else { effects::OK };
    let effects = Effects::only(Target::Spec, when(!is_valid_in_spec, effects::INVALID))
        .with_all(
            Targets::UPLOADS,
            if only("-") && name.to_lowercase() == name { effects::RISK } else { effects::REFUSED },
        )
        .with(Target::ClaudeCode, when(names::is_refused(name), Effect::altered("cannot use it as a command")))
        .with(
            Target::Gemini,
            when(
                name.contains([':', '/', '\\', '<', '>', '*', '?', '"', '|']),
                Effect::altered("will rename the skill"),
            ),
        )
        .with(Target::NpxSkills, when(!name.is_ascii(), Effect::altered("will install the skill under another name")))
        .with(
            Target::VsCode,
            when(is_invalid_but_folder_is_valid(context.skill, name), effects::NAME_NOT_FOLDER.on(Target::VsCode)),
        )
        .with(Target::CopilotCli, if name.is_ascii() { when(!only("-_. "), effects::UNK) } else { effects::REFUSED });
    let help = if is_portable(&context.skill.folder_name) {
        format!("write {}, the name of its folder", quote(&context.skill.folder_name))
    } else if valid.is_ascii() && !valid.is_empty() {
        format!("name the skill and its folder {}", quote(&valid))
    } else {
        "use a-z, digits and single hyphens, for the skill and its folder".to_owned()
    };
    let finding = Finding::on_hosts(effects, format!("the name {} {problem}", quote(name)))
        .subject(std::iter::once(name.to_owned()).chain(invalid_character.filter(|c| *c != ' ').map(String::from)));
    vec![finding.at(context.value_span("name"), "").help(help).fix(rename_to_folder(context))]
}

fn name_too_long(context: &Context) -> Vec<Finding> {
    let length = context.skill.frontmatter.text("name").map_or(0, |name| name.chars().count());
    if length <= limits::NAME {
        return Vec::new();
    }
    vec![
        Finding::mistake(
            effects::LONG_NAME,
            format!("the name is {} characters, over the limit of {}", number(length), limits::NAME),
        )
        .at(context.value_span("name"), "")
        .help("shorten it, and rename the folder to match"),
    ]
}

fn name_folder_mismatch(context: &Context) -> Vec<Finding> {
    let (skill, folder) = (context.skill, context.skill.folder_name.as_str());
    let Some(name) = skill.frontmatter.text("name").filter(|name| normalize(name) != normalize(folder)) else {
        return Vec::new();
    };
    let mut effects = effects::NAME_NOT_FOLDER;
    if is_invalid_but_folder_is_valid(skill, name) {
        effects = effects.with(Target::Spec, effects::OK).with(Target::VsCode, effects::OK);
    }
    match &skill.layout {
        // `pack` names the folder after the skill, but an existing archive's folder cannot change.
        Some(layout) if !layout.folder.is_empty() && !layout.folder.contains('/') => {
            effects = effects.with_all(Targets::UPLOADS, effects::RISK)
        }
        None if skill.root.kind == Kind::Folder => {}
        _ => return Vec::new(),
    }
    let finding =
        Finding::on_hosts(effects, format!("the name {} differs from the folder name {}", quote(name), quote(folder)))
            .subject([name, folder]);
    vec![
        finding
            .at(context.value_span("name"), "")
            .help("rename one of them to match the other")
            .fix(rename_to_folder(context)),
    ]
}

fn reserved_name(context: &Context) -> Vec<Finding> {
    let name = context.skill.frontmatter.text("name").unwrap_or_default().to_lowercase();
    let Some(word) = limits::RESERVED_WORDS.iter().find(|word| name.contains(*word)) else { return Vec::new() };
    vec![
        Finding::on_hosts(effects::UPLOAD_REFUSED, format!("the name contains the reserved word `{word}`"))
            .subject([word])
            .at(context.value_span("name"), "")
            .help("name the skill for what it does; the description may still use the word"),
    ]
}

fn vague_name(context: &Context) -> Vec<Finding> {
    const VAGUE: [&str; 12] = [
        "helper", "helpers", "util", "utils", "tool", "tools", "documents", "data", "files", "misc", "skill",
        "my-skill",
    ];
    let Some(name) = context.skill.frontmatter.text("name") else { return Vec::new() };
    // A plugin's skill is listed as `plugin:name`, and the plugin's name may be specific enough.
    if !VAGUE.contains(&name) || context.skill.root.location.plugin.is_some() {
        return Vec::new();
    }
    vec![
        Finding::warning(format!("the name {} does not say what the skill is for", quote(name)))
            .subject([name])
            .at(context.value_span("name"), "")
            .help("name the task, such as `fill-pdf-forms`"),
    ]
}

fn shadowed_command(context: &Context) -> Vec<Finding> {
    let (skill, name) = (context.skill, context.skill.name());
    // A plugin's skills are `/plugin:name`.
    let is_command = skill.root.location.plugin.is_none()
        && skill.frontmatter.flag("user-invocable") != Some(false)
        && names::is_command(name);
    if !is_command {
        return Vec::new();
    }
    let cause = if names::COMMAND_ALIASES.contains(&name) {
        format!("Claude Code runs its built-in `/{name}` command instead of this skill")
    } else {
        format!("Claude Code replaces its built-in `/{name}` command with this skill")
    };
    vec![
        Finding::on_hosts(Effects::only(Target::ClaudeCode, Effect::ADVICE_IN_CAUSE), cause)
            .subject([format!("/{name}")])
            .at(context.value_span("name"), "")
            .help("give the skill and its folder a more specific name, unless you mean to replace the command"),
    ]
}
