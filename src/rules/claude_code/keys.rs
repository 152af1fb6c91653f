//! The values of Claude Code's own keys.

use super::commands::project_roots;
use super::manifests::relative_hook;
use crate::frontmatter::yaml::{Node, Type};
use crate::hosts::claude_code::{names, tools};
use crate::hosts::condition::{Setting, Yaml};
use crate::hosts::keys::{self, Shape};
use crate::hosts::{Effects, ExampleRuns, Severity};
use crate::package::plugin::relative_script;
use crate::paths;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, quote};

pub const INVALID_VALUE: Rule = rule!("invalid-value", Check::Skill(invalid_value));
pub const INEFFECTIVE_KEY: Rule = rule!("ineffective-key", Check::Skill(ineffective_key));
pub const INVALID_HOOK: Rule = rule!("invalid-hook", Check::Skill(invalid_hook));

fn invalid_value(context: &Context) -> Vec<Finding> {
    let frontmatter = &context.skill.frontmatter;
    let mut runs = ExampleRuns::default();
    let findings = frontmatter.entries.iter().filter_map(|entry| {
        let key = keys::find(entry.name())?;
        let is_collection = entry.value.kind().is_collection();
        let value = if is_collection { entry.value.kind().noun() } else { frontmatter.text(key.name)? };
        let allowed = match key.shape {
            Shape::Boolean if frontmatter.flag(key.name).is_none() => &["true", "false"],
            Shape::OneOf(levels) if key.name == "effort" && names::is_effort_alias(value, levels) => return None,
            Shape::OneOf(allowed) if !allowed.contains(&value) => allowed,
            _ if key.name == "paths"
                && !is_collection
                && value.rfind('[') > value.rfind(']')
                && !value.contains("\\[") =>
            {
                let finding = Finding::on_hosts(Setting::MatchesNothing, "a pattern in `paths` has an unclosed `[`")
                    .subject(["paths", "["]);
                return Some(
                    finding.at(context.value_span(key.name), "matches no file").help("close it, or write `\\[`"),
                );
            }
            _ => return None,
        };
        let suggestion = if is_collection { None } else { words::nearest(value, allowed.iter().copied()) };
        let shown = if is_collection { value.to_owned() } else { quote(value) };
        let subject = if is_collection { vec![key.name] } else { vec![key.name, value] };
        let effects = match key.name {
            "disable-model-invocation" | "user-invocable" => {
                runs.effects(context.yaml(Yaml::NotPortable, entry.key.span.start)).and(Setting::NotBoolean)
            }
            "background" => Effects::from(Setting::Undocumented),
            _ => Effects::from(Setting::UnknownValue),
        };
        let finding = Finding::on_hosts(effects, format!("`{}` cannot be {shown}", key.name))
            .subject(subject)
            .at(context.value_span(key.name), "")
            .help(format!(
                "write {}, or remove the key",
                allowed.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(" or ")
            ))
            .fix(suggestion.map(|suggestion| {
                Fix::unsafe_edits(
                    format!("Write `{suggestion}`"),
                    [Edit::replace(context.span_in(&entry.value, value), suggestion)],
                )
            }));
        // Other tools give `context` and `effort` other meanings, but a bad boolean or a misspelled value is a mistake
        // on every host.
        Some(if key.shape == Shape::Boolean || suggestion.is_some() {
            finding.at_least(Severity::Warning)
        } else {
            finding
        })
    });
    findings.collect()
}

fn ineffective_key(context: &Context) -> Vec<Finding> {
    let frontmatter = &context.skill.frontmatter;
    let mut findings = Vec::new();
    if frontmatter.get("context").is_none() && frontmatter.is_complete() {
        for key in ["agent", "background"] {
            let Some(entry) = frontmatter.entry(key) else { continue };
            let finding = Finding::on_hosts(Setting::NeedsOtherKey, format!("`{key}` needs `context: fork`"))
                .subject([key, "context: fork"])
                .at(entry.key.span.clone(), "");
            findings.push(finding.help("add `context: fork` to run the skill in a subagent, or remove the key"));
        }
    }
    if frontmatter.flag("disable-model-invocation") == Some(true) && frontmatter.flag("user-invocable") == Some(false) {
        let finding = Finding::mistake(Setting::NeverStarts, "neither the model nor the user can start this skill")
            .at(context.value_span("user-invocable"), "");
        findings.push(finding.help("remove `disable-model-invocation: true` or `user-invocable: false`"));
    }
    findings.extend(question_in_fork(context));
    findings
}

fn question_in_fork(context: &Context) -> Option<Finding> {
    const TOOL: &str = "AskUserQuestion";
    let (text, frontmatter) = (context.skill.text(), &context.skill.frontmatter);
    if frontmatter.text("context") != Some("fork") {
        return None;
    }
    let in_body = || {
        // A sentence with one of these words forbids the tool, or leaves it to the conversation that started the skill.
        let is_not_a_call = |word: &str| {
            ["no", "not", "never", "cannot", "without", "unavailable", "caller", "parent", "main"].contains(&word)
                || word.ends_with("n't")
        };
        let start = frontmatter.body_start() + context.skill.body().find(TOOL)?;
        let span = start..start + TOOL.len();
        let line = text[lines::line_at(text, start)].to_lowercase().replace('’', "'");
        (!line.split(|c: char| !c.is_alphabetic() && c != '\'').any(is_not_a_call)).then_some(span)
    };
    let allowed = tools::rules(frontmatter, "allowed-tools");
    let listed = allowed.into_iter().find(|(_, rule)| *rule == TOOL).map(|(node, rule)| context.span_in(node, rule));
    let finding = Finding::on_hosts(Setting::QuestionInFork, "`AskUserQuestion` does not work with `context: fork`")
        .subject([TOOL, "context: fork"])
        .at(listed.or_else(in_body)?, "");
    Some(finding.help("remove `context: fork`, or take the answers as arguments"))
}

