//! The plain facts of what a skill may do, as it is written and whichever host would act on them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::file::{Location, Role};
use super::network;
use crate::discover::manifest;
use crate::hosts::claude_code::{body, names, tools};
use crate::paths;
use crate::skill::files::Reason;
use crate::skill::frontmatter::yaml::{Node, Type};
use crate::skill::{File, Skill};
use crate::text::lines::Position;
use crate::text::secrets;

const COMPILED: [&str; 8] = ["", "exe", "dll", "so", "dylib", "jar", "wasm", "node"];

#[derive(Serialize)]
pub struct Capabilities {
    pub allowed_tools: Vec<String>,
    pub commands: Vec<Command>,
    pub hooks: Vec<Hook>,
    /// Scripts, and binary files that are named like programs.
    pub scripts: Vec<Location>,
    pub network_hosts: Vec<NetworkHost>,
    /// What is there but was not read, so that an empty list above is not taken for proof.
    pub not_examined: Vec<Gap>,
}

#[derive(Serialize)]
pub struct Command {
    pub command: String,
    pub line: usize,
}

#[derive(Serialize)]
pub struct Hook {
    pub event: String,
    pub matcher: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The command, address, tool or prompt.
    pub action: String,
}

#[derive(Serialize)]
pub struct NetworkHost {
    pub host: String,
    /// The files that name it, SKILL.md first.
    pub files: Vec<Location>,
}

#[derive(Serialize)]
pub struct Gap {
    pub what: String,
    pub why: String,
}

impl Capabilities {
    pub fn from_skill(skill: &Skill) -> Self {
        // Where a key is repeated, hosts differ in which they keep.
        let values = |key: &'static str| {
            skill.frontmatter.entries.iter().filter(move |entry| entry.name() == key).map(|entry| &entry.value)
        };
        let is_program = |file: &&File| match Role::from_file(file) {
            Role::Binary => paths::has_extension(&file.path, &COMPILED),
            role => role == Role::Script,
        };
        Self {
            allowed_tools: values("allowed-tools").flat_map(allowed_tools).collect(),
            commands: commands(skill),
            hooks: values("hooks").flat_map(|node| hooks(skill.text(), node)).collect(),
            scripts: skill.files.kept.iter().filter(is_program).map(|file| Location::new(skill, &file.path)).collect(),
            network_hosts: network_hosts(skill),
            not_examined: gaps(skill),
        }
    }
}

/// Each value is masked before it is split. A part of a secret that holds whitespace would not be recognised later.
fn allowed_tools(node: &Node) -> Vec<String> {
    let mut allowed = Vec::new();
    for text in std::iter::once(node).chain(node.items()).filter_map(Node::text) {
        allowed.extend(tools::split(&secrets::redact(text)).into_iter().map(str::to_owned));
    }
    allowed
}

fn commands(skill: &Skill) -> Vec<Command> {
    let text = skill.text();
    let (mut position, mut done) = (Position::at(text, 0), 0);
    // Frontmatter that is not on line 1 is body to Claude Code.
    let is_in_place = skill.frontmatter.block.as_ref().is_some_and(|block| block.is_in_place(text));
    let found = body::commands(text, if is_in_place { skill.frontmatter.body_start() } else { 0 });
    let located = found.into_iter().map(|command| {
        (position, done) = (position.after(&text[done..command.span.start]), command.span.start);
        Command { command: command.text.to_owned(), line: position.line }
    });
    located.collect()
}

/// Whatever does not have the documented shape is given as it is written, never passed over.
fn hooks(text: &str, node: &Node) -> Vec<Hook> {
    let field = |node: &Node, key: &str| node.get(key).and_then(Node::text).map(str::to_owned);
    let hook = |event: &str, group: &Node, handler: &Node| {
        let kind = field(handler, "type");
        let needed = names::HOOK_TYPES.iter().find(|(name, _)| Some(*name) == kind.as_deref());
        let arguments = handler.get("args").into_iter().flat_map(Node::items).filter_map(Node::text);
        let action = match needed.and_then(|(_, key)| field(handler, key)) {
            Some(action) => arguments.fold(action, |action, argument| action + " " + argument),
            None => text.get(handler.span.clone()).unwrap_or_default().to_owned(),
        };
        Hook { event: event.to_owned(), matcher: field(group, "matcher"), kind, action: action.trim().to_owned() }
    };
    let mut hooks = Vec::new();
    let events = node.entries().iter().map(|event| (event.name(), &event.value));
    for (event, groups) in events.chain((node.kind() != Type::Map).then_some(("hooks", node))) {
        for group in one_or_many(groups) {
            let handlers = one_or_many(group.get("hooks").unwrap_or(group));
            hooks.extend(handlers.iter().map(|handler| hook(event, group, handler)));
        }
    }
    hooks
}

fn one_or_many(node: &Node) -> &[Node] {
    match node.kind() {
        Type::List | Type::Null => node.items(),
        _ => std::slice::from_ref(node),
    }
}

fn network_hosts(skill: &Skill) -> Vec<NetworkHost> {
    let others = skill.files.kept.iter().filter(|file| file.path != skill.main().path);
    let mut named: BTreeMap<String, Vec<Location>> = BTreeMap::new();
    for file in std::iter::once(skill.main()).chain(others) {
        for host in network::hosts(&secrets::redact(file.text())) {
            let files = named.entry(host).or_default();
            if files.last().is_none_or(|last| last.inside != file.path) {
                files.push(Location::new(skill, &file.path));
            }
        }
    }
    named.into_iter().map(|(host, files)| NetworkHost { host, files }).collect()
}

fn gaps(skill: &Skill) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let mut add = |what: &str, why: &str| gaps.push(Gap { what: what.to_owned(), why: why.to_owned() });
    if skill.frontmatter.block.is_some() && !skill.frontmatter.is_complete() {
        add("the frontmatter", "it is faulty, so tools and hooks may be missing above");
    }
    if skill.root.location.plugin.is_some() || !skill.files.under(manifest::FOLDER).is_empty() {
        add("its plugin", "a plugin can have hooks and servers of its own");
    }
    for file in skill.files.kept.iter().filter(|file| !matches!(Role::from_file(file), Role::Binary)) {
        file.source().err().inspect(|unread| add(&file.path, &unread.cause));
    }
    skill.files.unread.iter().for_each(|(path, unread)| add(path, &unread.cause));
    // The skill's author chooses what is ignored, and a copy of the folder still holds it.
    let left_out = skill.files.left_out.iter();
    for entry in left_out.filter(|entry| !matches!(entry.reason, Reason::VersionControl | Reason::Tooling)) {
        add(&entry.shown(), entry.reason.describe());
    }
    if let Some(layout) = &skill.layout {
        for (names, why) in [
            (&layout.strays, "outside the skill's folder"),
            (&layout.unsafe_names, "would unpack outside the archive's folder"),
            (&layout.repeated_names, "another entry has the same name"),
            (&layout.symlinks, "symlink"),
        ] {
            names.iter().for_each(|name| add(name, why));
        }
    }
    gaps
}
