//! The tools, load-time commands and hooks that a host acts on without a decision by the model.

use std::ops::Range;

use serde::Serialize;

use crate::frontmatter::Frontmatter;
use crate::frontmatter::yaml::{Node, Type};
use crate::hosts::claude_code::shell::INTERPRETERS;
use crate::hosts::claude_code::{names, tools};
use crate::paths;
use crate::text::{secrets, words};

/// Like an interpreter, each of these can run any code, or send away or destroy any file.
const OPEN_ENDED_PROGRAMS: &str = "sudo env eval exec xargs npx bunx uvx uv npm pnpm yarn pip docker ssh curl wget nc powershell rm mv dd chmod scp rsync";

#[derive(Serialize)]
pub struct Hook {
    pub event: String,
    pub matcher: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// The command, address, tool or prompt.
    pub action: String,
    /// Where the action is written.
    #[serde(skip)]
    pub span: Range<usize>,
}

impl Hook {
    /// For example `PreToolUse on Bash: ./guard.sh`.
    pub(super) fn describe(&self) -> String {
        let matcher = self.matcher.as_ref().filter(|matcher| !matcher.is_empty());
        let matcher = matcher.map(|matcher| format!(" on {matcher}")).unwrap_or_default();
        let kind = self.kind.as_ref().filter(|kind| *kind != "command");
        let kind = kind.map(|kind| format!(" ({kind})")).unwrap_or_default();
        format!("{}{matcher}{kind}: {}", self.event, self.action)
    }
}

/// If a key is repeated, hosts differ in which value they keep, so all values are given.
pub fn values<'a>(frontmatter: &'a Frontmatter, key: &'a str) -> impl Iterator<Item = &'a Node> {
    // Some parsers merge the fields of a map under `<<` into the top level.
    let merges = frontmatter.entries.iter().filter(|entry| entry.name() == "<<");
    let merged = merges.flat_map(|entry| entry.value.one_or_many()).flat_map(Node::entries);
    frontmatter.entries.iter().chain(merged).filter(move |entry| entry.name() == key).map(|entry| &entry.value)
}

/// Each pre-approved tool, with the offset of the value that holds it.
pub fn tools(rules: &Node) -> Vec<(usize, String)> {
    let mut allowed = Vec::new();
    for node in std::iter::once(rules).chain(rules.items()) {
        // Masked before it is split. A part of a secret that holds whitespace would not be recognised later.
        let text = secrets::redact(node.text().unwrap_or_default());
        allowed.extend(tools::split(&text).into_iter().map(|rule| (node.span.start, rule.to_owned())));
    }
    allowed
}

/// Whether a tool rule allows any command, any write or any address.
pub fn is_broad(rule: &str) -> bool {
    let (tool, pattern) = rule.split_once('(').unwrap_or((rule, ""));
    let pattern = pattern.strip_suffix(')').unwrap_or(pattern).trim();
    let fixed = pattern.trim_end_matches(['*', ':', ' ', '/']);
    match tool {
        "Bash" | "PowerShell" => fixed.is_empty() || (pattern.ends_with('*') && runs_anything(fixed)),
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
            // Outside the project are the user's own settings. Inside it, the host's settings can allow anything else.
            let is_outside = (pattern.starts_with('~') || pattern.starts_with("//")) && !pattern.starts_with("//tmp/");
            is_outside || matches!(fixed.trim_start_matches("./").trim_matches(['*', '/']), "" | ".claude")
        }
        "WebFetch" => matches!(fixed, "" | "domain"),
        _ => tool == "*",
    }
}

fn runs_anything(prefix: &str) -> bool {
    let mut words = prefix.split_whitespace();
    let program = paths::file_name(words.next().unwrap_or_default());
    let is_open_ended = INTERPRETERS.contains(&program) || OPEN_ENDED_PROGRAMS.split(' ').any(|it| it == program);
    is_open_ended && words.all(|word| word.starts_with('-') || matches!(word, "run" | "exec"))
}

/// A hook that does not have the documented shape is listed as it is written, and never skipped.
pub fn hooks(text: &str, node: &Node) -> Vec<Hook> {
    let mut hooks = Vec::new();
    let mut events: Vec<(&str, &Node)> = node.entries().iter().map(|event| (event.name(), &event.value)).collect();
    if node.kind() != Type::Map {
        events.push(("hooks", node));
    }
    for (event, groups) in events {
        for group in groups.one_or_many() {
            let handlers = group.get("hooks").unwrap_or(group).one_or_many();
            hooks.extend(handlers.iter().map(|handler| hook(text, event, group, handler)));
        }
    }
    hooks
}

fn hook(text: &str, event: &str, group: &Node, handler: &Node) -> Hook {
    let field = |node: &Node, key: &str| node.get(key).and_then(Node::text).map(bounded);
    let kind = field(handler, "type");
    let needed = names::HOOK_TYPES.iter().find(|(name, _)| *name == kind.as_deref().unwrap_or("command"));
    let (action, span) = match needed.and_then(|(_, key)| handler.get(key)).filter(|node| node.text().is_some()) {
        Some(node) => (tools::with_arguments(node, handler), node.span.clone()),
        None => (text.get(handler.span.clone()).unwrap_or_default().to_owned(), handler.span.clone()),
    };
    Hook { event: bounded(event), matcher: field(group, "matcher"), kind, action: action.trim().to_owned(), span }
}

/// Every handler repeats its event and matcher, so huge ones would take quadratic memory.
fn bounded(text: &str) -> String {
    const MAX_CHARS: usize = 1_000;
    words::head(&secrets::redact(words::head(text, MAX_CHARS * 2)), MAX_CHARS).to_owned()
}
