//! The `name` field.

use crate::frontmatter::write;
use crate::frontmatter::yaml::Style;
use crate::hosts::claude_code::names;
use crate::hosts::condition::{Field, Parsing, Setting, Yaml};
use crate::hosts::names::{is_letter_or_digit, is_portable, kebab_case, normalize};
use crate::hosts::{Effects, limits};
use crate::package::discover::RootKind;
use crate::package::skill::Skill;
use crate::rules::convention;
use crate::rules::frontmatter::keys;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{number, quote};

pub const MISSING_NAME: Rule = rule!("missing-name", Check::Skill(missing_name)).about_loading();
pub const INVALID_NAME: Rule = rule!("invalid-name", Check::Skill(invalid_name)).about_loading();
pub const NAME_TOO_LONG: Rule = rule!("name-too-long", Check::Skill(name_too_long)).about_loading();
pub const NAME_FOLDER_MISMATCH: Rule =
    rule!("name-folder-mismatch", Check::Skill(name_folder_mismatch)).about_loading();
pub const RESERVED_NAME: Rule = rule!("reserved-name", Check::Skill(reserved_name));
pub const VAGUE_NAME: Rule = rule!("vague-name", Check::Skill(vague_name));
pub const SHADOWED_COMMAND: Rule = rule!("shadowed-command", Check::Skill(shadowed_command));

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
            Finding::on_hosts(Parsing::NoName, "`name` is missing").fix(
                can_add.then(|| Fix::unsafe_edits("Name the skill after its folder", [Edit::insert(first_key, line)])),
            )
        }
        (Some(node), _) if node.text().is_some() && frontmatter.text("name").is_none() => {
            Finding::mistake(context.yaml(Yaml::Empty, context.value_span("name").start), "`name` is empty")
        }
        _ => return Vec::new(),
    };
    let mut help = format!("add {}", quote(&format!("name: {}", kebab_case(&skill.folder_name))));
    let is_upload = context.targets.has_upload();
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
    let mut effects = Effects::from(Field::UnusualName { name, is_valid_in_spec });
    if is_invalid_but_folder_is_valid(context.skill, name) {
        effects = effects.and(Field::NameNotFolder { is_in_archive: context.skill.layout.is_some() });
    }
    let help = if is_portable(&context.skill.folder_name) {
        format!("write {}, the name of its folder", quote(&context.skill.folder_name))
    } else if valid.is_ascii() && !valid.is_empty() {
        format!("name the skill and its folder {}", quote(&valid))
    } else {
        "use a-z, digits and single hyphens, for the skill and its folder".to_owned()
    };
    let finding = Finding::on_hosts(effects, format!("the name {} {problem}", quote(name)))
        .needs_chosen_target(context.skill.root.location.is_left_out())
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
            Field::LongName,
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
    let is_in_archive = match &skill.layout {
        _ if is_invalid_but_folder_is_valid(skill, name) => return Vec::new(),
        Some(layout) if !layout.folder.is_empty() && !layout.folder.contains('/') => true,
        None if skill.root.kind == RootKind::Folder => false,
        _ => return Vec::new(),
    };
    let effects = Field::NameNotFolder { is_in_archive };
    // Whoever clones a repository names its folder, and a skill inside another is installed as a part of that one.
    let is_repository = skill.repository().is_some_and(|top| Some(top) == skill.folder());
    let finding =
        Finding::on_hosts(effects, format!("the name {} differs from the folder name {}", quote(name), quote(folder)))
            .subject([name, folder])
            .needs_chosen_target(is_repository || skill.enclosing_skill().is_some() || has_usual_prefix(skill, name));
    vec![
        finding
            .at(context.value_span("name"), "")
            .help("rename one of them to match the other")
            .fix(rename_to_folder(context)),
    ]
}

/// Whether the name is the folder's with a prefix, as those of most skills beside it are.
fn has_usual_prefix(skill: &Skill, name: &str) -> bool {
    let has_prefix = |name: &str, folder: &str| name.strip_suffix(folder).is_some_and(|prefix| prefix.ends_with('-'));
    has_prefix(name, &skill.folder_name)
        && convention::is_usual(skill, |folder, other| {
            has_prefix(other.text("name").unwrap_or_default(), &folder.to_string_lossy())
        })
}

fn reserved_name(context: &Context) -> Vec<Finding> {
    let name = context.skill.frontmatter.text("name").unwrap_or_default().to_lowercase();
    let Some(word) = limits::RESERVED_WORDS.iter().find(|word| name.contains(*word)) else { return Vec::new() };
    vec![
        Finding::on_hosts(Field::ReservedName, format!("the name contains the reserved word `{word}`"))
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
        Finding::on_hosts(Setting::BuiltInName, cause)
            .subject([format!("/{name}")])
            .at(context.value_span("name"), "")
            .help("give the skill and its folder a more specific name, unless you mean to replace the command"),
    ]
}
