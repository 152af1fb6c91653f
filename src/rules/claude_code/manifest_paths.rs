//! The fixes for wrong paths in a manifest.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;
use serde_json::Value;

use crate::fs::FileSource;
use crate::hosts::claude_code::names::after_plugin_root;
use crate::package::plugin::{Definition, Manifest, Mistake, MistakeKind, PathProblem};
use crate::paths;
use crate::rules::Fix;
use crate::text::edit::Edit;
use crate::text::{constant_regex, words};

const MAX_CANDIDATES: usize = 500;

pub struct PathFixes<'a> {
    project: &'a dyn FileSource,
    file: &'a Path,
    /// By key and path, the strings that have no fix yet, last first.
    spans: HashMap<(&'a str, String), Vec<Range<usize>>>,
}

impl<'a> PathFixes<'a> {
    pub fn new(project: &'a dyn FileSource, file: &'a Path, manifest: &'a Manifest) -> Self {
        let mut counts: HashMap<(&str, String), usize> = HashMap::default();
        for mistake in manifest.plugins.iter().flat_map(|plugin| &plugin.mistakes) {
            if let MistakeKind::Path { key, written, .. } = &mistake.kind {
                *counts.entry((key, written.clone())).or_default() += 1;
            }
        }
        let mut spans: HashMap<_, Vec<_>> = HashMap::default();
        if !counts.is_empty() {
            for (key, value, span) in string_values(&manifest.text).into_iter().rev() {
                spans.entry((key, value)).or_default().push(span);
            }
        }
        // If a path is right for one entry and wrong for another, its strings cannot be told apart.
        spans.retain(|path, spans| counts.get(path) == Some(&spans.len()));
        Self { project, file, spans }
    }

    /// The string that `mistake` is about, and its fix. Call it for each mistake, in the manifest's order.
    pub fn next(&mut self, plugin: &Definition, mistake: &Mistake) -> Option<(Range<usize>, Fix)> {
        let MistakeKind::Path { key, written, problem, right } = &mistake.kind else { return None };
        let span = self.spans.get_mut(&(*key, written.clone()))?.pop()?;
        let base = if *key == "source" { self.file.parent()?.parent()? } else { &plugin.folder };
        let path = right.clone().or_else(|| self.guess(base, key, written))?;
        let is_usable = match *key {
            // The folder around a loose file would hide the error, and the file would still not load.
            "skills" if paths::extension(written) == "md" && !written.ends_with(crate::package::SKILL_FILE) => false,
            "skills" | "source" => self.project.is_dir(&base.join(&path)),
            "agents" => paths::extension(&path) == "md",
            // A marketplace entry supports no path for its hooks.
            "hooks" => plugin.source.is_none(),
            _ => true,
        };
        let lacks_only_dot = *problem == PathProblem::NoDot && path == format!("./{}", written.trim_end_matches('/'));
        let edit = Edit::replace(span.clone(), Value::from(path.as_str()).to_string());
        let fix = Fix { is_safe: lacks_only_dot, ..Fix::unsafe_edits(format!("Write `{path}`"), [edit]) };
        (is_usable && path != *written).then_some((span, fix))
    }

    /// The only existing path below `base` that `written` may mean.
    fn guess(&self, base: &Path, key: &str, written: &str) -> Option<String> {
        let written = written.replace('\\', "/");
        let written = after_plugin_root(&written).unwrap_or(&written).trim_start_matches('/');
        let path = paths::normalize(&base.join(written));
        let from_manifest = paths::normalize(&self.file.with_file_name(written));
        let mut candidates = vec![path.clone(), from_manifest];
        candidates.retain(|path| path.starts_with(base) && self.project.exists(path));
        if candidates.is_empty() && path.starts_with(base) {
            candidates = self.nearly_named(&path);
        }
        candidates.dedup();
        let [only] = &candidates[..] else { return None };
        // The manifest's own folder holds no plugin and no skill.
        if Some(only.as_path()) == self.file.parent() || (only == base && key != "source" && key != "skills") {
            return None;
        }
        Some(if only == base { "./".to_owned() } else { format!("./{}", paths::relative(only, base)) })
    }

    fn nearly_named(&self, path: &Path) -> Vec<PathBuf> {
        let name = paths::name_of(path);
        let entries = path.parent().and_then(|folder| self.project.list(folder, MAX_CANDIDATES).ok());
        let names = entries.iter().flatten().filter_map(|(other, _)| other.to_str());
        let near =
            names.filter(|other| words::have_same_digits(other, name) && words::nearest(name, [*other]).is_some());
        near.map(|other| path.with_file_name(other)).collect()
    }
}

/// Each string value in valid JSON, with the last key before it, and its span with the quotes.
fn string_values(json: &str) -> Vec<(&str, String, Range<usize>)> {
    static STRING: LazyLock<Regex> = LazyLock::new(|| constant_regex(r#""(?:[^"\\]|\\.)*""#));
    let mut key = "";
    let mut values = Vec::new();
    for string in STRING.find_iter(json) {
        if json[string.end()..].trim_start().starts_with(':') {
            key = string.as_str().trim_matches('"');
        } else if let Ok(value) = serde_json::from_str(string.as_str()) {
            values.push((key, value, string.range()));
        }
    }
    values
}
