//! Has the last word on findings about how a file is read.
//!
//! A rule judges its cause alone. But causes interact: one syntax error sends Gemini to its line scanner, which then
//! fixes a second or garbles a sound field. So the whole file is loaded as each host would load it, and the
//! findings are brought into line with the result.

use std::ops::Range;

use foldhash::HashSet;

use super::file::{delimiters, encoding};
use super::frontmatter::{fields, keys, yaml};
use super::name_description::{description, name};
use super::safety::invisible;
use super::{Context, Finding, Rule, subject};
use crate::hosts::loaders::{self, LoadError, LoadResult};
use crate::hosts::{Effect, Effects, Outcome, effects};
use crate::skill::Skill;
use crate::skill::frontmatter::yaml::{MapEntry, Node, Style};
use crate::target::{Severity, Targets};
use crate::text::lines;

type Findings = Vec<(&'static Rule, Finding)>;

const ABOUT_THE_FILE: [&str; 7] = [
    encoding::INVALID_ENCODING.name,
    encoding::BYTE_ORDER_MARK.name,
    encoding::LINE_ENDINGS.name,
    delimiters::MISSING_FRONTMATTER.name,
    delimiters::MISPLACED_FRONTMATTER.name,
    delimiters::MALFORMED_DELIMITER.name,
    delimiters::UNCLOSED_FRONTMATTER.name,
];

const ABOUT_THE_YAML: [&str; 11] = [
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

/// Whether [`reconcile`] needs the rule's findings. Without them it would report their causes anew.
pub fn is_about_loading(rule: &Rule) -> bool {
    ABOUT_THE_FILE.contains(&rule.name) || ABOUT_THE_YAML.contains(&rule.name)
}

pub fn reconcile(context: &Context, found: &mut Findings) {
    let skill = context.skill;
    let is_cause = |(rule, finding): &(&Rule, Finding)| {
        is_about_loading(rule) && finding.path.as_ref().is_none_or(|path| *path == skill.main().path)
    };
    let troubles_a_host = |item: &(&Rule, Finding)| is_cause(item) && item.1.effects.severity(Targets::ALL).is_some();
    if !skill.is_readable() || (!found.iter().any(troubles_a_host) && is_ordinary(skill)) {
        return;
    }
    let mut causes: Findings = found.extract_if(.., |item| is_cause(item)).collect();
    // A control character that breaks the YAML is reported as that.
    let starts_of = |rules: &[&str]| -> HashSet<usize> {
        let of_rules = causes.iter().filter(|(rule, _)| rules.contains(&rule.name));
        of_rules.filter_map(|(_, finding)| Some(finding.span.as_ref()?.start)).collect()
    };
    let in_yaml = starts_of(&[yaml::INVALID_YAML.name, yaml::UNSUPPORTED_YAML.name]);
    causes.retain(|(rule, finding)| {
        rule.name != invisible::INVISIBLE_CHARACTER.name
            || !finding.span.as_ref().is_some_and(|span| {
                in_yaml.contains(&span.start) && skill.text()[span.clone()].starts_with(char::is_control)
            })
    });
    for verdict in loaders::load_results(skill) {
        soften(&verdict, &mut causes);
        if let Some(fault) = verdict.fault.as_ref().filter(|_| !is_explained(&verdict, &causes)) {
            let index = culprit(skill, fault, &causes).unwrap_or_else(|| {
                causes.push((&yaml::UNSUPPORTED_YAML, unexplained(skill, fault)));
                causes.len() - 1
            });
            let finding = &mut causes[index].1;
            finding.effects = finding.effects.with(verdict.host, verdict.effect);
        }
    }
    found.append(&mut causes);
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

/// Whether the frontmatter is so simple that every parser reads it alike, as nearly all do.
fn is_ordinary(skill: &Skill) -> bool {
    let (text, frontmatter) = (skill.text(), &skill.frontmatter);
    let is_wordy =
        |node: &Node| node.text().is_some_and(|text| text.len() > 3 && text.starts_with(char::is_alphabetic));
    let is_simple = |node: &Node| {
        !node.is_decorated
            && (node.style != Style::Flow || is_word_list(&text[node.span.clone()]))
            && node.text() != Some("<<")
    };
    let is_complex = |node: &Node| node.any(&mut |node| !is_simple(node));
    let has_odd_line = |yaml: &str| {
        ["\t", "\r", "\u{feff}", "\\u"].iter().any(|odd| yaml.contains(odd))
            || lines::with_offsets(yaml).any(|(_, line)| {
                line.starts_with(['.', '%']) || line.trim_start().starts_with(['{', '?']) || line.trim() == "---"
            })
    };
    // skills-ref takes no brackets in the keys that it reads.
    let is_read_by_spec = |entry: &MapEntry| crate::hosts::keys::is_in_spec(entry.name());
    let has_brackets = |entry: &MapEntry| entry.value.any(&mut |node| node.style == Style::Flow);
    !frontmatter.entries.iter().any(|entry| is_read_by_spec(entry) && has_brackets(entry))
        && ["name", "description"].iter().all(|key| frontmatter.get(key).is_some_and(is_wordy))
        && !frontmatter.entries.iter().any(|entry| is_complex(&entry.key) || is_complex(&entry.value))
        && frontmatter.get("metadata").is_none_or(|metadata| !metadata.entries().is_empty())
        && frontmatter.block.as_ref().is_some_and(|block| !has_odd_line(&text[block.yaml.clone()]))
}

fn weight(effect: Effect) -> (Outcome, bool) {
    (effect.outcome, effect.severity == Some(Severity::Error))
}

/// No cause does more harm than the loader showed, and none is left unknown.
fn soften(verdict: &LoadResult, causes: &mut Findings) {
    if Targets::UPLOADS.contains(verdict.host) {
        return;
    }
    for (rule, finding) in causes {
        let effect = finding.effects.on(verdict.host);
        let is_covered = (verdict.covers_file || ABOUT_THE_YAML.contains(&rule.name)) && effect != effects::IGNORED;
        if is_covered && effect == effects::UNK {
            finding.effects = finding.effects.with(verdict.host, effects::OK);
        } else if is_covered && effect.outcome != Outcome::Loads && weight(effect) > weight(verdict.effect) {
            finding.effects = finding.effects.with(verdict.host, verdict.effect);
        }
    }
}

fn is_explained(verdict: &LoadResult, causes: &Findings) -> bool {
    let effects = causes.iter().map(|(_, finding)| finding.effects.on(verdict.host));
    effects.filter(|effect| *effect != effects::IGNORED).any(|effect| weight(effect) >= weight(verdict.effect))
}

/// The finding in the field where the loader stumbled. Failing that, one that may have thrown it off earlier.
fn culprit(skill: &Skill, fault: &LoadError, causes: &Findings) -> Option<usize> {
    let field = field_around(skill, fault.offset);
    let is_in_field = |finding: &Finding| finding.span.as_ref().is_some_and(|span| field.contains(&span.start));
    let derails = |rule: &Rule, finding: &Finding| {
        let changes_parse = [yaml::INVALID_YAML.name, yaml::UNSUPPORTED_YAML.name, yaml::DUPLICATE_KEY.name];
        finding.span.is_some() && (ABOUT_THE_FILE.contains(&rule.name) || changes_parse.contains(&rule.name))
    };
    let in_field = causes.iter().position(|(_, finding)| is_in_field(finding));
    in_field.or_else(|| causes.iter().position(|(rule, finding)| derails(rule, finding)))
}

fn field_around(skill: &Skill, offset: usize) -> Range<usize> {
    let (text, entries) = (skill.text(), &skill.frontmatter.entries);
    let line = lines::around(text, offset);
    let next = entries.partition_point(|entry| entry.key.span.start <= line.end);
    match entries[..next].last() {
        Some(entry) if offset < skill.frontmatter.body_start() => {
            entry.key.span.start..entries.get(next).map_or(skill.frontmatter.body_start(), |next| next.key.span.start)
        }
        _ => line,
    }
}

fn unexplained(skill: &Skill, fault: &LoadError) -> Finding {
    let subject = fault.subject.map_or_else(|| subject::from_parser_message(&fault.message), str::to_owned);
    Finding::mistake(Effects::FINE, format!("YAML parsers disagree on this line: {}", fault.message))
        .subjects([subject])
        .at(lines::around(skill.text(), fault.offset), "")
        .help("write it as `key: \"value\"`, on one line")
}
