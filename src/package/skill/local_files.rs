//! Untracked files that are hidden or have `.local.` in their name. They are usually one developer's own, so they ship
//! only if the package needs them.

use std::collections::BTreeMap;
use std::path::Path;

use super::file::File;
use super::files::Files;
use super::mentions;
use crate::hosts::claude_code::names::after_plugin_root;
use crate::package::left_out::{LeftOut, Reason};
use crate::package::plugin::{self, Component};
use crate::paths;

pub fn has_local_name(path: &str) -> bool {
    path.starts_with('.') || path.contains("/.") || path.contains(".local.")
}

/// Adds each of the `local` files to `files`, as kept or as left out.
pub fn keep_needed(files: &mut Files, local: Vec<File>) {
    if local.is_empty() {
        return;
    }
    let mut waiting: BTreeMap<String, File> = local.into_iter().map(|file| (file.path.clone(), file)).collect();
    files.kept.extend(waiting.extract_if(.., |path, _| is_read_by_host(path)).map(|(_, file)| file));
    let mut next = 0;
    while let Some(file) = files.kept.get(next).filter(|_| !waiting.is_empty()) {
        let needed = take_named(file, &mut waiting);
        files.kept.extend(needed);
        next += 1;
    }
    files.sort();
    for path in waiting.into_keys() {
        let folder =
            paths::folders_above(&path).find(|folder| has_local_name(folder) && files.under(folder).is_empty());
        let (is_folder, path) = (folder.is_some(), folder.unwrap_or(&path).to_owned());
        files.left_out.push(LeftOut { path, is_folder, reason: Reason::Local });
    }
}

pub fn is_personal(path: &str) -> bool {
    has_local_name(path) && !is_read_by_host(path)
}

fn is_read_by_host(path: &str) -> bool {
    let is_manifest = plugin::is_manifest_folder(Path::new(paths::parent(path))) && !path.contains(".local.");
    is_manifest || plugin::PLUGIN_PATHS.contains(&path) || Component::ALL.iter().any(|it| it.default_path() == path)
}

/// Takes the files that `file` names out of `waiting`.
fn take_named(file: &File, waiting: &mut BTreeMap<String, File>) -> Vec<File> {
    // It tells a person which files to create.
    if paths::file_name(&file.path).to_ascii_lowercase().starts_with("readme") {
        return Vec::new();
    }
    let (text, mut named) = (file.text(), Vec::new());
    for mention in mentions::scan(text, 0) {
        let in_plugin = after_plugin_root(mention.text);
        let anchored = in_plugin.or_else(|| mentions::after_skill_variable(mention.text));
        // A bare `.claude` or `config.local.json` is far more often in the project of whoever uses the skill.
        let is_certain =
            anchored.is_some() || mention.text.starts_with("./") || text[..mention.span.start].ends_with("](");
        for base in [paths::parent(&file.path), ""] {
            let path = paths::join(base, anchored.unwrap_or(mention.text));
            if is_certain || !path.contains(".local.") {
                named.extend(waiting.remove(&path));
            }
            if is_certain && has_local_name(&path) {
                let below = format!("{path}/")..format!("{path}0");
                let is_plain = |inner: &String, _: &mut File| !has_local_name(&inner[path.len() + 1..]);
                named.extend(waiting.extract_if(below, is_plain).map(|(_, file)| file));
            }
        }
    }
    named
}
