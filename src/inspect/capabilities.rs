//! Lists what a skill may do, as its author wrote it, whether or not a host acts on it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::file::{FileKind, FilePath};
use super::network;
use crate::discover::manifest;
use crate::frontmatter::yaml::{Node, Type};
use crate::hosts::claude_code::{body, names, tools};
use crate::paths;
use crate::skill::files::Reason;
use crate::skill::{File, Skill};
use crate::text::lines::Position;
use crate::text::secrets;

const EXECUTABLE_EXTENSIONS: [&str; 8] = ["", "exe", "dll", "so", "dylib", "jar", "wasm", "node"];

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
    pub files: Vec<FilePath>,
}

#[derive(Serialize)]
pub struct NotExamined {
    pub what: String,
    pub why: String,
}

impl Capabilities {
    pub fn from_skill(skill: &Skill) -> Self {
        // If a key is repeated, hosts differ in which value they keep, so all values are listed.
        let values = |key: &'static str| {
            skill.frontmatter.entries.iter().filter(move |entry| entry.name() == key).map(|entry| &entry.value)
        };
        let is_program = |file: &&File| match FileKind::from_file(file) {
            FileKind::Binary => paths::has_extension(&file.path, &EXECUTABLE_EXTENSIONS),
            role => role == FileKind::Script,
        };
        Self {
            allowed_tools: values("allowed-tools").flat_map(allowed_tools).collect(),
            commands: commands(skill),
            hooks: values("hooks").flat_map(|node| hooks(skill.text(), node)).collect(),
            scripts: skill.files.kept.iter().filter(is_program).map(|file| FilePath::new(skill, &file.path)).collect(),
            network_hosts: network_hosts(skill),
            not_examined: not_examined(skill),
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
    // Claude Code treats frontmatter that does not start on line 1 as part of the body.
    let is_at_top = skill.frontmatter.block.as_ref().is_some_and(|block| block.is_at_top(text));
    let body_start = if is_at_top { skill.frontmatter.body_start() } else { 0 };
    let mut commands = Vec::new();
    let mut position = Position::at(text, 0);
    let mut offset = 0;
    for command in body::commands(text, body_start) {
        position = position.after(&text[offset..command.span.start]);
        offset = command.span.start;
        commands.push(Command { command: command.text.to_owned(), line: position.line });
    }
    commands
}

/// A hook that does not have the documented shape is listed as it is written, and never skipped.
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
    let mut events: Vec<(&str, &Node)> = node.entries().iter().map(|event| (event.name(), &event.value)).collect();
    if node.kind() != Type::Map {
        events.push(("hooks", node));
    }
    for (event, groups) in events {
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
    let mut named: BTreeMap<String, Vec<FilePath>> = BTreeMap::new();
    for file in std::iter::once(skill.main()).chain(others) {
        for host in network::hosts(&secrets::redact(file.text())) {
            let files = named.entry(host).or_default();
            if files.last().is_none_or(|last| last.in_skill != file.path) {
                files.push(FilePath::new(skill, &file.path));
            }
        }
    }
    named.into_iter().map(|(host, files)| NetworkHost { host, files }).collect()
}

fn not_examined(skill: &Skill) -> Vec<NotExamined> {
    let mut not_examined = Vec::new();
    let mut add = |what: &str, why: &str| not_examined.push(NotExamined { what: what.to_owned(), why: why.to_owned() });
    if skill.frontmatter.block.is_some() && !skill.frontmatter.is_complete() {
        add("the frontmatter", "it has errors, so tools and hooks may be missing above");
    }
    if skill.root.location.plugin.is_some() || !skill.files.under(manifest::FOLDER).is_empty() {
        add("its plugin", "a plugin can have hooks and servers of its own");
    }
    for file in skill.files.kept.iter().filter(|file| !matches!(FileKind::from_file(file), FileKind::Binary)) {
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
