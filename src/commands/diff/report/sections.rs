//! What people are told about a change, most important first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::document::{ReportSection, Row, Span, Tone, alert, limited, list, location, plain, quoted, row};
use super::skill::{self, before_and_after};
use crate::commands::diff::{Change, Comparison, ListingChange, PluginChange, SettingsChange, SkillChange};
use crate::engine::diagnostic::Diagnostic;
use crate::hosts::Severity;
use crate::paths;
use crate::text::words::{counted, number};

const MAX_FINDINGS: usize = 30;
const MAX_FINDINGS_PER_RULE: usize = 5;
const MAX_MOVED_NAMES: usize = 20;
const MAX_SETTINGS_LINES: usize = 10;

pub fn all(comparison: &Comparison) -> Vec<ReportSection> {
    let mut skills: Vec<&SkillChange> = comparison.skills.iter().collect();
    skills.sort_by_key(|skill| {
        let added = &skill.capabilities.added;
        (added.iter().all(|it| it.is_ordinary), added.is_empty(), skill.change == Change::Removed)
    });
    let (starting, other): (Vec<_>, Vec<_>) =
        comparison.plugins.iter().partition(|it| !it.capabilities.added.is_empty());
    let mut sections: Vec<ReportSection> = new_findings(&comparison.report.diagnostics).into_iter().collect();
    sections.extend(starting.into_iter().map(plugin));
    sections.extend(comparison.settings.iter().map(settings));
    sections.extend(of_skills(skills));
    sections.extend(other.into_iter().map(plugin));
    for folder in &comparison.unread_submodules {
        let title = vec![plain("changed submodule "), Span::new(Tone::Name, &paths::display(folder))];
        let note =
            [plain("it is not checked out, so it was not compared; run "), quoted("git submodule update --init")];
        sections.push(ReportSection { title, rows: vec![row("note", note)] });
    }
    sections.extend(titled("listing budget", limited(comparison.listings.iter().map(listing).collect(), 8)));
    sections.extend(resolved_findings(&comparison.resolved));
    sections
}

/// Skills that only moved from one folder to another share a section.
fn of_skills(skills: Vec<&SkillChange>) -> Vec<ReportSection> {
    let mut sections = Vec::new();
    let mut moved: BTreeMap<[&Path; 2], Vec<&str>> = BTreeMap::new();
    for skill in skills {
        let section = skill::section(skill);
        let has_only_moved = section.rows.len() == 1 && skill.old_name.is_none();
        let old_path =
            skill.old_path.as_deref().filter(|old| has_only_moved && old.file_name() == skill.path.file_name());
        match old_path.and_then(Path::parent).zip(skill.path.parent()) {
            Some(folders) => moved.entry(folders.into()).or_default().push(&skill.name),
            None => sections.push(section),
        }
    }
    for (folders, names) in moved {
        let [from, to] = folders.map(|folder| location(&paths::display(folder), None));
        let names = list(names.iter().map(|name| vec![quoted(name)]), MAX_MOVED_NAMES);
        sections.push(ReportSection {
            title: vec![plain("moved from "), from, plain(" to "), to],
            rows: vec![row("unchanged", names)],
        });
    }
    sections
}

fn titled(title: &'static str, rows: Vec<Row>) -> Option<ReportSection> {
    if rows.is_empty() { None } else { Some(ReportSection { title: vec![plain(title)], rows }) }
}

fn new_findings(findings: &[Diagnostic]) -> Option<ReportSection> {
    let mut findings: Vec<&Diagnostic> = findings.iter().collect();
    findings
        .sort_by_key(|finding| (Reverse(finding.severity), crate::rules::rank(finding.rule.name), finding.rule.name));
    let finding = |it: &Diagnostic| {
        let file = location(&it.path(), it.location.as_ref().map(|location| location.start.line));
        let rule = if it.severity == Severity::Error { alert(it.rule.name) } else { plain(it.rule.name) };
        row(it.severity.name(), [rule, plain(" "), file, plain(": "), quoted(&it.message)])
    };
    let by_rule = findings.chunk_by(|a, b| a.rule.name == b.rule.name && a.severity == b.severity);
    let rows = by_rule.flat_map(|same| limited(same.iter().copied().map(finding).collect(), MAX_FINDINGS_PER_RULE));
    titled("new findings", rows.collect())
}

