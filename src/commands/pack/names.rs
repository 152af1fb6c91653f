//! The name that each skill ships under, and which skills are copies of another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::engine::Checker;
use crate::hosts::{limits, names};
use crate::package::discover::Root;
use crate::package::skill::File;
use crate::package::skill::Skill;
use crate::text::{digest, words};
use crate::{parallel, paths};

#[derive(Default)]
pub struct ShippedNames {
    /// By the skill's folder, or its file if it has none.
    by_path: HashMap<PathBuf, Named>,
}

#[derive(Clone)]
struct Named {
    name: String,
    /// The same for skills of one name that have the same files. Empty if the name has only one skill.
    content: String,
}

impl ShippedNames {
    /// `roots` must be all the skills of their projects, or a name would depend on the paths that the user gave.
    pub fn new(checker: &Checker, roots: &[&Root], is_adapted: impl Fn(&Root) -> bool + Sync) -> Self {
        let own = parallel::map(roots, |root| own_name(&checker.load(root), is_adapted(root)));
        let mut by_name: BTreeMap<String, Vec<&Root>> = BTreeMap::new();
        for (root, name) in roots.iter().zip(own) {
            // A skill that hits a bug here hits it again when it is checked, which reports it.
            by_name.entry(name.unwrap_or_default()).or_default().push(root);
        }
        let groups: Vec<_> = by_name.into_iter().collect();
        let named = parallel::map(&groups, |(name, same_name)| {
            let content = |root: &&Root| if same_name.len() > 1 { content(&checker.load(root)) } else { String::new() };
            let contents: Vec<String> = same_name.iter().map(content).collect();
            let differ = contents.iter().any(|other| *other != contents[0]);
            let named = same_name.iter().zip(&contents).map(|(root, content)| {
                let copies = same_name.iter().zip(&contents).filter(|(_, other)| *other == content);
                let plugin = copies.filter_map(|(copy, _)| plugin_of(copy)).min();
                let name = match plugin.filter(|_| differ && is_adapted(root) && renamed(root).is_none()) {
                    Some(plugin) => valid(&format!("{plugin}-{name}")),
                    None => name.clone(),
                };
                (root.path().to_owned(), Named { name, content: content.clone() })
            });
            named.collect::<Vec<_>>()
        });
        Self { by_path: named.into_iter().flatten().flatten().collect() }
    }

    pub fn of(&self, root: &Root) -> &str {
        self.by_path.get(root.path()).map_or("", |named| &named.name)
    }

    /// For a skill that may not be among those that were found.
    pub fn of_folder(&self, folder: &Path) -> String {
        self.by_path.get(folder).map_or_else(|| paths::name_of(folder).to_owned(), |named| named.name.clone())
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.by_path.values().map(|named| named.name.as_str())
    }

    /// For two skills that ship under one name.
    pub fn are_copies(&self, one: &Root, other: &Root) -> bool {
        let [one, other] = [one, other].map(|root| self.by_path.get(root.path()).map_or("", |named| &named.content));
        !one.is_empty() && one == other
    }
}

fn renamed(root: &Root) -> Option<&String> {
    let is_it = |path: &str| root.config.path(&format!("pack.rename.{path}"), path) == root.path();
    root.config.options.pack.rename.iter().find(|(path, _)| is_it(path)).map(|(_, name)| name)
}

fn own_name(skill: &Skill, is_adapted: bool) -> String {
    match renamed(&skill.root) {
        _ if !is_adapted => skill.name().to_owned(),
        Some(name) => name.clone(),
        None => {
            // An upload takes only ASCII, and a skill in another script often has such a folder.
            let candidates = [skill.name(), &skill.folder_name].map(valid);
            candidates.iter().find(|name| !name.is_empty() && name.is_ascii()).unwrap_or(&candidates[0]).clone()
        }
    }
}

pub(super) fn valid(name: &str) -> String {
    words::head(&names::kebab_case(name), limits::NAME).trim_end_matches('-').to_owned()
}

/// The plugin's name, without the words that a skill's name must not have.
fn plugin_of(root: &Root) -> Option<String> {
    let name = valid(root.location.any_plugin_name()?);
    let kept = name.split('-').filter(|word| !limits::RESERVED_WORDS.iter().any(|reserved| word.contains(reserved)));
    Some(kept.collect::<Vec<_>>().join("-")).filter(|name| !name.is_empty())
}

/// A hash of the files that ship. A skill that reaches into its plugin is not the same as its copy in another.
fn content(skill: &Skill) -> String {
    let mut parts = Vec::new();
    for file in &skill.files.kept {
        let Ok(bytes) = file.bytes() else { return paths::display(skill.root.path()) };
        parts.extend([file.path.clone(), digest::sha256(&bytes)]);
    }
    let leaves = |file: &File| file.text().contains("../../") || file.text().contains("CLAUDE_PLUGIN_ROOT");
    if skill.documents().any(leaves) {
        parts.extend(plugin_of(&skill.root));
    }
    digest::sha256_of_parts(&parts.iter().map(String::as_str).collect::<Vec<_>>())
}
