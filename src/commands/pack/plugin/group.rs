//! Decides which plugins a run packs, and which skills each has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Context;
use anyhow::{Result, ensure};

use super::PluginPlan;
use crate::commands::pack::names;
use crate::commands::pack::packer::Packer;
use crate::commands::pack::release::Request;
use crate::fs::FileTree;
use crate::fs::{Disk, FileSource};
use crate::hosts::limits;
use crate::package::discover::{NotLoaded, Root, RootKind, is_host_folder};
use crate::package::plugin::PLUGIN_PATH;
use crate::package::plugin::{MARKETPLACE_PATH, Manifest, ManifestKind};
use crate::paths;
use crate::text::source::Encoding;
use crate::text::words::quote;

/// Each plugin that loads one of the skills, and then a new one for the skills that are outside all of those.
pub fn group<'a>(packer: &Packer, roots: &'a [Root], request: &Request) -> Result<Vec<PluginPlan<'a>>> {
    require_readable_manifests(packer.checker.tree(), roots)?;
    let mut existing: BTreeMap<(&Path, &str), Vec<&Root>> = BTreeMap::new();
    for root in roots {
        if let Some(key) = loading_plugin(root) {
            existing.entry(key).or_default().push(root);
        }
    }
    let folders: BTreeSet<&Path> = existing.keys().map(|(folder, _)| *folder).collect();
    let mut plugins = Vec::new();
    for ((folder, name), members) in existing {
        let placed = |root: &&Root| (root.file.clone(), paths::join("", &paths::relative(root.path(), folder)));
        plugins.push(PluginPlan {
            name: name.to_owned(),
            folder: folder.to_owned(),
            exists: true,
            first: members[0],
            skills: members.iter().map(placed).collect(),
            entry: members[0]
                .location
                .entry
                .as_ref()
                .filter(|it| it.name() == Some(name))
                .and_then(|it| it.fields.as_object().cloned())
                .unwrap_or_default(),
            has_manifest: members[0]
                .archive
                .as_ref()
                .map_or(packer.checker.tree(), |it| &it.tree)
                .exists(&folder.join(PLUGIN_PATH)),
            base_url: base_url(members[0], request)?,
        });
    }
    let others: Vec<&Root> =
        roots.iter().filter(|root| !root.path().ancestors().any(|it| folders.contains(it))).collect();
    if let Some(&first) = others.first() {
        let folder = packed_folder(request.paths);
        // The config nearest to the top applies to the whole set.
        let first = others.iter().copied().min_by_key(|root| root.config.folder.components().count()).unwrap_or(first);
        let (mut skills, mut taken) = (BTreeMap::new(), BTreeSet::new());
        for root in others {
            let name = packer.names.of(root);
            let mut name = plain(name).unwrap_or_else(|| "skill".to_owned());
            // Two names may differ only in what a folder's name cannot have.
            if !taken.insert(name.clone()) {
                name = format!("{name}--{}", skills.len());
            }
            skills.insert(root.file.clone(), format!("skills/{name}"));
        }
        let (name, base_url) = (new_name(first, &folder)?, base_url(first, request)?);
        plugins.push(PluginPlan {
            name,
            folder,
            exists: false,
            has_manifest: false,
            first,
            skills,
            entry: Default::default(),
            base_url,
        });
    }
    Ok(plugins)
}

/// A manifest that cannot be read declares nothing, so its skills would be packed as another plugin.
fn require_readable_manifests(tree: &FileTree, roots: &[Root]) -> Result<()> {
    let folders: BTreeSet<&Path> = roots.iter().flat_map(|root| root.path().ancestors()).collect();
    for folder in folders {
        for (name, kind) in [(PLUGIN_PATH, ManifestKind::ClaudePlugin), (MARKETPLACE_PATH, ManifestKind::Marketplace)] {
            let file = folder.join(name);
            if tree.has_entry(&file) {
                let shown = paths::display(&file);
                Manifest::read(&**tree, &file, kind).with_context(|| format!("cannot read {shown}"))?;
                // Its text goes into the marketplace entry.
                let is_legacy = matches!(tree.read_source(&file)?.encoding, Encoding::InvalidUtf8(_));
                ensure!(!is_legacy, "cannot read {shown}: it is not UTF-8; save it as UTF-8");
            }
        }
    }
    Ok(())
}

/// The folder and name of the plugin that loads the skill, or would if its manifest were right.
fn loading_plugin(root: &Root) -> Option<(&Path, &str)> {
    let location = &root.location;
    let is_too_deep = location.path_in_skills_folder.as_ref().is_some_and(|path| path.contains('/'));
    let is_loaded = matches!(location.not_loaded, None | Some(NotLoaded::Manifest(_))) && !is_too_deep;
    let folder = location.plugin.as_deref().filter(|folder| root.path().starts_with(folder))?;
    if is_loaded && root.kind == RootKind::Folder { Some((folder, location.plugin_name.as_deref()?)) } else { None }
}

fn base_url(root: &Root, request: &Request) -> Result<Option<String>> {
    let Some(url) = request.base_url.or(root.config.options.pack.plugin.base_url.as_deref()) else { return Ok(None) };
    let is_valid = url.strip_prefix("https://").is_some_and(|rest| !rest.is_empty() && !rest.contains([' ', '?', '#']));
    ensure!(is_valid, "the base URL {} is not an HTTPS address of a folder, which Claude Code needs", quote(url));
    Ok(Some(url.trim_end_matches('/').to_owned()))
}

/// The folder that holds all of `named`. `skills` and `.claude/skills` stand for the project above them.
fn packed_folder(named: &[PathBuf]) -> PathBuf {
    let named: Vec<PathBuf> = named.iter().map(|path| paths::absolute(path)).collect();
    let first = named.first().map_or(paths::working_directory(), PathBuf::as_path);
    let holds_all = |folder: &&Path| !Disk.is_file(folder) && named.iter().all(|path| path.starts_with(folder));
    let folder = first.ancestors().find(holds_all).unwrap_or(first);
    let Some(above) = folder.parent().filter(|_| folder.ends_with("skills")) else { return folder.to_owned() };
    above.parent().filter(|_| is_host_folder(above) || above.ends_with(".agents")).unwrap_or(above).to_owned()
}

fn new_name(root: &Root, folder: &Path) -> Result<String> {
    let Some(name) = &root.config.options.pack.plugin.name else {
        let ascii = paths::name_of(folder).replace(|c: char| !c.is_ascii(), "-");
        return Ok(plain(&ascii).unwrap_or_else(|| "skills".to_owned()));
    };
    ensure!(
        name.is_ascii() && plain(name).as_ref() == Some(name),
        "`pack.plugin.name` is {}; write up to {} of a-z, digits and single hyphens",
        quote(name),
        limits::NAME
    );
    Ok(name.clone())
}

fn plain(name: &str) -> Option<String> {
    Some(names::valid(name)).filter(|name| !name.is_empty())
}