fn resolved_findings(findings: &[Diagnostic]) -> Option<ReportSection> {
    let mut by_rule: BTreeMap<_, Vec<&Diagnostic>> = BTreeMap::new();
    for finding in findings {
        by_rule.entry((Reverse(finding.severity), finding.rule.name)).or_default().push(finding);
    }
    let rows = by_rule.into_iter().map(|((Reverse(severity), rule), findings)| {
        let mut files: Vec<String> = findings.iter().map(|finding| finding.path()).collect();
        files.dedup();
        let count = if findings.len() > 1 { format!(" ({})", number(findings.len())) } else { String::new() };
        let files = list(files.iter().map(|file| vec![location(file, None)]), 2);
        row(severity.name(), [plain(format!("{rule}{count} "))].into_iter().chain(files))
    });
    titled("resolved findings", limited(rows.collect(), MAX_FINDINGS))
}

fn plugin(plugin: &PluginChange) -> ReportSection {
    let (verb, folder) = (plugin.change.name(), paths::display(&plugin.folder));
    let title = match &plugin.name {
        Some(name) => {
            vec![plain(format!("{verb} plugin ")), Span::new(Tone::Name, name), plain("  "), location(&folder, None)]
        }
        None => vec![plain("changed settings or shared files    "), location(&folder, None)],
    };
    let mut rows = skill::capabilities(&plugin.capabilities, &plugin.folder);
    rows.extend(skill::files(&plugin.files));
    rows.extend(plugin.unchanged_version.as_deref().map(skill::unchanged_version));
    ReportSection { title, rows }
}

fn settings(file: &SettingsChange) -> ReportSection {
    let lines = |label, lines: &[String]| {
        limited(lines.iter().map(|line| row(label, [quoted(line)])).collect(), MAX_SETTINGS_LINES)
    };
    let mut rows = lines("removes", &file.removed);
    rows.extend(lines("adds", &file.added));
    ReportSection { title: vec![plain(format!("{} ", file.change.name())), Span::new(Tone::Name, &file.path)], rows }
}

fn listing(listing: &ListingChange) -> Row {
    let ListingChange { path, plugin, host, unit, used, budget } = listing;
    let percent = (used[1] * 100).div_ceil(budget[1].max(1));
    let share = format!("{}% of {}", number(percent), number(budget[1]));
    let mut spans = vec![
        plain(format!("{} {unit}, ", before_and_after(*used))),
        if used[1] > budget[1] && used[1] > used[0] { alert(share) } else { plain(share) },
    ];
    spans.extend(plugin.as_ref().or(path.as_ref()).into_iter().flat_map(|path| [plain("  "), location(path, None)]));
    row(host.id(), spans)
}

/// One line. `base` is what the user typed.
pub fn summary(comparison: &Comparison, base: &str) -> Vec<Span> {
    if comparison.is_empty() {
        return vec![plain("No skill changed since "), quoted(base), plain(".")];
    }
    let verb = |skill: &SkillChange| if skill.is_renamed() { "renamed" } else { skill.change.name() };
    let mut parts = Vec::new();
    for name in ["added", "removed", "renamed", "changed"] {
        match comparison.skills.iter().filter(|skill| verb(skill) == name).count() {
            0 => {}
            count if parts.is_empty() => parts.push(format!("{} {name}", counted(count, "skill"))),
            count => parts.push(format!("{} {name}", number(count))),
        }
    }
    let skills = if parts.is_empty() { "no skill changed".to_owned() } else { parts.join(", ") };
    let gained = match comparison.gained_capabilities() {
        0 => "no capability gained".to_owned(),
        1 => "1 capability gained".to_owned(),
        count => format!("{} capabilities gained", number(count)),
    };
    let mut findings = Vec::new();
    for (severity, noun) in [(Severity::Error, "new error"), (Severity::Warning, "new warning")] {
        let count = comparison.report.count(severity);
        if count > 0 {
            findings.push(counted(count, noun));
        }
    }
    if findings.is_empty() {
        findings.push("no new findings".to_owned());
    }
    if !comparison.resolved.is_empty() {
        findings.push(format!("{} resolved", number(comparison.resolved.len())));
    }
    let others = match comparison.plugins.iter().map(|plugin| plugin.files.len()).sum() {
        0 => String::new(),
        count => format!("; {} changed", counted(count, "other file")),
    };
    let mut text = format!(": {skills}{others}; {gained}; {}.", findings.join(", "));
    if comparison.unchanged_versions() > 0 {
        text += &format!(" {} did not change with the content.", counted(comparison.unchanged_versions(), "version"));
    }
    let totals = [("metadata", comparison.metadata_tokens), ("bodies", comparison.body_tokens)];
    let totals = totals.iter().filter(|(_, [old, new])| old != new);
    let totals: Vec<String> = totals.map(|(level, tokens)| format!("{level} {}", before_and_after(*tokens))).collect();
    if !totals.is_empty() {
        text += &format!(" Tokens of all skills: {}.", totals.join(", "));
    }
    vec![plain("Since "), quoted(base), plain(text)]
}
