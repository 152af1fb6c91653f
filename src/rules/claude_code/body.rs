//! Text in a body that Claude Code replaces or runs by accident, or that other hosts do not replace or run.

use std::ops::Range;

use foldhash::HashSet;

use crate::hosts::claude_code::body::{self, Argument, Placeholder};
use crate::hosts::claude_code::names;
use crate::hosts::condition::{Body, Feature};
use crate::hosts::{Effects, Target};
use crate::limits;
use crate::package::skill::Skill;
use crate::package::skill::markdown::CodeKind;
use crate::rules::cues::Cue;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, quote};

pub const ACCIDENTAL_ARGUMENT: Rule = rule!("accidental-argument", Check::Skill(accidental_argument));
pub const ACCIDENTAL_COMMAND: Rule = rule!("accidental-command", Check::Skill(accidental_command));
pub const PLUGIN_VARIABLE_OUTSIDE_PLUGIN: Rule = rule!("plugin-variable-outside-plugin", Check::Skill(plugin_variable));
pub const UNATTACHED_FILE: Rule = rule!("unattached-file", Check::Skill(unattached_file));
pub const UNSUPPORTED_FEATURE: Rule = rule!("unsupported-feature", Check::Skill(unsupported_feature));

/// The arguments that replace `$0` to `$9`.
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

fn accidental_argument(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    if !Effects::from(Body::AccidentalArgument).concerns(context.targets) {
        return Vec::new();
    }
    let placeholders = body::placeholders(skill.skill_file());
    let takes_arguments = takes_arguments(skill);
    let is_accident = |placeholder: &&Placeholder| {
        // A skill that asks for no arguments seldom gets more than two. In code, even that is too often.
        let is_in_code = skill.main().markdown().code_at(placeholder.span.start).is_some();
        let at_risk = if takes_arguments || is_in_code { ORDINALS.len() } else { 2 };
        let is_at_risk = matches!(placeholder.argument, Argument::Short(index) if index < at_risk)
            && placeholder.span.len() == 2
            && !placeholder.is_escaped;
        is_at_risk && means_something_else(skill, &placeholder.span, takes_arguments)
    };
    let accidents: Vec<&Placeholder> =
        placeholders.iter().take(limits::MENTIONS_PER_FILE).filter(is_accident).collect();
    let Some(first) = accidents.first() else { return Vec::new() };
    let label = if accidents.len() > 1 {
        format!("and {} more below", words::number(accidents.len() - 1))
    } else {
        String::new()
    };

    let written = &skill.text()[first.span.clone()];
    let Argument::Short(index) = first.argument else { return Vec::new() };
    let cause = format!("Claude Code replaces `{written}` with the skill's {} argument", ORDINALS[index]);
    let escapes = accidents.iter().map(|accident| Edit::insert(accident.span.start, "\\"));
    let finding = Finding::on_hosts(Body::AccidentalArgument, cause)
        .subjects(accidents.iter().map(|accident| &skill.text()[accident.span.clone()]))
        .at(first.span.clone(), label)
        .help(format!(
            "write `\\{written}`, or move the text to a reference file or a script, where nothing is replaced"
        ))
        .fix(Fix { only_for: Some(Target::ClaudeCode), ..Fix::unsafe_edits("Escape with a backslash", escapes) });
    vec![finding]
}

/// The placeholders that are meant as arguments, and the escaped ones. A price or a shell's own `$1` is not among them.
pub fn intended_arguments(skill: &Skill) -> Vec<Range<usize>> {
    let takes_arguments = takes_arguments(skill);
    let is_intended = |placeholder: &Placeholder| match placeholder.argument {
        Argument::Short(_) if !placeholder.is_escaped => {
            placeholder.span.len() == 2 && !means_something_else(skill, &placeholder.span, takes_arguments)
        }
        _ => true,
    };
    body::placeholders(skill.skill_file()).into_iter().filter(is_intended).map(|it| it.span).collect()
}

