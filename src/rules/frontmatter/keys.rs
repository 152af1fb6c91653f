//! Frontmatter keys that a target does not read.

use foldhash::HashSet;

use super::fields;
use crate::hosts::keys::{self, KEYS};
use crate::hosts::{Effects, effects, listing};
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::skill::Skill;
use crate::skill::frontmatter::Frontmatter;
use crate::skill::frontmatter::yaml::{MapEntry, Style, Type};
use crate::target::{Severity, Target, Targets};
use crate::text::edit::{self, Edit};
use crate::text::lines;
use crate::text::words::{self, quote};

pub const MISSPELLED_KEY: Rule = rule!("misspelled-key", Check::Skill(misspelled_key));
pub const UNKNOWN_KEY: Rule = rule!("unknown-key", Check::Skill(unknown_key));
pub const UNSUPPORTED_KEY: Rule = rule!("unsupported-key", Check::Skill(unsupported_key));

/// The key that `entry` was meant to be, if it is a misspelling of a key that the skill lacks.
fn intended_key(frontmatter: &Frontmatter, entry: &MapEntry) -> Option<&'static str> {
    let typed = entry.name();
    if keys::is_read_by_some_host(typed) {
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
    let key = words::nearest(typed, KEYS.iter().map(|key| key.name))?;
    frontmatter.get(key).is_none().then_some(key)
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
        let readers = keys::find(key)?.readers;
        let real_readers = effects::EXTRA_KEY
            .hosts(|target, effect| readers.contains(target) && target != Target::Spec && effect == effects::OK);
        // The missing field gets no finding of its own, so this one has its effects.
        let effects = match key {
            "name" => effects::NO_NAME,
            "description" => effects::NO_DESCRIPTION,
            _ => effects::EXTRA_KEY.with_all(real_readers, effects::IGNORED),
        };
        let finding = Finding::mistake(effects, format!("{} looks like a misspelling of `{key}`", quote(entry.name())))
            .subject([entry.name(), key])
            .at_least(Severity::Warning)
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
    let is_unknown =
        |entry: &&MapEntry| !keys::is_read_by_some_host(entry.name()) && intended_key(frontmatter, entry).is_none();
    let unknown: Vec<&MapEntry> = frontmatter.entries.iter().filter(is_unknown).collect();
    let Some(first) = unknown.first() else { return Vec::new() };
    let names = words::list(unknown.iter().map(|entry| quote(entry.name())));
    let them = if unknown.len() == 1 { "it" } else { "them" };
    let as_text = if unknown.iter().all(|entry| entry.value.text().is_some()) { "" } else { ", as text" };
    let is_upload = context.targets.overlaps(Targets::UPLOADS);
    let mut help = format!("move {them} under `metadata`{as_text}");
    if is_upload {
        help += ", or pass `--adapt` to change only the archive";
    }
    let finding = Finding::mistake(effects::EXTRA_KEY, format!("no host reads {names}"))
        .subjects(unknown.iter().map(|entry| entry.name()))
        .at(first.key.span.clone(), "")
        .fixed_by_adapt(is_upload)
        .help(help);
    vec![finding.fix(
        move_under_metadata(context.skill, &unknown).map(|edits| Fix::unsafe_edits("Move under `metadata`", edits)),
    )]
}

/// Moves whole lines, with their comments. Only scalars can be moved, because `metadata` values must be text.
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
        if !frontmatter.syntax_errors.is_empty()
            || is_taken
            || !starts_line(entry)
            || entry.value.text().is_none()
            || entry.value.is_decorated
        {
            return None;
        }
        let span = lines_of(entry);
        let quote_edit = if entry.value.kind() == Type::Text { None } else { fields::quote_edit(text, &entry.value) };
        let written = edit::apply(&text[..span.end], quote_edit.iter().chain([&Edit::delete(0..span.start)]));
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
    let host_keys = frontmatter
        .entries
        .iter()
        .filter(|entry| keys::is_read_by_some_host(entry.name()) && !keys::is_in_spec(entry.name()));
    let findings = host_keys.map(|entry| {
        let key = keys::find(entry.name());
        let readers = key.map_or(Target::ClaudeCode.into(), |key| key.readers);
        let loss = keys::loss(frontmatter, entry.name());
        let effects = match loss {
            Some(_) => effects_of_ignored_key(skill, entry.name(), readers),
            None => effects::EXTRA_KEY,
        };
        let hosts = words::list(readers.iter().map(Target::title));
        Finding::on_hosts(effects, format!("{} is supported only by {hosts}", quote(entry.name())))
            .subject([entry.name()])
            .at(entry.key.span.clone(), loss.map(|loss| format!("without it, {loss}")).unwrap_or_default())
            .fixed_by_adapt(context.targets.overlaps(Targets::UPLOADS))
            .help(workaround(entry.name(), context.targets))
    });
    findings.collect()
}

/// The effects of a key that only `readers` act on, and whose loss changes what the skill does.
fn effects_of_ignored_key(skill: &Skill, key: &str, readers: Targets) -> Effects {
    const KNOWN_TO_IGNORE: Targets = Targets::new(&[Target::Codex, Target::Gemini, Target::OpenCode, Target::VsCode]);
    let has_own_setting =
        |host| key == "disable-model-invocation" && host == Target::Codex && !listing::model_may_invoke(skill, host);
    let ignores = |host, _| KNOWN_TO_IGNORE.contains(host) && !readers.contains(host) && !has_own_setting(host);
    let effects = effects::EXTRA_KEY.with_all(effects::EXTRA_KEY.hosts(ignores), effects::IGNORED);
    if readers.contains(Target::CopilotCli) { effects } else { effects.with(Target::CopilotCli, effects::UNK) }
}

fn workaround(key: &str, targets: Targets) -> &'static str {
    match key {
        _ if targets.overlaps(Targets::UPLOADS) => {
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
