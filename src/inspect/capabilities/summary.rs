//! A skill's capabilities in the groups that `show` prints.

use std::collections::BTreeMap;
use std::path::PathBuf;

use foldhash::HashMap;
use serde::Serialize;

use super::declared::{self, Hook};
use super::scan::{LineIndex, is_program};
use crate::hosts::claude_code::body;
use crate::inspect::file::{FilePath, FileUse};
use crate::package::left_out::Reason;
use crate::package::plugin;
use crate::package::skill::Skill;

#[derive(Serialize)]
pub struct Capabilities {
    pub allowed_tools: Vec<String>,
    pub commands: Vec<Command>,
    pub hooks: Vec<Hook>,
    /// Scripts, and binary files that are named like programs.
    pub scripts: Vec<FilePath>,
    pub network_hosts: Vec<NetworkHost>,
    /// Parts of the skill that were not read. If there are any, the lists above may be incomplete.
    pub not_examined: Vec<NotExamined>,
}

#[derive(Serialize)]
pub struct Command {
    pub command: String,
    pub line: usize,
}

#[derive(Serialize)]
pub struct NetworkHost {
    pub host: String,
    /// The files that name it, SKILL.md first.
    pub files: Vec<FilePath>,
}

#[derive(Serialize)]
pub struct NotExamined {
    pub what: String,
    pub why: String,
}

impl Capabilities {
    pub fn from_skill(skill: &Skill) -> Self {
        let (text, frontmatter) = (skill.text(), &skill.frontmatter);
        let lines = LineIndex::new(text);
        let command = |it: body::Command| Command { command: it.text.to_owned(), line: lines.line_of(it.span.start) };
        let tools = declared::values(frontmatter, "allowed-tools").flat_map(declared::tools);
        let programs = skill.files.kept.iter().filter(|file| is_program(file));
        Self {
            allowed_tools: tools.map(|(_, rule)| rule).collect(),
            commands: body::commands_in(text, frontmatter).into_iter().map(command).collect(),
            hooks: declared::values(frontmatter, "hooks").flat_map(|node| declared::hooks(text, node)).collect(),
            scripts: programs.map(|file| FilePath::new(skill, &file.path)).collect(),
            network_hosts: network_hosts(skill),
            not_examined: not_examined(skill),
        }
    }
}

fn network_hosts(skill: &Skill) -> Vec<NetworkHost> {
    let mut named: BTreeMap<String, Vec<FilePath>> = BTreeMap::new();
    let paths: HashMap<PathBuf, &str> = skill.files.kept.iter().map(|it| (skill.locate(&it.path), &*it.path)).collect();
    let found = super::of_skill(skill).into_iter().filter(|it| it.kind == super::CapabilityKind::Network);
    let mut found: Vec<(&str, String)> = found.filter_map(|it| Some((*paths.get(&it.file)?, it.value))).collect();
    found.sort_by_key(|(path, _)| (*path != skill.main().path, *path));
    for (path, host) in found {
        named.entry(host).or_default().push(FilePath::new(skill, path));
    }
    named.into_iter().map(|(host, files)| NetworkHost { host, files }).collect()
}

fn not_examined(skill: &Skill) -> Vec<NotExamined> {
    let mut not_examined = Vec::new();
    let mut add = |what: &str, why: &str| not_examined.push(NotExamined { what: what.to_owned(), why: why.to_owned() });
    if skill.frontmatter.may_hide_fields() {
        add("the frontmatter", "it has errors, so tools and hooks may be missing above");
    }
    if skill.root.location.plugin.is_some() || !skill.files.under(plugin::FOLDER).is_empty() {
        add("its plugin", "a plugin can have hooks and servers of its own");
    }
    for file in skill.files.kept.iter().filter(|file| !matches!(FileUse::from_file(file), FileUse::Binary)) {
        if let Err(error) = file.source() {
            add(&file.path, &error.cause);
        }
    }
    skill.files.unreadable.iter().for_each(|(path, error)| add(path, &error.cause));
    // Ignored files are listed too: the author chooses what is ignored, and a copy of the folder still contains them.
    let left_out = skill.files.left_out.iter();
    for entry in left_out.filter(|entry| !matches!(entry.reason, Reason::VersionControl | Reason::Tooling)) {
        add(&entry.shown(), entry.reason.describe());
    }
    if let Some(layout) = &skill.layout {
        for (names, why) in [
            (&layout.outside_names, "outside the skill's folder"),
            (&layout.other_entries.unsafe_names, "would unpack outside the archive's folder"),
            (&layout.other_entries.repeated_names, "another entry has the same name"),
            (&layout.other_entries.symlinks, "symlink"),
        ] {
            names.iter().for_each(|name| add(name, why));
        }
    }
    not_examined
}
