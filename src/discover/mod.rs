//! Paths, to skill roots and the set that each is installed with.

mod ignores;
mod listing;
mod location;
pub mod manifest;
mod peers;
mod root;
mod siblings;
mod walk;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use foldhash::{HashMap, HashSet};

pub use ignores::{IgnoreFile, Ignores};
pub use listing::{Entry, Listing};
#[cfg(test)]
pub use location::HOST_FOLDERS;
use location::Locations;
pub use location::{InstallLocation, Set};
pub use root::{Kind, Root};
pub use siblings::{MAX_SIBLINGS, Siblings};
use walk::{Hit, Walk};

use crate::config::{Config, Configs};
use crate::paths;
use crate::target::Target;

pub const SKILL_FILE: &str = "SKILL.md";
pub const ARCHIVE_EXTENSIONS: [&str; 2] = ["zip", "skill"];

#[derive(Default)]
pub struct Found {
    /// Sorted by path.
    pub roots: Vec<Root>,
    /// Skills that are not checked, but that the rules on sets see beside `roots`.
    pub peers: Vec<Root>,
    pub manifests: Vec<(PathBuf, Arc<Config>)>,
    /// Folders that could not be searched, and why.
    pub unreadable: Vec<(PathBuf, String, Arc<Config>)>,
    /// Named files that belong to no skill.
    pub skipped: Vec<PathBuf>,
}

impl Found {
    /// For a caller that reads the skills after their folders may have changed.
    pub fn forget_listings(&mut self) {
        self.roots.iter_mut().chain(&mut self.peers).for_each(|root| root.listing = None);
    }
}

/// The skills in or around each path. A path that is missing, or a folder with no skill, is an error.
pub fn discover(named: &[PathBuf], configs: &mut Configs) -> Result<Found> {
    search(named, configs, |folder| {
        bail!("no skill in {}: it holds no {SKILL_FILE}, or only ignored and excluded ones", paths::display(folder))
    })
}

/// As [`discover`], but `if_empty` says what a folder with no skill means.
pub fn search(named: &[PathBuf], configs: &mut Configs, if_empty: fn(&Path) -> Result<()>) -> Result<Found> {
    let mut walk = Walk::default();
    let mut skipped = Vec::new();
    for written in named {
        let path = paths::absolute(written);
        // A dangling link inside a skill is that skill's finding; anywhere else it is a missing path.
        let metadata = fs::metadata(&path)
            .or_else(|error| path.symlink_metadata().ok().filter(|_| owner(&path).is_some()).ok_or(error));
        if metadata.with_context(|| format!("cannot read {}", written.display()))?.is_dir() {
            let inside = search_folder(&path, configs)?;
            if inside.hits.is_empty() {
                if_empty(&path)?;
            }
            walk = walk.merge(inside);
        } else if paths::has_extension(paths::name_of(&path), &ARCHIVE_EXTENSIONS) {
            walk.hits.push(Hit::named(path, Kind::Archive, Ignores::default()));
        } else if !add_owner(&path, &mut walk, configs)? {
            skipped.push(path);
        }
    }
    Ok(Found { skipped, ..place_all(walk, configs)? })
}

/// The skills that changed or deleted `files` belong to. Any other file is passed over.
pub fn owners(files: &[PathBuf], configs: &mut Configs) -> Result<Found> {
    let mut walk = Walk::default();
    for file in files {
        add_owner(&paths::absolute(file), &mut walk, configs)?;
    }
    place_all(walk, configs)
}

/// The skill that a SKILL.md will make, once it is saved at the absolute path `file`.
#[cfg(feature = "lsp")]
pub fn unsaved(file: &Path, configs: &mut Configs) -> Result<Found> {
    let (mut walk, folder) = (Walk::default(), file.parent().unwrap_or(file));
    if !configs.for_folder(folder)?.exclude.matches(file, false) {
        walk.hits.push(Hit::named(file.to_owned(), Kind::Folder, Ignores::above(folder)));
    }
    place_all(walk, configs)
}

fn search_folder(folder: &Path, configs: &mut Configs) -> Result<Walk> {
    let config = configs.for_folder(folder)?;
    // Naming an excluded folder sets the excludes aside.
    let own = folder.join(SKILL_FILE);
    let is_excluded_skill = folder != config.folder && config.exclude.matches(&own, false) && own.exists();
    let is_excluded = is_excluded_skill || config.exclude.matches(folder, true);
    let mut walk = Walk::from(folder, Some(&*config).filter(|_| !is_excluded));
    let mut kept = Vec::with_capacity(walk.hits.len());
    for hit in walk.hits {
        let nearest = hit.config(configs)?;
        if Arc::ptr_eq(&nearest, &config) || !nearest.exclude.matches(&hit.file, false) {
            kept.push(hit);
        }
    }
    walk.hits = kept;
    if walk.hits.is_empty() {
        if let Some((path, cause)) = walk.unreadable.first() {
            bail!("cannot read {}: {cause}", paths::display(path));
        }
        // Were a mistyped or emptied folder of a one-skill repository taken for that skill, it would pass.
        walk.hits.extend(
            owner(folder).filter(|hit| {
                hit.file.parent() != paths::repository_root(folder) || folder == paths::working_directory()
            }),
        );
    }
    Ok(walk)
}

