//! Frontmatter keys that a target does not read.

use foldhash::HashSet;

use super::fields;
use crate::frontmatter::Frontmatter;
use crate::frontmatter::yaml::{MapEntry, Style, Type};
use crate::hosts::condition::{Condition, Key, Parsing};
use crate::hosts::keys::{self, KEYS};
use crate::hosts::{Effects, Severity, Target, Targets};
use crate::package::skill::{Skill, entries};
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::{self, Edit};
use crate::text::lines;
use crate::text::words::{self, quote};

pub const MISSPELLED_KEY: Rule = rule!("misspelled-key", Check::Skill(misspelled_key)).about_loading();
pub const UNKNOWN_KEY: Rule = rule!("unknown-key", Check::Skill(unknown_key));
pub const UNSUPPORTED_KEY: Rule = rule!("unsupported-key", Check::Skill(unsupported_key));

/// Whether the key is one of the spec or of Claude Code. All others belong to `unknown-key`.
fn is_standard(key: &str) -> bool {
    keys::find(key).is_some() || Target::ClaudeCode.host().reads_key(key)
}

/// The key that `entry` was meant to be, if it is a misspelling of a key that the skill lacks.
fn intended_key(frontmatter: &Frontmatter, entry: &MapEntry) -> Option<&'static str> {
    let typed = entry.name();
    if Targets::any_reads(typed) {
        return None;
    }
    // These are real words, which other tools use as keys.
    let is_real_word = matches!(
        typed,
        "agents" | "mode" | "models" | "path" | "content" | "contexts" | "books" | "names" | "game" | "hook" | "same"
    );
    if is_real_word {
        return None;
    }
    let key = words::nearest(typed, KEYS.iter().map(|key| key.name)).or_else(|| translated_key(frontmatter, entry))?;
    frontmatter.get(key).is_none().then_some(key)
}

/// What a key in another script stands for: the first one with a single word is the name, and with a sentence the description.
fn translated_key(frontmatter: &Frontmatter, entry: &MapEntry) -> Option<&'static str> {
    let meaning = |entry: &MapEntry| {
        let value = entry.value.text().filter(|_| !entry.name().is_ascii())?;
        Some(if value.contains([' ', '。']) { "description" } else { "name" })
    };
    let key = meaning(entry)?;
    let first = frontmatter.entries.iter().find(|other| meaning(other) == Some(key))?;
    // With either key in English, the author knows them, and the others are the author's own.
    let has_neither = ["name", "description"].iter().all(|known| frontmatter.get(known).is_none());
    (has_neither && first.key.span == entry.key.span).then_some(key)
}

/// The entry that was meant to be `key`.
pub fn misspelling_of<'a>(frontmatter: &'a Frontmatter, key: &str) -> Option<&'a MapEntry> {
    frontmatter.entries.iter().find(|entry| intended_key(frontmatter, entry) == Some(key))
}

fn misspelled_key(context: &Context) -> Vec<Finding> {
    let frontmatter = &context.skill.frontmatter;
    let mut taken = HashSet::default();
    let findings = frontmatter.entries.iter().filter_map(|entry| {
        let key = intended_key(frontmatter, entry)?;
        let kind = if entry.name().is_ascii() { "misspelling" } else { "translation" };
        let cause = format!("{} looks like a {kind} of `{key}`", quote(entry.name()));
        // The missing field gets no finding of its own, so this one has its effects.
        let effects = match key {
            "name" => Parsing::NoName.into(),
            "description" => Parsing::NoDescription.into(),
            _ => Effects::per_host(|target| {
                Some(Condition::Key(if target.host().reads_key(key) { Key::Misspelled } else { Key::Harmless }))
            }),
        };
        let finding = if keys::is_default(key, entry.value.text().unwrap_or_default()) && !context.is_spec_chosen() {
            Finding::on_hosts(Key::Harmless, cause)
        } else {
            Finding::mistake(effects, cause).at_least(Severity::Warning)
        };
        let finding = finding
            .subject([entry.name(), key])
            .at(entry.key.span.clone(), "keys must match exactly")
            .help(format!("write `{key}`"))
            .fix(taken.insert(key).then(|| {
                Fix::unsafe_edits(format!("Rename to `{key}`"), [Edit::replace(entry.key.span.clone(), key)])
            }));
        Some(finding)
    });
    findings.collect()
}

