//! Overrides rule outcomes with the simulated loader's result.
//!
//! A rule looks at one cause alone, but causes interact. For example, a syntax error makes Gemini CLI fall back to its
//! line scanner, which may then accept a second error or misread a valid field. So the whole file is loaded as each
//! host would load it, and the findings are adjusted to match.

use std::ops::Range;

use foldhash::HashSet;

use super::context::Context;
use super::file::{delimiters, encoding};
use super::finding::Finding;
use super::frontmatter::{fields, keys, yaml};
use super::name_description::{description, name};
use super::rule::Rule;
use super::safety::invisible;
use super::subject;
use crate::hosts::loaders::{self, LoadError, LoadResult};
use crate::hosts::{Effect, Effects, Outcome, effects};
use crate::skill::Skill;
use crate::skill::frontmatter::yaml::{MapEntry, Node, Style};
use crate::target::{Severity, Targets};
use crate::text::lines;

type Findings = Vec<(&'static Rule, Finding)>;

const FILE_RULES: [&str; 7] = [
    encoding::INVALID_ENCODING.name,
    encoding::BYTE_ORDER_MARK.name,
    encoding::LINE_ENDINGS.name,
    delimiters::MISSING_FRONTMATTER.name,
    delimiters::MISPLACED_FRONTMATTER.name,
    delimiters::MALFORMED_DELIMITER.name,
    delimiters::UNCLOSED_FRONTMATTER.name,
];

const YAML_RULES: [&str; 11] = [
    yaml::INVALID_YAML.name,
    yaml::COMMENT_CUTS_VALUE.name,
    yaml::DASHES_IN_FRONTMATTER.name,
    yaml::UNSUPPORTED_YAML.name,
    yaml::DUPLICATE_KEY.name,
    fields::WRONG_TYPE.name,
    fields::INVALID_METADATA.name,
    keys::MISSPELLED_KEY.name,
    name::MISSING_NAME.name,
    description::MISSING_DESCRIPTION.name,
    invisible::INVISIBLE_CHARACTER.name,
];

/// Whether [`reconcile`] needs the rule's findings. Without them it would report their causes again.
pub fn is_about_loading(rule: &Rule) -> bool {
    FILE_RULES.contains(&rule.name) || YAML_RULES.contains(&rule.name)
}

pub fn reconcile(context: &Context, findings: &mut Findings) {
    let skill = context.skill;
    let is_cause = |(rule, finding): &(&Rule, Finding)| {
        is_about_loading(rule) && finding.path.as_ref().is_none_or(|path| *path == skill.main().path)
    };
    let affects_a_host = |item: &(&Rule, Finding)| is_cause(item) && item.1.effects.severity(Targets::ALL).is_some();
    if !skill.is_readable() || (!findings.iter().any(affects_a_host) && is_simple_frontmatter(skill)) {
        return;
    }
    let mut causes: Findings = findings.extract_if(.., |item| is_cause(item)).collect();
    // A control character that breaks the YAML is reported only as a YAML error.
    let starts_of = |rules: &[&str]| -> HashSet<usize> {
        let matching = causes.iter().filter(|(rule, _)| rules.contains(&rule.name));
        matching.filter_map(|(_, finding)| Some(finding.span.as_ref()?.start)).collect()
    };
    let in_yaml = starts_of(&[yaml::INVALID_YAML.name, yaml::UNSUPPORTED_YAML.name]);
    causes.retain(|(rule, finding)| {
        rule.name != invisible::INVISIBLE_CHARACTER.name
            || !finding.span.as_ref().is_some_and(|span| {
                in_yaml.contains(&span.start) && skill.text()[span.clone()].starts_with(char::is_control)
            })
    });
    for result in loaders::load_results(skill) {
        downgrade(&result, &mut causes);
        if let Some(error) = &result.error
            && !is_explained(&result, &causes)
        {
            let index = find_cause(skill, error, &causes).unwrap_or_else(|| {
                causes.push((&yaml::UNSUPPORTED_YAML, generic_finding(skill, error)));
                causes.len() - 1
            });
            let finding = &mut causes[index].1;
            finding.effects = finding.effects.with(result.host, result.effect);
        }
    }
    findings.append(&mut causes);
}

/// Whether `typed` is a list in brackets of plain words and simply quoted texts.
fn is_word_list(typed: &str) -> bool {
    let is_word = |item: &str| {
        item.trim().starts_with(|c: char| c.is_ascii_alphabetic())
            && item.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -_./".contains(&byte))
    };
    let is_quoted = |item: &str| {
        let inner = item.trim().strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        inner.is_some_and(|inner| !inner.contains(['\'', '\n']))
    };
    let items = typed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    items.is_some_and(|items| items.split(',').all(|item| is_word(item) || is_quoted(item)))
}

/// Whether the frontmatter is so simple that every parser reads it the same way. That is true of nearly all skills.
fn is_simple_frontmatter(skill: &Skill) -> bool {
    let (text, frontmatter) = (skill.text(), &skill.frontmatter);
    let is_plain_text =
        |node: &Node| node.text().is_some_and(|text| text.len() > 3 && text.starts_with(char::is_alphabetic));
    let is_simple = |node: &Node| {
        !node.is_decorated
            && (node.style != Style::Flow || is_word_list(&text[node.span.clone()]))
            && node.text() != Some("<<")
    };
    let is_complex = |node: &Node| node.any(&mut |node| !is_simple(node));
    let has_unusual_line = |yaml: &str| {
        ["\t", "\r", "\u{feff}", "\\u"].iter().any(|unusual| yaml.contains(unusual))
            || lines::with_offsets(yaml).any(|(_, line)| {
                line.starts_with(['.', '%']) || line.trim_start().starts_with(['{', '?']) || line.trim() == "---"
            })
    };
    // skills-ref accepts no brackets in the keys that it reads.
    let is_read_by_spec = |entry: &MapEntry| crate::hosts::keys::is_in_spec(entry.name());
    let has_brackets = |entry: &MapEntry| entry.value.any(&mut |node| node.style == Style::Flow);
    !frontmatter.entries.iter().any(|entry| is_read_by_spec(entry) && has_brackets(entry))
        && ["name", "description"].iter().all(|key| frontmatter.get(key).is_some_and(is_plain_text))
        && !frontmatter.entries.iter().any(|entry| is_complex(&entry.key) || is_complex(&entry.value))
        && frontmatter.get("metadata").is_none_or(|metadata| !metadata.entries().is_empty())
        && frontmatter.block.as_ref().is_some_and(|block| !has_unusual_line(&text[block.yaml.clone()]))
}

fn rank(effect: Effect) -> (Outcome, bool) {
    (effect.outcome, effect.severity == Some(Severity::Error))
}

/// Limits each finding's effect to the loader's result, and replaces unknown effects.
fn downgrade(result: &LoadResult, causes: &mut Findings) {
    if Targets::UPLOADS.contains(result.host) {
        return;
    }
    for (rule, finding) in causes {
        let effect = finding.effects.on(result.host);
        let is_covered = (result.covers_file || YAML_RULES.contains(&rule.name)) && effect != effects::IGNORED;
        if is_covered && effect == effects::UNK {
            finding.effects = finding.effects.with(result.host, effects::OK);
        } else if is_covered && effect.outcome != Outcome::Loads && rank(effect) > rank(result.effect) {
            finding.effects = finding.effects.with(result.host, result.effect);
        }
    }
}

fn is_explained(result: &LoadResult, causes: &Findings) -> bool {
    let effects = causes.iter().map(|(_, finding)| finding.effects.on(result.host));
    effects.filter(|effect| *effect != effects::IGNORED).any(|effect| rank(effect) >= rank(result.effect))
}

/// The index of the finding in the field where the loader failed, or else of one that can change how other fields
/// parse.
fn find_cause(skill: &Skill, error: &LoadError, causes: &Findings) -> Option<usize> {
    let field = field_around(skill, error.offset);
    let is_in_field = |finding: &Finding| finding.span.as_ref().is_some_and(|span| field.contains(&span.start));
    let affects_later_fields = |rule: &Rule, finding: &Finding| {
        let changes_parse = [yaml::INVALID_YAML.name, yaml::UNSUPPORTED_YAML.name, yaml::DUPLICATE_KEY.name];
        finding.span.is_some() && (FILE_RULES.contains(&rule.name) || changes_parse.contains(&rule.name))
    };
    let in_field = causes.iter().position(|(_, finding)| is_in_field(finding));
    in_field.or_else(|| causes.iter().position(|(rule, finding)| affects_later_fields(rule, finding)))
}

fn field_around(skill: &Skill, offset: usize) -> Range<usize> {
    let (text, entries) = (skill.text(), &skill.frontmatter.entries);
    let line = lines::line_at(text, offset);
    let next = entries.partition_point(|entry| entry.key.span.start <= line.end);
    match entries[..next].last() {
        Some(entry) if offset < skill.frontmatter.body_start() => {
            entry.key.span.start..entries.get(next).map_or(skill.frontmatter.body_start(), |next| next.key.span.start)
        }
        _ => line,
    }
}

fn generic_finding(skill: &Skill, error: &LoadError) -> Finding {
    let subject = error.subject.map_or_else(|| subject::from_parser_message(&error.message), str::to_owned);
    Finding::mistake(Effects::FINE, format!("YAML parsers disagree on this line: {}", error.message))
        .subjects([subject])
        .at(lines::line_at(skill.text(), error.offset), "")
        .help("write it as `key: \"value\"`, on one line")
}
