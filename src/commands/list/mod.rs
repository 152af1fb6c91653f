//! The catalogue of `skillcheck list`: what there is, what it costs, and where it loads.

mod html;
pub mod report;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde::Serialize;
use serde_json::Value;

use crate::engine::{Report, outcomes};
use crate::frontmatter::yaml::MapEntry;
use crate::hosts::{Outcome, Severity, Target, Targets};
use crate::inspect::cost::Cost;
use crate::package::skill::Skill;
use crate::package::skill::entries::{self, ListingShare};
use crate::paths;
use crate::tokens::Tokenizer;

pub use html::html;

#[derive(Serialize)]
pub struct Entry {
    pub name: String,
    pub path: String,
    pub plugin: Option<String>,
    pub description: Option<String>,
    pub frontmatter: Value,
    pub targets: Targets,
    pub tokens: Tokens,
    pub errors: usize,
    pub warnings: usize,
    pub hosts: BTreeMap<&'static str, Outcome>,
    /// Whether its metadata is in the model's context.
    #[serde(skip)]
    is_listed: bool,
    #[serde(skip)]
    share: ListingShare,
    #[serde(skip)]
    group: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Tokens {
    pub metadata: usize,
    pub body: usize,
    pub resources: usize,
}

impl Entry {
    /// A skill that cannot be read is listed too, with no tokens. `group_by` is `plugin`, or a frontmatter key.
    pub fn new(skill: &Skill, tokenizer: Tokenizer, group_by: &str) -> Self {
        let cost = Cost::new(skill, skill.root.host(), &|text| Ok(tokenizer.count(text))).ok();
        let location = &skill.root.location;
        let tokens =
            |cost: &Cost| Tokens { metadata: cost.metadata, body: cost.body, resources: cost.resource_tokens() };
        let plugin = location.any_plugin_name();
        let group = match MapEntry::find_dotted(&skill.frontmatter.entries, group_by).map(|entry| entry.value.to_json())
        {
            _ if group_by == "plugin" => plugin.map(str::to_owned),
            None | Some(Value::Null) => None,
            Some(Value::String(text)) => Some(text),
            Some(other) => Some(other.to_string()),
        };
        Self {
            name: skill.name().to_owned(),
            path: paths::display(skill.root.path()),
            plugin: plugin.map(str::to_owned),
            group,
            description: skill.frontmatter.text("description").map(str::to_owned),
            frontmatter: skill.frontmatter.entries.iter().map(|entry| (entry.name(), entry.value.to_json())).collect(),
            targets: skill.root.all_targets(),
            tokens: cost.as_ref().map(tokens).unwrap_or_default(),
            errors: 0,
            warnings: 0,
            hosts: outcomes::for_hosts(skill, Targets::ALL).iter().map(|on| (on.host.id(), on.outcome)).collect(),
            is_listed: cost.as_ref().is_some_and(|cost| cost.is_listed),
            share: cost.map_or_else(|| ListingShare::new(skill, Targets::ALL), |cost| cost.share),
        }
    }

    pub fn rejected_by(&self) -> Vec<&'static str> {
        self.hosts.iter().filter(|(_, outcome)| **outcome == Outcome::Rejected).map(|(host, _)| *host).collect()
    }
}

#[derive(Serialize)]
pub struct Catalogue {
    pub skills: Vec<Entry>,
    #[serde(skip)]
    pub group_by: String,
    pub groups: Vec<Group>,
    pub together: Together,
}

#[derive(Default, Serialize)]
pub struct Group {
    /// `None` for the skills that have no value.
    pub name: Option<String>,
    pub skills: usize,
    pub tokens: Tokens,
    pub errors: usize,
    pub warnings: usize,
    #[serde(skip)]
    members: Vec<usize>,
}

/// What happens if all the skills are installed at once.
#[derive(Serialize)]
pub struct Together {
    /// The tokens that every request pays for.
    pub metadata: usize,
    pub budgets: Vec<Budget>,
    /// The names that are in more than one plugin, each with those plugins.
    pub clashes: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Serialize)]
pub struct Budget {
    pub host: Target,
    pub percent: usize,
}

impl Catalogue {
    pub fn new(mut skills: Vec<Entry>, report: &Report, group_by: &str) -> Self {
        let by_path: HashMap<String, usize> =
            skills.iter().enumerate().map(|(index, it)| (it.path.clone(), index)).collect();
        for finding in &report.diagnostics {
            let Some(index) = finding.skill.as_deref().and_then(|path| by_path.get(&paths::display(path))) else {
                continue;
            };
            let skill = &mut skills[*index];
            *if finding.severity == Severity::Error { &mut skill.errors } else { &mut skill.warnings } += 1;
        }
        let mut groups: BTreeMap<Option<String>, Group> = BTreeMap::new();
        let mut clashes: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (index, skill) in skills.iter().enumerate() {
            let name = skill.group.clone();
            groups.entry(name.clone()).or_insert_with(|| Group { name, ..Group::default() }).add(index, skill);
            clashes.entry(skill.name.clone()).or_default().extend(skill.plugin.clone());
        }
        clashes.retain(|_, plugins| plugins.len() > 1);
        let window = skills.first().and_then(|skill| skill.share.window);
        let budgets = entries::budgets().map(|(host, budget)| Budget {
            host,
            percent: budget.usage(window, skills.iter().map(|skill| skill.share.entry(host))).percent(),
        });
        let metadata = skills.iter().filter(|skill| skill.is_listed).map(|skill| skill.tokens.metadata).sum();
        let together = Together { metadata, budgets: budgets.collect(), clashes };
        Self { skills, group_by: group_by.to_owned(), groups: groups.into_values().collect(), together }
    }

    fn members<'a>(&'a self, group: &'a Group) -> impl Iterator<Item = &'a Entry> {
        group.members.iter().map(|index| &self.skills[*index])
    }

    fn title(&self, group: &Group) -> String {
        group.name.clone().unwrap_or_else(|| format!("no {}", self.group_by))
    }
}

impl Group {
    fn add(&mut self, index: usize, skill: &Entry) {
        self.members.push(index);
        self.skills += 1;
        self.errors += skill.errors;
        self.warnings += skill.warnings;
        self.tokens.metadata += skill.tokens.metadata;
        self.tokens.body += skill.tokens.body;
        self.tokens.resources += skill.tokens.resources;
    }
}
