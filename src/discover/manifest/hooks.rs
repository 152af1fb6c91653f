//! Finds hooks that name a script as if they ran in their plugin's folder. They run in the user's project.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::mistake::{Mistake, MistakeKind};
use crate::fs::FileSource;
use crate::hosts::claude_code::shell::{self, Parsed};
use crate::hosts::condition::Plugin::RelativePathInHook;
use crate::paths;

/// Checks the `hooks` object of a plugin whose folder is `root`.
pub(super) fn check(files: &dyn FileSource, root: &Path, json: &Value) -> Vec<Mistake> {
    let events = json["hooks"].as_object().into_iter().flat_map(|events| events.values());
    let groups = events.filter_map(Value::as_array).flatten();
    let handlers = groups.filter_map(|group| group["hooks"].as_array()).flatten();
    let mut seen = BTreeSet::new();
    let mistakes = handlers.filter_map(|handler| {
        let command = handler["command"].as_str()?;
        let path = relative_script(command).filter(|path| seen.insert(*path) && files.is_file(&root.join(path)))?;
        let kind = MistakeKind::RelativeHook { command: command.to_owned(), path: path.to_owned() };
        Some(Mistake::new(RelativePathInHook, kind))
    });
    mistakes.collect()
}

/// The relative path, without `./`, of the script that a hook's command starts with.
pub fn relative_script(command: &str) -> Option<&str> {
    let Parsed::Parts(parts) = shell::parse(command)? else { return None };
    // A later part may run after a `cd`, or after a test that the file exists.
    let first = parts.first()?;
    let written = first.script()?;
    let path = written.strip_prefix("./").unwrap_or(written);
    let has_fallback = first.operator == "||" && command.matches(paths::file_name(path)).count() > 1;
    let is_relative = !path.is_empty() && !path.starts_with(['/', '~', '$', '-']) && !paths::escapes(path);
    (is_relative && !has_fallback).then_some(path)
}