pub fn takes_arguments(skill: &Skill) -> bool {
    ["argument-hint", "arguments"].iter().any(|key| skill.frontmatter.get(key).is_some())
}

fn means_something_else(skill: &Skill, span: &Range<usize>, takes_arguments: bool) -> bool {
    let (before, after) = lines::context(skill.text(), span);
    let continues_as_number = after
        .strip_prefix(['.', ',', '-', '–'])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '$'));
    let is_per_unit =
        ["/mo", "/user", "/seat", "/day", "/h", "/y", "/GB", " per ", " million", " billion", " a ", " each"]
            .iter()
            .any(|unit| after.starts_with(unit));
    if continues_as_number || is_per_unit || before.contains("awk ") || before.contains("{print") {
        return true;
    }
    let is_code_block = || skill.main().markdown().code_at(span.start).is_some_and(|code| code.kind != CodeKind::Span);
    !takes_arguments && (Cue::Price.is_in(before) || is_code_block())
}

fn accidental_command(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    if !Effects::from(Body::AccidentalCommand).concerns(context.targets) {
        return Vec::new();
    }
    let commands = body::commands_in(skill.text(), &skill.frontmatter);
    let findings = commands.iter().filter(|command| is_example(skill, command)).map(|command| {
        let start = command.span.start;
        let (_, rest_of_line) = lines::context(skill.text(), &(start..start));
        let span = start..command.span.end.min(start + rest_of_line.len());
        Finding::on_hosts(
            Body::AccidentalCommand,
            format!("Claude Code runs the example {} as a command when it loads the skill", quote(command.text)),
        )
        .subject(["!", command.text])
        .at(span, "if it fails, the skill does not load")
        .help(if command.is_block {
            "move the example to a reference file"
        } else {
            "move the example to a reference file, or put something other than whitespace before the `!`"
        })
    });
    findings.take(limits::FINDINGS_PER_RULE + 1).collect()
}

pub fn is_example(skill: &Skill, command: &body::Command) -> bool {
    skill.main().markdown().code_at(command.span.start).is_some_and(|code| match &code.kind {
        CodeKind::Fenced(_) if command.is_block => code.span.start + "```".len() < command.span.start,
        CodeKind::Indented => false,
        _ => !command.is_block,
    })
}

fn unattached_file(context: &Context) -> Vec<Finding> {
    let (skill, text) = (context.skill, context.skill.text());
    if !Effects::from(Body::RelativeAttachment).concerns(context.targets) {
        return Vec::new();
    }
    let starts = memchr::memchr_iter(b'@', skill.body().as_bytes()).map(|at| skill.frontmatter.body_start() + at);
    let mut seen = HashSet::default();
    let findings = starts
        .filter(|at| text[..*at].ends_with(char::is_whitespace))
        .take(limits::MENTIONS_PER_FILE)
        .filter_map(|at| {
            let written = lines::context(text, &(at..at + 1))
                .1
                .split(char::is_whitespace)
                .next()?
                .trim_end_matches(['.', ',', ';', ':', ')']);
            let path = &skill.files.get(written.trim_start_matches("./"))?.path;
            // Most projects have a `README.md` or a `CLAUDE.md` of their own.
            let is_projects = (!path.contains('/') && path.starts_with(char::is_uppercase))
                || super::commands::project_roots(skill).any(|root| skill.project_has(&root.join(path)));
            if is_projects || skill.main().markdown().code_at(at).is_some() || !seen.insert(path) {
                return None;
            }
            let (span, right) = (at..at + 1 + written.len(), format!("@{}/{path}", names::SKILL_DIR));
            let fix = Fix {
                only_for: Some(Target::ClaudeCode),
                ..Fix::unsafe_edits("Start from the skill's folder", [Edit::replace(span.clone(), &right)])
            };
            let finding = Finding::on_hosts(
                Body::RelativeAttachment,
                format!("{} is relative to the skill", quote(&text[span.clone()])),
            );
            Some(
                finding
                    .subject([path])
                    .at(span, "")
                    .help(format!("write {}, or link the file for the model to read", quote(&right)))
                    .fix(fix),
            )
        });
    findings.collect()
}