fn unknown_key(context: &Context) -> Vec<Finding> {
    let frontmatter = &context.skill.frontmatter;
    let is_upload = context.targets.has_upload();
    let is_for_a_target = |key: &str| !is_upload && Targets::reading(key).overlaps(context.targets);
    let is_unknown = |entry: &&MapEntry| {
        !is_standard(entry.name()) && !is_for_a_target(entry.name()) && intended_key(frontmatter, entry).is_none()
    };
    let unknown: Vec<&MapEntry> = frontmatter.entries.iter().filter(is_unknown).collect();
    let Some(first) = unknown.first() else { return Vec::new() };
    let names = words::list(unknown.iter().map(|entry| quote(entry.name())));
    let them = if unknown.len() == 1 { "it" } else { "them" };
    let as_text = if unknown.iter().all(|entry| entry.value.text().is_some()) { "" } else { ", as text" };
    let readers = Targets::matching(|target| unknown.iter().any(|entry| target.host().keys.contains(&entry.name())));
    let mut help = format!("move {them} under `metadata`{as_text}");
    let mut cause = format!("no host reads {names}");
    if !readers.is_empty() {
        cause = format!("the spec does not define {names}");
        help += &format!(", unless the skill is meant for {}", words::list(readers.iter().map(Target::title)));
    }
    if is_upload {
        help += ", or pass `--adapt` to change only the archive";
    }
    // skills-ref refuses such keys, although the spec's text does not.
    let new = if context.is_spec_chosen() { Finding::mistake } else { Finding::on_hosts };
    let finding = new(Key::Harmless, cause)
        .subjects(unknown.iter().map(|entry| entry.name()))
        .at(first.key.span.clone(), "")
        .fixed_by_adapt(is_upload)
        .help(help);
    vec![finding.fix(
        move_under_metadata(context.skill, &unknown).map(|edits| Fix::unsafe_edits("Move under `metadata`", edits)),
    )]
}

/// Moves whole lines, with their comments. A list becomes one string and a map cannot be moved, because
/// `metadata` values must be text.
fn move_under_metadata(skill: &Skill, entries: &[&MapEntry]) -> Option<Vec<Edit>> {
    let (text, frontmatter) = (skill.text(), &skill.frontmatter);
    let starts_line = |entry: &MapEntry| text[..entry.key.span.start].ends_with('\n');
    let lines_of = |entry: &MapEntry| Frontmatter::entry_lines(text, entry);
    let (insert_at, mut moved, indent) = match frontmatter.entry("metadata") {
        None => (lines_of(entries.first()?).start, format!("metadata:{}", lines::ending(text)), 2),
        Some(metadata) if metadata.value.style == Style::Block && !metadata.value.is_decorated => {
            let first = metadata.value.entries().first()?.key.span.start;
            (lines_of(metadata).end, String::new(), first - lines::line_at(text, first).start)
        }
        Some(_) => return None,
    };
    let mut edits = Vec::new();
    for entry in entries {
        let is_taken = frontmatter.get("metadata").is_some_and(|metadata| metadata.get(entry.name()).is_some());
        if !frontmatter.syntax_errors.is_empty() || is_taken || !starts_line(entry) || entry.value.is_decorated {
            return None;
        }
        let span = lines_of(entry);
        let as_text = match entry.value.kind() {
            Type::Text => None,
            Type::List => Some(fields::join_edit(text, entry)?),
            Type::Map | Type::Unreadable => return None,
            _ => fields::quote_edit(text, &entry.value),
        };
        let written = edit::apply(&text[..span.end], as_text.iter().chain([&Edit::delete(0..span.start)]));
        moved.extend(
            written
                .split_inclusive('\n')
                .map(|line| " ".repeat(if line.trim().is_empty() { 0 } else { indent }) + line),
        );
        edits.push(Edit::delete(span));
    }
    edits.push(Edit::insert(insert_at, moved));
    Some(edits)
}

fn unsupported_key(context: &Context) -> Vec<Finding> {
    let (skill, frontmatter) = (context.skill, &context.skill.frontmatter);
    let host_keys =
        frontmatter.entries.iter().filter(|entry| is_standard(entry.name()) && !keys::is_in_spec(entry.name()));
    let findings = host_keys.map(|entry| {
        let readers = Targets::reading(entry.name());
        let loss = keys::loss(frontmatter, entry.name());
        let is_needed_by = |target| loss.is_some() && !has_own_setting(skill, entry.name(), target);
        let effects = Effects::per_host(|target| match target {
            _ if readers.contains(target) => None,
            _ if is_needed_by(target) => Some(Condition::Key(Key::Needed)),
            _ => Some(Condition::Key(Key::Harmless)),
        });
        let hosts = words::list(readers.iter().map(Target::title));
        Finding::on_hosts(effects, format!("{} is supported only by {hosts}", quote(entry.name())))
            .subject([entry.name()])
            .at(entry.key.span.clone(), loss.map(|loss| format!("without it, {loss}")).unwrap_or_default())
            .fixed_by_adapt(context.targets.has_upload())
            .help(workaround(entry.name(), context.targets))
    });
    findings.collect()
}

/// Whether the skill says the same as `key` in the host's own way.
fn has_own_setting(skill: &Skill, key: &str, target: Target) -> bool {
    key == "disable-model-invocation" && entries::is_manual_only(skill, target)
}

fn workaround(key: &str, targets: Targets) -> &'static str {
    match key {
        _ if targets.has_upload() => {
            "remove it, or pass `--adapt` to `pack` or `upload`, which changes only the archive"
        }
        "disable-model-invocation" if targets.contains(Target::Codex) => {
            "for Codex, set `policy.allow_implicit_invocation: false` in agents/openai.yaml; \
             elsewhere, say so in the description"
        }
        "when_to_use" => "move the triggers into `description`",
        _ => "check that the skill works without the key, or do not ship it to that host",
    }
}
