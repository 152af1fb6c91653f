//! The values of Claude Code's own keys.

use foldhash::HashSet;

use crate::hosts::claude_code::{names, tools};
use crate::hosts::condition::{Setting, Yaml};
use crate::hosts::keys::{self, Shape};
use crate::hosts::{Effects, ExampleRuns, Severity};
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::skill::frontmatter::yaml::{Node, Type};
use crate::text::edit::Edit;
use crate::text::words::{self, quote};

pub const INVALID_VALUE: Rule = rule!("invalid-value", Check::Skill(invalid_value));
pub const INEFFECTIVE_KEY: Rule = rule!("ineffective-key", Check::Skill(ineffective_key));
pub const INVALID_TOOL_RULE: Rule = rule!("invalid-tool-rule", Check::Skill(invalid_tool_rule));
pub const INVALID_HOOK: Rule = rule!("invalid-hook", Check::Skill(invalid_hook));

fn invalid_value(context: &Context) -> Vec<Finding> {
    let frontmatter = &context.skill.frontmatter;
    let mut runs = ExampleRuns::default();
    let findings = frontmatter.entries.iter().filter_map(|entry| {
        let key = keys::find(entry.name())?;
        let is_collection = matches!(entry.value.kind(), Type::List | Type::Map);
        let value = if is_collection { entry.value.kind().noun() } else { frontmatter.text(key.name)? };
        let allowed = match key.shape {
            Shape::Boolean if frontmatter.flag(key.name).is_none() => &["true", "false"],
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
        let mut effects = Effects::from(Setting::Undocumented);
        if matches!(key.name, "disable-model-invocation" | "user-invocable") {
            effects = effects.and(runs.effects(context.yaml(Yaml::NotPortable, entry.key.span.start)));
        }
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
    findings
}

fn invalid_tool_rule(context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for key in ["allowed-tools", "disallowed-tools"] {
        let rules = context.skill.frontmatter.get(key).map(tools::rules).unwrap_or_default();
        // A `Write` rule with a path has no effect, but that is harmless if an `Edit` rule has the same path.
        let edited: HashSet<&str> = rules.iter().filter_map(|(_, rule)| rule.strip_prefix("Edit(")).collect();
        let is_covered = |rule: &str| rule.strip_prefix("Write(").is_some_and(|path| edited.contains(path));
        for &(node, written) in rules.iter().filter(|(_, rule)| !is_covered(rule)) {
            if let Some(finding) = check_tool_rule(written, key == "allowed-tools") {
                findings.push(finding.at(context.span_in(node, written), ""));
            }
        }
    }
    findings
}

fn check_tool_rule(rule: &str, allows: bool) -> Option<Finding> {
    let (tool, rest) = rule.split_once('(').unwrap_or((rule, ""));
    let pattern = rest.strip_suffix(')').unwrap_or(rest);
    let (opened, closed) = (rule.matches('(').count(), rule.matches(')').count());
    let is_balanced = rule.contains('(') == rule.ends_with(')')
        && opened <= closed
        && (opened == closed || rule.contains(['"', '\'', '\\']));
    let finding = |setting: Setting, problem: &str| {
        Finding::on_hosts(setting, format!("{} {problem}", quote(rule))).subject([rule])
    };
    Some(match tool {
        _ if !is_balanced => {
            finding(Setting::Undocumented, "has unmatched parentheses").help("write `Tool` or `Tool(pattern)`")
        }
        "" => finding(Setting::Undocumented, "has no tool name").help("remove the space between the tool and its `(`"),
        "*" | "mcp__*" if allows => finding(Setting::MatchesNothing, "does not name a tool or server")
            .help("list the tools, or write `mcp__server__*`"),
        "Bash" if pattern.starts_with("command:") && pattern != "command:*" => {
            finding(Setting::MatchesNothing, "has a `command:` prefix")
                .subject([rule, "command:"])
                .help("write the command alone, as in `Bash(git log *)`")
        }
        "Bash" if pattern.trim_end_matches(":*").contains(":* ") => {
            finding(Setting::MatchesNothing, "has `:*` before its end")
                .subject([rule, ":*"])
                .help("write ` *` there; give each command a rule of its own")
        }
        "WebFetch" if !matches!(pattern, "" | "*") && !pattern.starts_with("domain:") => {
            let host = pattern.rsplit("://").next().and_then(|rest| rest.split('/').next()).unwrap_or(pattern);
            finding(Setting::Undocumented, "has no `domain:`")
                .subject([rule, "domain:"])
                .help(format!("write {}", quote(&format!("WebFetch(domain:{host})"))))
        }
        "Write" | "NotebookEdit" | "MultiEdit" | "Glob" if !matches!(pattern, "" | "*" | "**") => {
            let instead = if tool == "Glob" { "Read" } else { "Edit" };
            finding(Setting::MatchesNothing, "gives a path to a tool that does not take one")
                .help(format!("remove it; {} covers this tool too", quote(&format!("{instead}({pattern})"))))
        }
        _ if names::tools().any(|known| known == tool) => return None,
        _ if tool.starts_with("Bash:") => finding(Setting::Undocumented, "has no parentheses")
            .help("write the command inside them, as in `Bash(git log *)`"),
        _ if !tool.starts_with("mcp__") && ["mcp_", "mcp:", "mcp."].iter().any(|start| tool.starts_with(start)) => {
            finding(Setting::MatchesNothing, "is not a valid MCP tool name")
                .help("write `mcp__server__tool`, with two underscores each time")
        }
        _ => {
            let suggestion = words::nearest(tool, names::tools())?;
            finding(Setting::MatchesNothing, "is not a tool name").help(format!("write `{suggestion}`"))
        }
    })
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
        if let Some(command) =
            handler.get("command").filter(|command| command.text().is_some_and(|text| text.contains(names::SKILL_DIR)))
        {
            let finding = Finding::on_hosts(Setting::VariableInHook, "a hook uses `${CLAUDE_SKILL_DIR}`")
                .subject([names::SKILL_DIR]);
            findings.push(
                finding
                    .at(context.span_in(command, names::SKILL_DIR), "")
                    .help("use `${CLAUDE_PLUGIN_ROOT}` in a plugin, and `$CLAUDE_PROJECT_DIR` elsewhere"),
            );
        }
    }
    findings
}
