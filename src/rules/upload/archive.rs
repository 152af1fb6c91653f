//! The layout of a zip that someone else made.

use crate::hosts::condition::{Bundle, Layout};
use crate::hosts::{Effects, Severity};
use crate::package::skill::archive::OtherEntries;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::words::{self, quote};

pub const ARCHIVE_LAYOUT: Rule = rule!("archive-layout", Check::Skill(archive_layout))
    .upload_limit()
    .for_plugins(|plugin| unsafe_entries(&plugin.archive.other_entries));

fn archive_layout(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let Some(layout) = &skill.layout else { return Vec::new() };
    if !skill.files.unreadable.is_empty() {
        return Vec::new();
    }

    let mut findings = Vec::new();
    if !layout.has_skill_file {
        findings.push(Finding::on_hosts(Layout::Unreadable, "the archive has no SKILL.md"));
    } else if layout.folder.is_empty() {
        let effects = Bundle::NoTopFolder;
        findings.push(Finding::on_hosts(effects, "SKILL.md is at the top of the archive, not in a folder"));
    } else if layout.folder.contains('/') {
        let cause = format!("SKILL.md is in {}, not in a top-level folder", quote(&layout.folder));
        findings.push(Finding::on_hosts(Bundle::WrongTopFolder, cause).subject([&layout.folder]));
    } else if !layout.outside_names.is_empty() && layout.other_skills.is_empty() {
        let cause = format!("the archive has {} outside the skill's folder", list(&layout.outside_names));
        findings.push(Finding::on_hosts(Bundle::WrongTopFolder, cause).subject(&layout.outside_names));
    }

    if !layout.other_skills.is_empty() {
        let cause =
            format!("the archive has more than one skill, and skillcheck did not check {}", list(&layout.other_skills));
        let effects = Effects::NOT_CHECKED.and(Bundle::WrongTopFolder);
        findings.push(Finding::on_hosts(effects, cause).subject(&layout.outside_names).at_least(Severity::Error));
    }
    let other = &layout.other_entries;
    findings.extend(unsafe_entries(other));
    if let Some(name) = other.backslash_names.first() {
        let cause = format!("entry names have backslashes, as in {}", quote(name));
        findings.push(Finding::on_hosts(Bundle::BackslashInPath, cause).subject([name]));
    }
    let help =
        "make the archive with `skillcheck pack`, which writes one archive for each skill, with one top-level folder";
    findings.into_iter().map(|finding| finding.in_file("").help(help)).collect()
}

fn unsafe_entries(other: &OtherEntries) -> Vec<Finding> {
    let (unsafe_names, repeated) = (&other.unsafe_names, &other.repeated_names);
    let causes = [
        (unsafe_names, format!("{} would be unpacked outside the archive's folder", list(unsafe_names))),
        (repeated, format!("the archive contains {} more than once, and only one was checked", list(repeated))),
    ];
    let findings = causes.into_iter().filter(|(names, _)| !names.is_empty()).map(|(names, cause)| {
        let finding = Finding::on_hosts(Effects::NOT_CHECKED, cause).subject(names);
        finding.at_least(Severity::Error).in_file("").help("make the archive with `skillcheck pack`")
    });
    findings.collect()
}

fn list(names: &[String]) -> String {
    words::list(names.iter().map(|name| quote(name)))
}
