//! The house rules that a repository sets in its config. They are about its sources, so no archive is checked.

use foldhash::HashSet;

use crate::frontmatter::yaml::MapEntry;
use crate::hosts::claude_code::permissions;
use crate::hosts::claude_code::{body, tools};
use crate::limits;
use crate::package::skill::entries;
use crate::package::skill::programs::{self, UseKind};
use crate::paths;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::network;
use crate::text::words::{number, quote};

pub const REQUIRED_KEY: Rule = rule!("required-key", Check::Skill(required_key)).house_rule();
pub const FORBIDDEN_KEY: Rule = rule!("forbidden-key", Check::Skill(forbidden_key)).house_rule();
pub const KEY_PATTERN: Rule = rule!("key-pattern", Check::Skill(key_pattern)).house_rule();
pub const REQUIRED_FILE: Rule = rule!("required-file", Check::Skill(required_file)).house_rule();
pub const FORBIDDEN_TOOL: Rule = rule!("forbidden-tool", Check::Skill(forbidden_tool)).house_rule();
pub const FORBIDDEN_HOST: Rule = rule!("forbidden-host", Check::Skill(forbidden_host)).house_rule();
pub const UNLISTED_SKILL: Rule = rule!("unlisted-skill", Check::Skill(unlisted_skill)).house_rule();
pub const METADATA_TOO_MANY_TOKENS: Rule =
    rule!("metadata-too-many-tokens", Check::Skill(metadata_too_many_tokens)).house_rule();

/// `setting` is the config's key that asks for it.
fn breach(context: &Context, setting: &str, cause: &str) -> Finding {
    let config = &context.skill.root.config;
    let by_override = !config.overrides_for(context.skill.root.configured_file()).is_empty();
    let origin = config.origins.get(setting).or(config.origins.get("overrides").filter(|_| by_override));
    let file = origin.map(|(_, file)| format!(" in {}", paths::display(file))).unwrap_or_default();
    Finding::error(format!("{cause}; this is the repository's own rule, `{setting}`{file}"))
}

fn required_key(context: &Context) -> Vec<Finding> {
    let frontmatter = &context.skill.frontmatter;
    let keys = context.settings.policy.require_keys.iter().flatten().filter(|_| !frontmatter.may_hide_fields());
    let findings = keys.filter_map(|key| {
        let entry = MapEntry::find_dotted(&frontmatter.entries, key);
        let is_filled = |MapEntry { value, .. }: &MapEntry| {
            value.kind() != crate::frontmatter::yaml::Type::Null
                && value
                    .descendants()
                    .into_iter()
                    .chain([value])
                    .any(|it| it.text().is_some_and(|it| !it.trim().is_empty()))
        };
        let (problem, span) = match entry {
            Some(entry) if is_filled(entry) => return None,
            Some(entry) => ("is empty", entry.key.span.clone()),
            None => ("is missing", context.first_line()),
        };
        let finding = breach(context, "policy.require-keys", &format!("{} {problem}", quote(key)));
        Some(finding.subject([key]).at(span, "").help("give the key a value in the frontmatter"))
    });
    findings.collect()
}

fn forbidden_key(context: &Context) -> Vec<Finding> {
    let findings = context.settings.policy.forbid_keys.iter().flatten().filter_map(|key| {
        let span = MapEntry::find_dotted(&context.skill.frontmatter.entries, key)?.key.span.clone();
        let finding = breach(context, "policy.forbid-keys", &format!("{} is not allowed", quote(key)));
        Some(finding.subject([key]).at(span, "").help("remove the key"))
    });
    findings.collect()
}

fn key_pattern(context: &Context) -> Vec<Finding> {
    let findings = context.settings.policy.patterns.iter().filter_map(|(key, pattern)| {
        let value = &MapEntry::find_dotted(&context.skill.frontmatter.entries, key)?.value;
        let mut values = if value.items().is_empty() { std::slice::from_ref(value) } else { value.items() }.iter();
        let wrong = values.find(|it| !it.text().is_some_and(|text| pattern.whole.is_match(text.trim_end())))?;
        let cause = format!("{} does not match {}", quote(key), quote(&pattern.written));
        let finding = breach(context, &format!("policy.patterns.{key}"), &cause);
        Some(
            finding.subject([key]).at(context.start_of(wrong), "").help("write a value that the whole pattern matches"),
        )
    });
    findings.collect()
}

fn required_file(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let missing =
        context.settings.policy.require_files.iter().flatten().filter(|it| !skill.project_has(&skill.locate(it)));
    let findings = missing.map(|path| {
        let finding = breach(context, "policy.require-files", &format!("the skill has no {}", quote(path)));
        finding.subject([path]).at(context.first_line(), "").help("add it to the skill's folder")
    });
    findings.collect()
}

fn forbidden_tool(context: &Context) -> Vec<Finding> {
    let Some(forbidden) = &context.settings.policy.forbid_tools else { return Vec::new() };
    let findings = tools::rules(&context.skill.frontmatter, "allowed-tools").into_iter().filter_map(|(node, rule)| {
        // A bare tool forbids only its unlimited use. A pattern forbids whatever overlaps it.
        let is_hit = |it: &&String| {
            let has_pattern = !covers(it, ToolRule::new(it).tool);
            covers(rule, it) || (has_pattern && (covers(it, rule) || permissions::allow_one_command(rule, it)))
        };
        let cause = format!("{} allows {}", quote(rule), quote(forbidden.iter().find(is_hit)?));
        let finding = breach(context, "policy.forbid-tools", &cause).subject([rule]);
        Some(
            finding
                .at(context.span_in(node, rule), "")
                .help("remove it, or allow only the commands that the skill needs"),
        )
    });
    findings.collect()
}

