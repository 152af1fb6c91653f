//! The result of a search: each skill once, with its install location and its config.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::archives::PluginArchive;
use super::locate::Locations;
use super::location::{InstallLocation, Set};
use super::root::{Root, RootKind, Siblings};
use super::search::{Hit, Search};
use super::unshipped::{SkillFolders, Unshipped};
use crate::config::Config;
use crate::fs::{self, ReadError};
use crate::hosts::Target;
use crate::package::plugin::ManifestFile;

#[derive(Default)]
pub struct Found {
    /// Sorted by path.
    pub roots: Vec<Root>,
    /// With the parts of their plugins.
    pub manifests: Vec<(ManifestFile, Arc<Config>)>,
    /// The plugins that are archives. Their skills are among `roots`.
    pub archives: Vec<Arc<PluginArchive>>,
    pub unreadable: Vec<Unreadable>,
    /// What was not checked and is no error, but that the user should be told about.
    pub skipped: Vec<(PathBuf, SkipReason)>,
    /// The skills that were left out because nothing ships them.
    pub unshipped: Vec<(PathBuf, Unshipped)>,
    /// The absolute paths that were searched in full.
    pub searched: Vec<PathBuf>,
}

/// A folder or symlink that may hold a skill, and that could not be searched.
pub struct Unreadable {
    pub path: PathBuf,
    pub error: ReadError,
    pub config: Arc<Config>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkipReason {
    NotInSkill,
    UnsupportedArchive,
    DanglingLink,
    TooDeepBehindLink,
}

impl SkipReason {
    pub fn describe(self) -> &'static str {
        match self {
            Self::NotInSkill => "excluded, or not part of a skill",
            Self::UnsupportedArchive => "only .zip and .skill archives are read",
            Self::DanglingLink => "a symlink that leads nowhere",
            Self::TooDeepBehindLink => "too deep behind a symlink; name the folder to search it",
        }
    }
}

type ConfigOf<'a> = &'a mut dyn FnMut(&Path) -> Result<Arc<Config>>;

impl Found {
    pub(super) fn new(mut search: Search, locations: &mut Locations, config_of: ConfigOf) -> Result<Self> {
        let real_skills: HashSet<&Path> = search.hits.iter().filter_map(|hit| hit.real_file.parent()).collect();
        search.too_deep.retain(|folder| !folder.ancestors().any(|above| real_skills.contains(above)));
        let skipped = search.too_deep.into_iter().map(|folder| (folder, SkipReason::TooDeepBehindLink)).collect();
        // Under every path that leads to it.
        let folders = search.hits.iter().filter(|hit| hit.kind == RootKind::Folder).filter_map(|hit| hit.file.parent());
        let folders: HashSet<PathBuf> = folders.map(Path::to_owned).collect();
        let mut found = Self { skipped, roots: roots(search.hits, locations, config_of)?, ..Self::default() };
        search.manifests.sort_by(|a, b| a.file.cmp(&b.file));
        search.manifests.dedup_by(|a, b| a.file == b.file);
        for manifest in search.manifests {
            let config = config_of(&manifest.file)?;
            found.manifests.push((manifest, config));
        }
        // What is wrong inside a skill is that skill's finding.
        let is_in_skill = |path: &Path| path.ancestors().any(|above| folders.contains(above));

        for (path, error) in search.unreadable.into_iter().filter(|(path, _)| !is_in_skill(path)) {
            found.unreadable.push(Unreadable { config: config_of(&path)?, path, error });
        }
        // A dangling symlink beside a skill may have been a skill too.
        let parents: HashSet<&Path> = found.roots.iter().filter_map(|root| root.path().parent()).collect();
        search.dangling_links.sort();
        search.dangling_links.dedup();
        for link in search.dangling_links {
            if link.parent().is_some_and(|folder| parents.contains(folder)) && !is_in_skill(&link) {
                found.skipped.push((link, SkipReason::DanglingLink));
            }
        }
        Ok(found)
    }

