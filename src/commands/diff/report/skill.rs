//! The rows about one skill.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::document::{ReportSection, Row, Span, Tone, alert, limited, list, location, plain, quoted, row};
use crate::commands::diff::skill::{self, WordChange};
use crate::commands::diff::{CapabilityChanges, Change, SkillChange, Tokens};
use crate::hosts::Outcome;
use crate::inspect::capabilities::{Capability, CapabilityKind};
use crate::package::SKILL_FILE;
use crate::paths;
use crate::text::words::{head, number, one_line};

/// The unchanged characters that are shown on each side of a change to a text.
const CONTEXT_CHARS: usize = 30;
const MAX_IN_LIST: usize = 6;
const MAX_FILES: usize = 10;
const MAX_ROWS_PER_KIND: usize = 12;

pub fn section(skill: &SkillChange) -> ReportSection {
    let verb = if skill.is_renamed() { "renamed" } else { skill.change.name() };
    let path = paths::display(&skill.path);
    let title = vec![plain(format!("{verb} ")), Span::new(Tone::Name, &skill.name), plain("  "), location(&path, None)];
    let mut rows = Vec::new();
    if skill.is_renamed() {
        let (name, path) =
            (skill.old_name.as_ref().unwrap_or(&skill.name), skill.old_path.as_ref().unwrap_or(&skill.path));
        rows.push(row("was", [quoted(name), plain("  "), location(&paths::display(path), None)]));
    }
    if skill.change != Change::Removed {
        rows.extend(text_change(&skill.description).map(|spans| row("description", spans)));
        rows.extend(fields(skill));
        rows.extend(capabilities(&skill.capabilities, &skill.path));
        rows.extend(hosts(skill));
    }
    rows.extend(tokens(skill));
    // The other rows imply a change to SKILL.md.
    let is_implied =
        !skill.is_renamed() && !rows.is_empty() && matches!(&*skill.files, [(only, _)] if only == SKILL_FILE);
    if skill.change == Change::Changed && !is_implied {
        rows.extend(files(&skill.files));
    }
    rows.extend(notes(skill));
    ReportSection { title, rows }
}

fn text_change([old, new]: &[Option<String>; 2]) -> Option<Vec<Span>> {
    let Some(old) = old else { return Some(vec![quoted(one_line(new.as_ref()?))]) };
    let parts = skill::compare(old, new.as_deref().unwrap_or_default());
    let mut spans = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        match part {
            WordChange::Same(_) if parts.len() == 1 => return None,
            WordChange::Same(text) => spans.push(quoted(context(text, index > 0, index + 1 < parts.len()))),
            WordChange::Changed { old, new } => {
                let sides = [(Tone::Deleted, old), (Tone::Inserted, new)].into_iter();
                spans.extend(sides.filter(|(_, text)| !text.is_empty()).map(|(role, text)| Span::new(role, text)));
            }
        }
    }
    if spans.is_empty() { None } else { Some(spans) }
}

/// The parts of an unchanged `text` that are next to a change.
fn context(text: &str, keeps_start: bool, keeps_end: bool) -> String {
    let length = text.chars().count();
    if length <= CONTEXT_CHARS * (1 + usize::from(keeps_start) + usize::from(keeps_end)) {
        return text.to_owned();
    }
    let (start, end) = (head(text, CONTEXT_CHARS), &text[head(text, length - CONTEXT_CHARS).len()..]);
    let start = if keeps_start { start.rfind(' ').map_or(start, |at| &start[..=at]) } else { "" };
    let end = if keeps_end { end.find(' ').map_or(end, |at| &end[at..]) } else { "" };
    format!("{start}…{end}")
}

fn fields(skill: &SkillChange) -> Vec<Row> {
    let rows = skill.fields.iter().filter_map(|field| {
        let (verb, value) = match &field.values {
            [_, None] => (" removed", Vec::new()),
            [None, _] => (" added: ", text_change(&field.values).unwrap_or_default()),
            _ => (": ", text_change(&field.values)?),
        };
        Some(row("field", [quoted(&field.key), plain(verb)].into_iter().chain(value)))
    });
    limited(rows.collect(), MAX_IN_LIST)
}

