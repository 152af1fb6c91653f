//! The values of Claude Code's own keys.

use crate::hosts::claude_code::{names, tools};
use crate::hosts::condition::{Setting, Yaml};
use crate::hosts::keys::{self, Shape};
use crate::hosts::{Effects, ExampleRuns, Severity};
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, quote};

pub const INVALID_VALUE: Rule = rule!("invalid-value", Check::Skill(invalid_value));
pub const INEFFECTIVE_KEY: Rule = rule!("ineffective-key", Check::Skill(ineffective_key));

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