/// Adds what `file` is part of, and says whether there was anything.
fn add_owner(file: &Path, walk: &mut Walk, configs: &mut Configs) -> Result<bool> {
    let folder = file.parent().unwrap_or(file);
    if configs.for_folder(folder)?.exclude.matches(file, false) {
        return Ok(false);
    }
    let is_manifest =
        paths::name_of(folder) == manifest::FOLDER && manifest::FILES.contains(&paths::name_of(file)) && file.exists();
    if is_manifest {
        walk.manifests.push(file.to_owned());
    }
    let Some(hit) = owner(file) else { return Ok(is_manifest) };
    if hit.config(configs)?.exclude.matches(&hit.file, false) {
        return Ok(is_manifest);
    }
    walk.hits.push(hit);
    Ok(true)
}

/// The nearest skill that holds `path`, within its repository.
fn owner(path: &Path) -> Option<Hit> {
    for folder in path.ancestors().skip(1) {
        let Ok(listing) = Listing::read(folder, usize::MAX) else { continue };
        let mut skills = walk::skill_files(folder, &listing).into_iter();
        if let Some((name, kind)) = skills.find(|(name, kind)| *kind == Kind::Folder || folder.join(name) == path) {
            let identity = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned()).join(name);
            return Some(Hit { identity, ..Hit::named(folder.join(name), kind, Ignores::above(folder)) });
        }
        if listing.get(".git").is_some() {
            break;
        }
    }
    None
}

/// Counts each skill once, at its real path if that was found, for the hosts of every way to it.
fn place_all(mut walk: Walk, configs: &mut Configs) -> Result<Found> {
    let mut places = Locations::default();
    let mut found = Found::default();
    let mut siblings: HashMap<&OsStr, Siblings> = HashMap::default();
    fn order(hit: &Hit) -> (&OsStr, bool, &OsStr) {
        (hit.identity.as_os_str(), hit.behind_link, hit.file.as_os_str())
    }
    walk.hits.sort_by(|a, b| order(a).cmp(&order(b)));
    for ways in walk.hits.chunk_by(|a, b| a.identity.as_os_str() == b.identity.as_os_str()) {
        let mut place_of = |hit: &Hit| match hit.kind {
            Kind::Archive => InstallLocation { targets: Target::ClaudeAi.into(), ..InstallLocation::default() },
            Kind::Folder => places.of(hit.file.parent().unwrap_or(&hit.file), hit.listing.as_deref()),
            Kind::LooseFile => places.of(&hit.file, None),
        };
        let Hit { file, kind, ignores, behind_link, listing, .. } = &ways[0];
        let mut place = place_of(&ways[0]);
        for other in ways[1..].iter().map(place_of).filter(|other| other.targets != Target::Spec.into()) {
            place.targets = place.targets.union(other.targets);
        }
        let config = ways[0].config(configs)?;
        found.roots.push(Root {
            file: file.clone(),
            kind: *kind,
            location: place,
            config,
            ignores: ignores.clone(),
            behind_link: *behind_link,
            listing: listing.clone(),
            siblings: siblings.entry(file.ancestors().nth(2).unwrap_or(file).as_os_str()).or_default().clone(),
        });
    }
    found.roots.sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    set_inner_skills_apart(&mut found.roots);

    walk.manifests.sort();
    walk.manifests.dedup();
    for file in walk.manifests {
        found.manifests.push((file.clone(), configs.for_folder(file.parent().unwrap_or(&file))?));
    }
    // One inside a skill is that skill's finding.
    let is_skill =
        |path: &Path| found.roots.binary_search_by_key(&path.as_os_str(), |root| root.path().as_os_str()).is_ok();
    walk.unreadable.retain(|(path, _)| !path.ancestors().any(is_skill));
    walk.unreadable.sort();
    walk.unreadable.dedup();
    for (path, cause) in walk.unreadable {
        let config = configs.for_folder(path.parent().unwrap_or(&path))?;
        found.unreadable.push((path, cause, config));
    }
    Ok(found)
}

/// A sample or fixture deep inside a skill is not installed beside the other skills.
fn set_inner_skills_apart(roots: &mut [Root]) {
    let folders: HashSet<OsString> = roots.iter().map(|root| root.path().into()).collect();
    for root in roots.iter_mut().filter(|root| root.location.set.folder.is_none() && root.kind == Kind::Folder) {
        if root.path().ancestors().skip(2).any(|above| folders.contains(above.as_os_str())) {
            root.location.set = Set::new(root.path().parent().unwrap_or(root.path()));
        }
    }
}
