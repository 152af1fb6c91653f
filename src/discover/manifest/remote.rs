//! Checks a marketplace entry's `source` when it is an object.

use serde_json::Value;

use super::mistake::{Mistake, MistakeKind};
use crate::hosts::condition::Plugin::{InvalidEntry, UnknownSourceType};

/// Each type of source, with the strings that it needs.
pub const SOURCE_TYPES: [(&str, &[&str]); 6] = [
    ("github", &["repo"]),
    ("url", &["url"]),
    ("git-subdir", &["url", "path"]),
    ("npm", &["package"]),
    ("archive", &["url"]),
    ("command", &["command"]),
];
/// Claude Code was seen to refuse these. Its list of types is not public, so any other type may be a valid one.
const REFUSED_TYPES: [&str; 7] = ["local", "directory", "file", "path", "git", "zip", "pip"];

pub(super) fn check(entry: &Value) -> Option<Mistake> {
    let source = &entry["source"];
    let mistake = match source["source"].as_str() {
        None => Mistake::new(InvalidEntry, MistakeKind::NoSourceType),
        Some(written) => match SOURCE_TYPES.iter().find(|(name, _)| *name == written) {
            Some((source_type, keys)) => {
                let key = keys.iter().find(|key| !source[**key].is_string())?;
                Mistake::new(InvalidEntry, MistakeKind::IncompleteSource { source_type, key })
            }
            None => {
                let is_refused = REFUSED_TYPES.contains(&written)
                    || SOURCE_TYPES.iter().any(|(name, _)| name.eq_ignore_ascii_case(written));
                let kind = MistakeKind::UnknownSourceType { written: written.to_owned() };
                Mistake::new(if is_refused { InvalidEntry } else { UnknownSourceType }, kind)
            }
        },
    };
    Some(Mistake { entry: entry["name"].as_str().map(str::to_owned), ..mistake })
}
