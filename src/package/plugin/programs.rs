//! Mistakes in what a plugin starts: its hooks and its servers.

use std::path::Path;

use serde_json::Value;

use super::mistake::{Mistake, MistakeKind, ProgramProblem};
use super::schema;
use super::shape::{Mismatch, Shape, ShapeProblem};
use crate::fs::FileSource;
use crate::hosts::claude_code::names::GUARD_EVENTS;
use crate::hosts::claude_code::names::after_plugin_root;
use crate::hosts::claude_code::shell::{self, Part};
use crate::hosts::condition::Plugin;
use crate::package::left_out::Reason;
use crate::package::skill::mentions;
use crate::paths;

/// Checks a file of hooks. Claude Code would rather lose the plugin than run it without a hook that guards a tool.
pub(super) fn in_hooks_file(files: &dyn FileSource, root: &Path, json: &Value) -> Vec<Mistake> {
    let has_guard = |events: &Value| GUARD_EVENTS.iter().any(|event| !events[event].is_null());
    let mut outside = json.as_object().into_iter().flatten().map(|(key, _)| key);
    if let Some(event) = outside.find(|key| schema::EVENT.mismatch(&key.as_str().into()).is_none())
        && (has_guard(json) || json["hooks"].is_null())
    {
        let lost = if has_guard(json) { Plugin::InvalidGuardHook } else { Plugin::InvalidHooksFile };
        return vec![Mistake::new(lost, MistakeKind::EventOutsideHooks { event: event.clone() })];
    }
    if let Some(mismatch) = schema::HOOKS_FILE.mismatch(json) {
        let may_be_guard = has_guard(&json["hooks"]) || (mismatch.place() == "hooks" && !json["hooks"].is_null());
        let lost = if may_be_guard { Plugin::InvalidGuardHook } else { Plugin::InvalidHooksFile };
        return vec![Mistake::new(lost, MistakeKind::Shape(mismatch))];
    }
    in_events(files, root, &json["hooks"], &["hooks"])
}

/// `events` is at `path` in its file.
pub(super) fn in_events(files: &dyn FileSource, root: &Path, events: &Value, path: &[&str]) -> Vec<Mistake> {
    let mut found = Vec::new();
    for (event, groups) in events.as_object().into_iter().flatten().filter(|(_, groups)| !groups.is_null()) {
        let mismatch = match schema::EVENT.mismatch(&event.as_str().into()) {
            Some(unknown) => Some(Mismatch { problem: ShapeProblem::Key, ..unknown }),
            None => schema::HOOK_GROUPS.mismatch(groups),
        };
        let lost =
            if GUARD_EVENTS.contains(&event.as_str()) || holds_guard(groups) || (event == "hooks" && groups.is_array())
            {
                Plugin::InvalidGuardHook
            } else {
                Plugin::InvalidHook
            };
        // A key such as `description` or `$comment` is no hook.
        let mismatch = mismatch.filter(|it| it.problem != ShapeProblem::Key || !groups.is_string());
        found.extend(mismatch.map(|it| Mistake::new(lost, MistakeKind::Shape(it.below(&[event]).below(path)))));
        let handlers = groups.as_array().into_iter().flatten().filter_map(|group| group["hooks"].as_array()).flatten();
        found.extend(handlers.flat_map(|handler| in_program(files, root, handler, true)));
    }
    let mut seen = foldhash::HashSet::default();
    found.retain(|mistake| match &mistake.kind {
        // A file's hooks are all written in one way.
        MistakeKind::Program { problem: ProgramProblem::Unquoted, .. } => {
            seen.insert((String::new(), ProgramProblem::Unquoted))
        }
        MistakeKind::Program { path, problem, .. } => seen.insert((path.clone(), *problem)),
        _ => true,
    });
    found
}

/// Whether a guard is one level too deep, as in `{"hooks": {"hooks": {"PreToolUse": ...}}}`.
fn holds_guard(value: &Value) -> bool {
    GUARD_EVENTS.iter().any(|event| value[event].as_array().is_some_and(|groups| !groups.is_empty()))
}

/// Checks a `.mcp.json`, whose servers may be under `mcpServers` or at the top.
pub(super) fn in_mcp_file(files: &dyn FileSource, root: &Path, json: &Value) -> Vec<Mistake> {
    if json.get("mcpServers").is_none()
        && json["servers"].as_object().is_some_and(|it| it.values().all(Value::is_object))
    {
        return vec![Mistake::new(Plugin::InvalidServer, MistakeKind::ServersKey)];
    }
    let (servers, path) = json.get("mcpServers").map_or((json, &[][..]), |servers| (servers, &["mcpServers"]));
    let mut found = in_server_file(files, root, servers, &schema::MCP_SERVERS, path);
    // Beside servers at the top, a key such as `$schema` is no server.
    found.retain(|it| !matches!(&it.kind, MistakeKind::Shape(mismatch) if path.is_empty() && mismatch.path.len() == 1));
    found
}