fn plugin_variable(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    if skill.root.location.plugin.is_some()
        || !Effects::from(Body::PluginVariableOutsidePlugin).concerns(context.targets)
    {
        return Vec::new();
    }
    // A hook of such a skill gets the skill's folder as its plugin root.
    let hooks = skill.frontmatter.get("hooks").map_or(0..0, |hooks| hooks.span.clone());
    let uses = names::PLUGIN_VARIABLES.iter().filter_map(|variable| {
        let is_unset = |at: &usize| *variable != names::PLUGIN_ROOT || !hooks.contains(at);
        // Without a path after it, the variable is only mentioned, not used.
        let at = skill.text().match_indices(&format!("{variable}/")).map(|(at, _)| at).find(is_unset)?;
        Some((at, variable))
    });
    let Some((at, variable)) = uses.min() else { return Vec::new() };
    vec![
        Finding::on_hosts(Body::PluginVariableOutsidePlugin, format!("`{variable}` is used outside a plugin"))
            .subject([variable])
            .at(at..at + variable.len(), "")
            .help("ship the skill in a plugin, or use `${CLAUDE_SKILL_DIR}` for its files and the project for data"),
    ]
}

fn unsupported_feature(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    if !Effects::from(Feature::LoadCommand).and(Feature::Placeholder).concerns(context.targets) {
        return Vec::new();
    }
    let (text, start) = (skill.text(), skill.frontmatter.body_start());
    let finding = |feature: Feature, what: String, span: Range<usize>, help: &str| {
        Finding::on_hosts(feature, format!("{what} is a Claude Code feature")).at(span, "").help(help)
    };
    let mut findings = Vec::new();
    if let Some(command) =
        body::commands_in(text, &skill.frontmatter).iter().find(|command| !is_example(skill, command))
    {
        let span = command.first_line(text);
        findings.push(finding(
            Feature::LoadCommand,
            "a load-time command".into(),
            span,
            "tell the model to run the command instead",
        ));
    }
    let is_intended = |it: &Placeholder| !it.is_escaped && !matches!(it.argument, Argument::Short(_));
    // A body that starts with a sample in a fence of Markdown teaches how to write a command.
    let is_sample =
        |it: &Placeholder| matches!(skill.main().markdown().fence_at(it.span.start), Some(("markdown" | "md", _)));
    let first = body::placeholders(skill.skill_file()).into_iter().find(is_intended);
    if let Some(Placeholder { span, .. }) = first.filter(|it| takes_arguments(skill) || !is_sample(it)) {
        findings.push(
            finding(
                Feature::Placeholder,
                quote(&text[span.clone()]),
                span.clone(),
                "refer to the user's request in words",
            )
            .subject([&text[span]]),
        );
    }
    for variable in [
        names::SKILL_DIR,
        names::PLUGIN_VARIABLES[0],
        names::PLUGIN_VARIABLES[1],
        names::PROJECT_DIR,
        "${CLAUDE_SESSION_ID}",
        "${CLAUDE_EFFORT}",
    ] {
        let is_fixed_by_adapt = variable == names::SKILL_DIR && context.targets.has_upload();
        let help = match variable {
            _ if is_fixed_by_adapt => "write paths relative to the skill, or pass `--adapt` to change only the archive",
            names::SKILL_DIR => "write paths relative to the skill",
            _ => "remove the variable, and keep the files that the skill needs in its folder",
        };
        if let Some(offset) = text[start..].find(variable) {
            let span = start + offset..start + offset + variable.len();
            findings.push(
                finding(Feature::Placeholder, format!("`{variable}`"), span, help)
                    .subject([variable])
                    .fixed_by_adapt(is_fixed_by_adapt),
            );
        }
    }
    findings
}
