//! What is known about a host. The limits come from asking its definition, so they agree with what `lint` reports.

use serde::Serialize;

use crate::frontmatter::Frontmatter;
use crate::hosts::condition::{Condition, Field, Layout};
use crate::hosts::{HostKind, Installed, Loaded, Outcome, SkillFile, Target, limits};
use crate::text::safe::SafeText;
use crate::text::source::Source;
use crate::text::words::{counted, number, size};

/// No host that has a limit on depth looks further down.
const MAX_DEPTH_TRIED: usize = 20;

#[derive(Serialize)]
pub struct HostFacts {
    pub name: &'static str,
    title: &'static str,
    summary: String,
    /// The folders of a project in which it looks for skills.
    folders: &'static [&'static str],
    /// A skill in one of these folders is checked for this host by default.
    implied_by: &'static [&'static str],
    keys: Vec<&'static str>,
    limits: Vec<String>,
    sources: &'static str,
}

impl HostFacts {
    pub fn new(target: Target) -> Self {
        let host = target.host();
        let summary = match host.kind {
            HostKind::Agent => format!("{} finds skills in folders and offers them to a model.", host.title),
            HostKind::Upload { .. } => format!("Skills are uploaded to {} as archives.", host.title),
            HostKind::Installer => format!("{} copies skills into other hosts' folders.", host.title),
            HostKind::Standard { validator } => format!("The Agent Skills standard, and its validator {validator}."),
        };
        let mut keys = vec!["name", "description"];
        keys.extend(host.keys.iter().filter(|key| !matches!(**key, "name" | "description")));
        Self {
            name: host.id,
            title: host.title,
            summary,
            folders: host.project_folders,
            implied_by: host.own_folders,
            keys,
            limits: known_limits(target),
            sources: host.sources,
        }
    }

    pub(super) fn page(&self) -> SafeText {
        let mut facts = vec![
            ("project folders", self.folders.join(", ")),
            ("default target in", self.implied_by.join(", ")),
            ("keys", self.keys.join(", ")),
        ];
        for (index, limit) in self.limits.iter().enumerate() {
            facts.push((if index == 0 { "limits" } else { "" }, limit.clone()));
        }
        if self.limits.is_empty() {
            facts.push(("limits", "none known".to_owned()));
        }
        facts.push(("known from", self.sources.to_owned()));
        super::page(self.name, "host", &self.summary, facts)
    }
}

/// What is left of a very long description in the listing, if the host truncates it.
fn listed_chars(target: Target) -> Option<usize> {
    let (source, frontmatter) = (Source::decode(Vec::new()), Frontmatter::parse(""));
    let file = SkillFile { source: &source, frontmatter: &frontmatter, folder: "skill", plugin: None };
    let loaded = Loaded { description: Some("word ".repeat(2_000)), ..Loaded::default() };
    let entry = (target.host().entry)(Installed { file, read: &|_| None, loaded });
    (entry.truncated_chars > 0).then(|| entry.description.chars().count())
}

fn known_limits(target: Target) -> Vec<String> {
    let host = target.host();
    let mut known = Vec::new();
    let long_description = "a".repeat(limits::DESCRIPTION + 1);
    for (key, limit, field) in [
        ("name", limits::NAME, Field::LongName),
        ("description", limits::DESCRIPTION, Field::LongDescription(&long_description)),
        ("compatibility", limits::COMPATIBILITY, Field::LongCompatibility),
    ] {
        let effect = (host.effect)(Condition::Field(field));
        if effect.severity.is_some() {
            known.push(format!("`{key}` over {} characters: {} {}", number(limit), host.actor(effect), effect.what));
        }
    }
    // A cut at the spec's limit is in the list already.
    if let Some(limit) = listed_chars(target).filter(|limit| *limit != limits::DESCRIPTION) {
        known.push(format!("the listing shows at most {} of a description", counted(limit, "character")));
    }
    let is_too_deep =
        |depth| (host.effect)(Condition::Layout(Layout::InCategory { depth })).outcome == Outcome::Rejected;
    if let Some(depth) = (1..MAX_DEPTH_TRIED).find(|depth| is_too_deep(depth + 1)) {
        known.push(format!("a skill is found at most {} below a skills folder", counted(depth, "level")));
    }
    if let HostKind::Upload { max_files, max_bytes } = host.kind {
        known.push(format!("an upload has at most {} and {}", counted(max_files, "file"), size(max_bytes)));
    }
    if let Some(budget) = host.budget {
        let total = number(budget.limit(budget.default_window).size);
        let (unit, percent, window) = (budget.unit, budget.percent, number(budget.default_window));
        known.push(format!("the listing of all skills has {total} {unit} ({percent}% of a {window}-token window)"));
    }
    known
}