pub(super) fn in_server_file(
    files: &dyn FileSource,
    root: &Path,
    servers: &Value,
    shape: &Shape,
    path: &[&str],
) -> Vec<Mistake> {
    let mismatches = shape.mismatches(servers).into_iter().map(|it| MistakeKind::Shape(it.below(path)));
    mismatches.map(|kind| Mistake::new(Plugin::InvalidServer, kind)).chain(in_servers(files, root, servers)).collect()
}

pub(super) fn in_servers(files: &dyn FileSource, root: &Path, servers: &Value) -> Vec<Mistake> {
    // With a `cwd`, a relative path may be right for another host.
    let servers = servers.as_object().into_iter().flat_map(|it| it.values()).filter(|it| it.get("cwd").is_none());
    servers.flat_map(|server| in_program(files, root, server, false)).collect()
}

/// The commands that a hook or a server runs. With `args`, no shell is used.
pub fn commands_of(program: &Value, is_hook: bool) -> Vec<Part> {
    let Some(command) = program["command"].as_str() else { return Vec::new() };
    if is_hook && program.get("args").is_none() {
        let is_bash = program["shell"] != "powershell";
        return shell::parse(command).filter(|_| is_bash).map(|script| script.parts).unwrap_or_default();
    }
    let words = [command].into_iter().chain(super::strings(&program["args"])).map(|word| format!("'{word}'"));
    vec![Part { words: words.collect(), ..Part::default() }]
}

/// The relative path, without `./`, of the script that the first command runs.
pub fn relative_script(parts: &[Part]) -> Option<String> {
    // A later part may run after a `cd`, or after a test that the file exists.
    let (first, later) = parts.split_first()?;
    let written = first.script()?;
    let path = written.strip_prefix("./").unwrap_or(&written);
    let has_fallback = first.operator == "||"
        && later.iter().flat_map(|it| &it.words).any(|word| word.contains(paths::file_name(path)));
    let is_relative = !path.is_empty() && !path.starts_with(['/', '~', '$', '-']) && !paths::escapes(path);
    (is_relative && !has_fallback).then(|| path.to_owned())
}

/// `root` is the folder that `${CLAUDE_PLUGIN_ROOT}` stands for.
pub fn in_program(files: &dyn FileSource, root: &Path, program: &Value, is_hook: bool) -> Vec<Mistake> {
    let parts = commands_of(program, is_hook);
    let mut problems = Vec::new();
    problems.extend(
        relative_script(&parts).filter(|it| files.is_file(&root.join(it))).map(|it| (it, ProgramProblem::Relative)),
    );
    // Only the first command is sure to run, and after `||` its author expects that it may fail.
    if let Some(first) = parts.first().filter(|first| first.operator != "||")
        && let Some(script) = first.script()
        && let Some(path) = after_plugin_root(&script).and_then(|rest| rest.strip_prefix('/'))
        // An install or a setup makes files such as those in `node_modules`.
        && !mentions::has_placeholder(path) && Reason::by_any_name_in(path).is_none()
    {
        match files.metadata(&paths::normalize(&root.join(path))) {
            Err(_) if !files.exists(&root.join(path)) => problems.push((path.to_owned(), ProgramProblem::Missing)),
            Ok(metadata) if metadata.is_executable == Some(false) && first.word(0) == script => {
                problems.push((path.to_owned(), ProgramProblem::NotExecutable));
            }
            _ => {}
        }
    }
    let words = parts.iter().flat_map(|part| &part.words);
    let unquoted = words.filter(|word| shell::has_unquoted(word, "CLAUDE_PLUGIN_ROOT")).take(1);
    problems.extend(unquoted.map(|word| (word.clone(), ProgramProblem::Unquoted)));
    let written = |path: &str| {
        let mut texts = program["command"].as_str().into_iter().chain(super::strings(&program["args"]));
        texts.find(|text| text.contains(path)).or(program["command"].as_str()).unwrap_or_default().to_owned()
    };
    let has_shell = is_hook && program.get("args").is_none();
    let mistakes = problems.into_iter().map(|(path, problem)| {
        let condition = match problem {
            ProgramProblem::Relative => Plugin::RelativePathInHook,
            ProgramProblem::Missing | ProgramProblem::NotExecutable => Plugin::ProgramCannotStart,
            ProgramProblem::Unquoted => Plugin::UnquotedRoot,
        };
        Mistake::new(condition, MistakeKind::Program { text: written(&path), path, problem, is_hook, has_shell })
    });
    mistakes.collect()
}