struct ToolRule<'a> {
    tool: &'a str,
    /// What comes before a closing wildcard.
    fixed: &'a str,
    is_open: bool,
}

impl<'a> ToolRule<'a> {
    fn new(rule: &'a str) -> Self {
        let (tool, pattern) = rule.trim_end_matches(')').split_once('(').unwrap_or((rule, "*"));
        let fixed = pattern.trim().trim_end_matches('*');
        Self { tool, fixed: fixed.trim_end_matches([':', ' ']), is_open: fixed.len() < pattern.trim().len() }
    }
}

/// Whether the rule `wide` allows all that `narrow` does.
fn covers(wide: &str, narrow: &str) -> bool {
    let (wide, narrow) = (ToolRule::new(wide), ToolRule::new(narrow));
    let is_same_tool =
        wide.tool.strip_suffix('*').map_or(wide.tool == narrow.tool, |start| narrow.tool.starts_with(start));
    let continues =
        |rest: &str| wide.fixed.is_empty() || wide.fixed.ends_with('/') || rest.is_empty() || rest.starts_with(' ');
    is_same_tool
        && match wide.is_open {
            true => narrow.fixed.strip_prefix(wide.fixed).is_some_and(continues),
            false => !narrow.is_open && wide.fixed == narrow.fixed,
        }
}

fn forbidden_host(context: &Context) -> Vec<Finding> {
    let (skill, Some(allowed)) = (context.skill, &context.settings.policy.allow_network) else { return Vec::new() };
    let is_allowed = |host: &str| {
        let matches = |it: &String| {
            it.strip_prefix('*').map_or(it.eq_ignore_ascii_case(host), |end| host.ends_with(&end.to_lowercase()))
        };
        network::is_local(host) || allowed.iter().any(matches)
    };
    let commands = body::commands_in(skill.text(), &skill.frontmatter).into_iter().map(|it| it.span);
    let hooks = skill.frontmatter.get("hooks").map(|hooks| hooks.span.clone());
    let scripts = skill.own_files().filter(|(_, file)| file.is_script()).map(|(_, file)| (file, 0..file.text().len()));
    let (mut seen, mut findings) = (HashSet::default(), Vec::new());
    for (file, span) in commands.chain(hooks).map(|span| (skill.main(), span)).chain(scripts) {
        let text = file.text().get(span.clone()).unwrap_or_default();
        let reached = programs::uses(text, |_| true).into_iter().filter(|it| it.kind == UseKind::Host);
        let reached = reached.map(|it| (it.offset + text[it.offset..].find(&it.value).unwrap_or(0), it.value));
        for (offset, host) in network::addresses(text).into_iter().chain(reached) {
            if !is_allowed(&host) && seen.insert((&file.path, host.clone())) {
                let finding =
                    breach(context, "policy.allow-network", &format!("the host {} is not allowed", quote(&host)));
                let (start, help) = (span.start + offset, "use an allowed host, or add this one to the config");
                findings.push(
                    finding
                        .subject([&host])
                        .in_file(&file.path)
                        .at(start..file.text().ceil_char_boundary(start + host.len()), "")
                        .help(help),
                );
            }
        }
    }
    for (_, file) in skill.own_files().filter(|(_, file)| file.is_script() && file.is_data()) {
        let finding =
            breach(context, "policy.allow-network", "the script is too large or not text, so its hosts are unknown");
        findings.push(finding.in_file(&file.path).help("make it smaller, or leave it out with .skillignore"));
    }
    findings
}

fn unlisted_skill(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let Some((file, project)) = context.settings.policy.listed_in.as_ref().zip(skill.project()) else {
        return Vec::new();
    };
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let has = |text: &str, name: &str| {
        text.match_indices(name)
            .any(|(at, _)| !text[..at].ends_with(is_in_name) && !text[at + name.len()..].starts_with(is_in_name))
    };
    let cause = match project.read_text(file, limits::TEXT_FILE_BYTES) {
        Ok(list) if has(&list, skill.name()) || has(&list, &skill.folder_name) => return Vec::new(),
        Ok(_) => format!("{} does not name this skill", quote(&paths::display(file))),
        Err(error) => format!("{} must name this skill, but cannot be read: {error}", quote(&paths::display(file))),
    };
    vec![
        breach(context, "policy.listed-in", &cause)
            .at(context.value_span("name"), "")
            .help("add the skill to that file"),
    ]
}

fn metadata_too_many_tokens(context: &Context) -> Vec<Finding> {
    let (skill, Some(limit)) = (context.skill, context.settings.limits.metadata_tokens) else { return Vec::new() };

    let count = skill.root.tokenizer().count(&entries::listed_text(&entries::entry(skill, skill.root.host())));
    let cause = format!("the name and description are {} tokens, over the limit of {}", number(count), number(limit));
    let finding = breach(context, "limits.metadata-tokens", &cause).at(context.value_span("description"), "");
    (count > limit).then(|| finding.help("shorten the description; details belong in the body")).into_iter().collect()
}