fn invalid_hook(context: &Context) -> Vec<Finding> {
    let Some(hooks) = context.skill.frontmatter.get("hooks") else { return Vec::new() };
    let finding_at = |node: &Node, subject: &[&str], cause: String, help: &str| {
        Finding::on_hosts(Setting::Undocumented, cause).subject(subject).at(context.start_of(node), "").help(help)
    };
    if !matches!(hooks.kind(), Type::Map | Type::Null | Type::Unreadable) {
        let cause = format!("`hooks` is {}, not a map of events", hooks.kind().noun());
        return vec![finding_at(
            hooks,
            &["hooks"],
            cause,
            "write an event such as `PreToolUse:` below it, with a list of entries",
        )];
    }
    let mut findings = Vec::new();
    for event in hooks.entries() {
        let name = event.name();
        if let Some(suggestion) = words::nearest(name, names::hook_events()).filter(|suggestion| *suggestion != name) {
            let fix = Fix::unsafe_edits(
                format!("Rename to `{suggestion}`"),
                [Edit::replace(event.key.span.clone(), suggestion)],
            );
            findings.push(
                finding_at(
                    &event.key,
                    &[name],
                    format!("{} is not a hook event", quote(name)),
                    &format!("write `{suggestion}`"),
                )
                .fix(fix),
            );
        } else if !names::hook_events().any(|known| known == name) {
            findings.push(finding_at(
                &event.key,
                &[name],
                format!("{} is not a known hook event", quote(name)),
                "use an event such as `PreToolUse`, `PostToolUse` or `Stop`",
            ));
            continue;
        }
        let has_handlers = |group: &Node| group.get("hooks").is_some_and(|handlers| handlers.kind() == Type::List);
        if !matches!(event.value.kind(), Type::List | Type::Unreadable) || !event.value.items().iter().all(has_handlers)
        {
            let help = "under the event, list entries that have a `hooks` list of handlers, and a `matcher` if needed";
            findings.push(finding_at(
                &event.key,
                &[name],
                format!("the hooks of {} have the wrong structure", quote(name)),
                help,
            ));
        }
    }
    for (_, handler) in tools::hook_handlers(hooks) {
        let field = |name: &str| handler.get(name).and_then(Node::text);
        match names::HOOK_TYPES.iter().find(|(kind, _)| field("type") == Some(kind)) {
            None => {
                let kinds = names::HOOK_TYPES.map(|(kind, _)| format!("`{kind}`")).join(", ");
                findings.push(finding_at(
                    handler.get("type").unwrap_or(handler),
                    &["type"],
                    "the `type` of a hook is missing or unknown".into(),
                    &format!("use one of {kinds}"),
                ));
            }
            Some((kind, required)) if field(required).is_none_or(str::is_empty) => {
                findings.push(finding_at(
                    handler,
                    &[kind, required],
                    format!("a `{kind}` hook has no `{required}`"),
                    &format!("add `{required}`"),
                ));
            }
            Some(_) => {}
        }
        if let Some(timeout) = handler.get("timeout")
            && timeout.text().is_some_and(|text| text.parse::<f64>().is_err())
        {
            findings.push(finding_at(
                timeout,
                &["timeout"],
                "a hook's `timeout` is not a number".into(),
                "write a number of seconds, such as `30`",
            ));
        }
        if let Some(command) = handler.get("command")
            && let Some(text) = command.text()
            && let Some(variable) = [names::SKILL_DIR, "$CLAUDE_SKILL_DIR/"].into_iter().find(|it| text.contains(it))
        {
            let finding = Finding::on_hosts(Setting::VariableInHook, "a hook uses `${CLAUDE_SKILL_DIR}`")
                .subject([names::SKILL_DIR]);
            findings.push(
                finding
                    .at(context.span_in(command, variable), "")
                    .help("use `${CLAUDE_PLUGIN_ROOT}`: in a hook it is the plugin's folder, or else the skill's"),
            );
        }
        findings.extend(handler.get("command").and_then(|command| script_by_relative_path(context, command)));
    }
    findings
}

/// A script of the skill or its plugin that a hook names as if it ran there. Hooks run in the user's project.
fn script_by_relative_path(context: &Context, command: &Node) -> Option<Finding> {
    let (skill, location) = (context.skill, &context.skill.root.location);
    let path = relative_script(command.text()?)?;
    if project_roots(skill).any(|root| skill.project_has(&root.join(path))) {
        return None;
    }
    let plugin = if location.plugin_name.is_some() { location.plugin.as_deref() } else { None };
    let from_root = match (skill.files.get(path), plugin) {
        (Some(_), Some(plugin)) => paths::relative(&skill.root.path().join(path), plugin),
        (Some(_), None) => path.to_owned(),
        (None, Some(plugin)) if skill.project()?.is_file(&plugin.join(path)) => path.to_owned(),
        (None, _) => return None,
    };
    Some(relative_hook(path, &from_root).at(context.span_in(command, path), ""))
}
