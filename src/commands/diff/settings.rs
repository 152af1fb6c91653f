//! Changes to the files that decide what skillcheck reports: configs, baselines and ignore files.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::Serialize;
use similar::{Algorithm, ChangeTag};

use super::Change;
use super::base::DiffInput;
use super::run::Sides;
use crate::config::{self, Lookup};
use crate::engine::{DEFAULT_BASELINE, Options};
use crate::fs::{FileTree, IgnoreFile};
use crate::paths;

#[derive(Serialize)]
pub struct SettingsChange {
    pub path: String,
    pub change: Change,
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

pub fn is_named_config(file: &Path, options: &Options) -> bool {
    matches!(&options.lookup, Lookup::File(named) if paths::absolute(named) == file)
}

pub fn is_config(file: &Path, options: &Options) -> bool {
    (file.ends_with(config::FILE_NAME) && matches!(options.lookup, Lookup::Nearest)) || is_named_config(file, options)
}

pub fn is_ignore_file(file: &Path) -> bool {
    file.ends_with(IgnoreFile::GITIGNORE) || file.ends_with(IgnoreFile::SKILLIGNORE)
}

/// A `.gitignore` changes often, for other reasons. It counts only if the change `hides_files` of a skill.
pub fn changes(input: &DiffInput, sides: &Sides, options: &Options, hides_files: bool) -> Vec<SettingsChange> {
    let roots = [&sides.old, &sides.new].into_iter().flat_map(|side| &side.found.roots);
    let baselines: BTreeSet<PathBuf> = roots.filter_map(|root| root.config.baseline()).collect();
    let is_baseline = |file: &Path| file.ends_with(DEFAULT_BASELINE) || baselines.contains(file);
    let applies = |file: &Path| {
        let is_around = file.parent().is_some_and(|folder| input.path.starts_with(folder));
        is_around || file.starts_with(&input.path) || baselines.contains(file) || is_named_config(file, options)
    };
    let is_setting = |file: &Path| {
        is_config(file, options)
            || is_baseline(file)
            || file.ends_with(IgnoreFile::SKILLIGNORE)
            || (hides_files && file.ends_with(IgnoreFile::GITIGNORE))
    };
    let files = input.difference.paths().filter(|file| is_setting(file) && applies(file));
    // The old side has the new configs if its own were broken.
    let old = LazyCell::new(|| input.difference.undo(|_| true));
    files.filter_map(|file| change(file, [&old, &sides.new.tree], is_baseline(file))).collect()
}

fn change(file: &Path, trees: [&FileTree; 2], is_baseline: bool) -> Option<SettingsChange> {
    let texts = trees.map(|tree| tree.read_source(file).ok().map(|source| source.text));
    let lines_of = if is_baseline { baseline_entries } else { lines };
    let [old, new] = texts.each_ref().map(|text| lines_of(text.as_deref().unwrap_or_default()));
    let (mut added, mut removed) = (Vec::new(), Vec::new());
    if is_baseline {
        let [old_set, new_set]: [HashSet<&String>; 2] = [&old, &new].map(|entries| entries.iter().collect());
        added.extend(new.iter().filter(|entry| !old_set.contains(entry)).cloned());
        removed.extend(old.iter().filter(|entry| !new_set.contains(entry)).cloned());
    } else {
        let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
        for line in operations.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            match line.tag() {
                ChangeTag::Insert => added.push(line.value()),
                ChangeTag::Delete => removed.push(line.value()),
                ChangeTag::Equal => {}
            }
        }
    }
    let change = Change::new(texts.each_ref().map(Option::is_some));
    // Even an empty config replaces the one above it.
    let has_effect = change != Change::Changed || !added.is_empty() || !removed.is_empty();
    has_effect.then(|| SettingsChange { path: paths::display(file), change, added, removed })
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect()
}

fn baseline_entries(text: &str) -> Vec<String> {
    crate::engine::describe_baseline(text).unwrap_or_else(|| lines(text))
}