    /// Leaves out the retired skills, templates and fixtures below the named paths, unless there is no other skill.
    pub(super) fn skip_unshipped(&mut self) {
        let searched: HashSet<&Path> = self.searched.iter().map(PathBuf::as_path).collect();
        let skills = SkillFolders::new(&self.roots);
        let around_named: HashSet<&Path> = self.searched.iter().flat_map(|path| path.ancestors()).collect();
        let top_of = |path: &Path| path.ancestors().find_map(|above| searched.get(above).copied());
        let classify = |root: &Root| {
            let top = top_of(root.path()).filter(|_| !around_named.contains(root.path()))?;
            Unshipped::from_skill(root, top, &skills)
        };
        let kinds: Vec<Option<Unshipped>> = self.roots.iter().map(classify).collect();
        if kinds.iter().all(Option::is_some) {
            return;
        }
        self.manifests.retain(|(it, _)| {
            top_of(&it.file).and_then(|top| Unshipped::from_plugin(&it.folder, top, &skills)).is_none()
        });
        for (root, kind) in std::mem::take(&mut self.roots).into_iter().zip(kinds) {
            match kind {
                Some(kind) => self.unshipped.push((root.path().to_owned(), kind)),
                None => self.roots.push(root),
            }
        }
    }
}

/// A skill with several paths is kept at its real path if that was found, and gets the targets of all of them.
fn roots(mut hits: Vec<Hit>, locations: &mut Locations, config_of: ConfigOf) -> Result<Vec<Root>> {
    fn order(hit: &Hit) -> impl Ord + '_ {
        (hit.real_file.as_os_str(), hit.behind_link, hit.file.as_os_str())
    }
    hits.sort_by(|a, b| order(a).cmp(&order(b)));
    hits.dedup_by(|a, b| a.file == b.file);
    let mut locate = |hit: &Hit| match hit.kind {
        // An archive that the search found in a host's folder was meant to load there.
        RootKind::Archive if !hit.is_named => locations.locate(&hit.file),
        RootKind::Archive => {
            let is_in_index = hit.file.parent().is_some_and(|folder| folder.ends_with(super::INDEX_FOLDER));
            let target = if is_in_index { Target::NpxSkills } else { Target::ClaudeAi };
            InstallLocation { targets: target.into(), is_in_index, ..InstallLocation::default() }
        }
        RootKind::Folder => locations.locate(hit.file.parent().unwrap_or(&hit.file)),
        RootKind::LooseFile => locations.locate(&hit.file),
    };
    let mut siblings: HashMap<&Path, Siblings> = HashMap::default();
    let mut roots = Vec::new();
    for same_skill in hits.chunk_by(|a, b| a.real_file == b.real_file) {
        let first = &same_skill[0];
        let (mut location, mut linked_paths) = (locate(first), Vec::new());
        for other in same_skill[1..].iter().map(&mut locate) {
            if other.targets == Target::Spec.into() {
                location.is_linked_for_any_host = true;
            } else {
                location.targets = location.targets.union(other.targets);
                linked_paths.extend(other.path_in_skills_folder);
            }
        }
        // A host that reaches it only through a symlink finds it at the depth that it has there.
        if location.installed_root.is_none() {
            location.path_in_skills_folder = linked_paths.into_iter().min_by_key(|path| path.matches('/').count());
        }
        let other_file =
            if first.real_file == first.file { fs::as_entered(&first.file) } else { Some(first.real_file.clone()) };
        roots.push(Root {
            location,
            alias: other_file.map(|file| anyhow::Ok((file.with_file_name(""), config_of(&file)?))).transpose()?,
            behind_link: first.behind_link,
            siblings: siblings.entry(first.file.ancestors().nth(2).unwrap_or(&first.file)).or_default().clone(),
            ..Root::new(first.file.clone(), first.kind, config_of(&first.file)?)
        });
    }
    roots.sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    separate_inner_skills(&mut roots);
    Ok(roots)
}

/// A sample or fixture deep inside a skill is not installed with the other skills.
fn separate_inner_skills(roots: &mut [Root]) {
    let folders: HashSet<PathBuf> = roots.iter().map(|root| root.path().to_owned()).collect();
    for root in roots.iter_mut().filter(|root| root.location.set.folder.is_none() && root.kind == RootKind::Folder) {
        if root.path().ancestors().skip(2).any(|above| folders.contains(above)) {
            root.location.set = Set::new(root.path().parent().unwrap_or(root.path()));
        }
    }
}