/// Files are named from `folder`.
pub fn capabilities(changes: &CapabilityChanges, folder: &Path) -> Vec<Row> {
    let mut rows = Vec::new();
    // A new pin says all about the old one.
    let source = |it: &Capability| {
        it.value.split_once(", ").filter(|_| it.kind == CapabilityKind::RemotePlugin).map(|it| it.0.to_owned())
    };
    let pinned: BTreeSet<String> = changes.added.iter().filter_map(source).collect();
    let removed =
        changes.removed.iter().filter(|it| source(it).is_none_or(|it| !pinned.contains(&it))).cloned().collect();
    for (is_gain, all) in [(true, &changes.added), (false, &removed)] {
        let label = if is_gain { "gains" } else { "loses" };
        // What is common, or is lost, needs no row of its own.
        let is_brief = |it: &Capability| {
            !is_gain || it.is_ordinary || matches!(it.kind, CapabilityKind::Script | CapabilityKind::Network)
        };
        for same in all.chunk_by(|a, b| a.kind == b.kind && is_brief(a) == is_brief(b)) {
            let kind = same[0].kind.id();
            if is_brief(&same[0]) {
                let (max_values, max_chars) = if is_gain { (30, 200) } else { (MAX_IN_LIST, 70) };
                let values = list(same.iter().map(|it| vec![quoted(brief(&it.value, max_chars))]), max_values);
                rows.push(row(label, [plain(format!("{kind} "))].into_iter().chain(values)));
                continue;
            }
            let full = |it: &Capability| {
                let file = location(&paths::relative(&it.file, folder), it.line);
                row(label, [alert(kind), plain(" "), quoted(one_line(&it.value)), plain("  "), file])
            };
            rows.extend(limited(same.iter().map(full).collect(), MAX_ROWS_PER_KIND));
        }
    }
    rows
}

fn brief(value: &str, max_chars: usize) -> String {
    let value = one_line(value);
    let shown = head(&value, max_chars);
    if shown.len() < value.len() { format!("{shown}…") } else { value }
}

fn hosts(skill: &SkillChange) -> Vec<Row> {
    let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (host, [old, new]) in &skill.hosts {
        // For a new skill, only trouble with its own targets is news.
        if old.is_some() || (skill.targets.contains(*host) && *new > Some(Outcome::Unknown)) {
            groups.entry((std::cmp::Reverse(*new), *old)).or_default().push(host.id());
        }
    }
    let rows = groups.into_iter().filter_map(|((std::cmp::Reverse(new), old), hosts)| {
        let outcome = old.map(|old| format!("{} → ", old.name())).unwrap_or_default() + new?.name();
        let outcome = if new > old && new > Some(Outcome::Unknown) { alert(outcome) } else { plain(outcome) };
        Some(row("hosts", [outcome, plain(format!(": {}", hosts.join(", ")))]))
    });
    rows.collect()
}

fn tokens(skill: &SkillChange) -> Option<Row> {
    let levels = |it: Tokens| [it.metadata, it.body, it.resources];
    let [old, new] = skill.tokens.map(|tokens| tokens.map(levels));
    let mut items = Vec::new();
    for (index, level) in ["metadata", "body", "resources"].into_iter().enumerate() {
        let [old, new] = [old, new].map(|levels| levels.map(|levels| levels[index]));
        let figures = match (old, new) {
            (Some(old), Some(new)) if old != new => before_and_after([old, new]),
            (Some(only), None) | (None, Some(only)) if only > 0 => number(only),
            _ => continue,
        };
        let mut item = vec![plain(format!("{level} {figures}"))];
        if level == "body" && new > old && new > Some(skill.body_budget) {
            item.extend([plain(" "), alert(format!("over the budget of {}", number(skill.body_budget)))]);
        }
        items.push(item);
    }
    if items.is_empty() { None } else { Some(row("tokens", list(items.into_iter(), usize::MAX))) }
}

/// `5,000 → 5,200 (+200)`.
pub fn before_and_after([old, new]: [usize; 2]) -> String {
    format!("{} → {} ({}{})", number(old), number(new), if new < old { "-" } else { "+" }, number(new.abs_diff(old)))
}

pub fn files(files: &[(String, Change)]) -> Option<Row> {
    let mut spans = Vec::new();
    for change in [Change::Changed, Change::Added, Change::Removed] {
        let paths: Vec<_> = files.iter().filter(|file| file.1 == change).map(|(path, _)| vec![quoted(path)]).collect();
        if !paths.is_empty() {
            spans.push(plain(format!("{}{} ", if spans.is_empty() { "" } else { "; " }, change.name())));
            spans.extend(list(paths.into_iter(), MAX_FILES));
        }
    }
    if spans.is_empty() { None } else { Some(row("files", spans)) }
}

fn notes(skill: &SkillChange) -> Vec<Row> {
    let comments = skill.suppressions.iter().map(|comment| {
        let scope = plain(if comment.is_for_file { " in the whole file  " } else { "  " });
        row("suppresses", [quoted(&comment.rule), scope, location(&comment.path, Some(comment.line))])
    });
    let mut rows = limited(comments.collect(), MAX_ROWS_PER_KIND);
    if skill.is_hidden {
        rows.push(row("note", [alert("the change ignores or excludes this skill, so lint does not check it")]));
    }
    if !skill.hidden_files.is_empty() {
        let files = list(skill.hidden_files.iter().map(|path| vec![quoted(path)]), MAX_IN_LIST);
        rows.push(row("note", [alert("the change ignores or excludes"), plain(" ")].into_iter().chain(files)));
    }
    rows.extend(skill.unchanged_version.as_deref().map(unchanged_version));
    rows
}

pub fn unchanged_version(version: &str) -> Row {
    row("note", [plain("the content changed, but the version is still "), quoted(version)])
}
