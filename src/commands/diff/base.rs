//! Works out what BASE and PATH are, and which files differ between them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::earlier::{self, Difference};
use super::settings::is_ignore_file;
use crate::engine::{Checker, Options};
use crate::frontmatter::Frontmatter;
use crate::fs::Disk;
use crate::fs::{FileSource, FileTree, zip};
use crate::fs::{Memory, Next};
use crate::package::SKILL_FILE;
use crate::package::discover::Root;
use crate::package::discover::is_archive;
use crate::{limits, paths};

pub struct DiffInput {
    pub(super) difference: Difference,
    /// The absolute path to search for skills, on both sides.
    pub(super) path: PathBuf,
    /// Whether BASE is a folder or an archive, which holds nothing from above `path`.
    pub(super) is_copy: bool,
}

impl DiffInput {
    /// A `base` that is on disk is a folder or an archive. Any other is a git revision.
    pub fn new(base: &Path, path: &Path, options: &Options) -> Result<Self> {
        let disk = FileTree::checkout(&[]);
        let (copy, path) = (paths::absolute(base), disk.as_stored(&paths::absolute(path)));
        if base.as_os_str().is_empty() {
            bail!("BASE is empty; name a git revision, a folder or an archive");
        }
        // Windows ignores the dots at the end of a name, so there `main...` would find a folder `main`.
        let is_merge_base = base.to_string_lossy().ends_with("...");
        if is_merge_base || !(disk.exists(&copy) || is_archive(&*disk, &copy)) {
            return Self::from_revision(&base.to_string_lossy(), &path);
        }
        let (old, from) = open(&copy)?;
        let (new, top) = open(&path)?;
        let from = skip_wrapper(&old, from, &new, &top);
        let mut top = skip_wrapper(&new, top, &old, &from);
        if old.is_file(&from.join(SKILL_FILE)) && !new.is_file(&top.join(SKILL_FILE)) {
            top = find_same_skill(&old, &from, &new, &top, options)?;
        }
        let [old, new] = without_ignore_files([(old, &from), (new, &top)]);
        Ok(Self { difference: earlier::from_copy(&old, &from, &new, &top), path: top, is_copy: true })
    }

    fn from_revision(revision: &str, path: &Path) -> Result<Self> {
        let disk = FileTree::checkout(&[]);
        let Some(top) = disk.repository_root(path) else {
            bail!("there is no folder or archive `{revision}`, and {} is in no git repository", paths::display(path));
        };
        let real_top = disk.canonicalize(top).with_context(|| format!("cannot read {}", paths::display(top)))?;
        let path = paths::normalize(&real_top.join(path.strip_prefix(top)?));
        Ok(Self { difference: earlier::from_revision(&real_top, revision)?, path, is_copy: false })
    }
}

/// The files at `path`, and their top folder. An archive counts as a folder.
fn open(path: &Path) -> Result<(FileTree, PathBuf)> {
    let disk = FileTree::checkout(&[path.to_owned()]);
    let cannot_read = || format!("cannot read {}", paths::display(path));
    let real = disk.canonicalize(path).with_context(cannot_read)?;
    if disk.is_dir(&real) {
        return Ok((disk, real));
    }
    if !is_archive(&*disk, path) {
        bail!("{}: it is not a folder, or a .zip or .skill archive", cannot_read());
    }
    let unpacked =
        disk.read(&real, limits::SKILL_BYTES).and_then(|bytes| zip::unpack(&bytes)).with_context(cannot_read)?;
    // A skill needs a folder with its name.
    let top = match skill_name(&unpacked.files, Path::new("")) {
        Some(name) if !name.contains(['/', '\\', '.']) => real.join(name),
        _ => real,
    };
    let tree = disk.with_changes(unpacked.files.moved_into(&top));
    let top = only_folder(&tree, &top).filter(|inner| tree.is_file(&inner.join(SKILL_FILE))).unwrap_or(top);
    Ok((tree, top))
}

/// Outside git, the ignore files that two versions share came with a download, and must not hide a change in it.
fn without_ignore_files(sides: [(FileTree, &PathBuf); 2]) -> [FileTree; 2] {
    let [(old, from), (new, top)] = &sides;
    let mut shared = Vec::new();
    if sides.iter().all(|(tree, top)| tree.repository_root(top).is_none()) {
        new.walk(top, &mut |entry| {
            let path = entry.ok().filter(|it| is_ignore_file(&it.path)).map(|it| paths::relative(&it.path, top));
            shared.extend(path.filter(|path| old.is_file(&from.join(path))));
            Next::Continue
        });
    }
    sides.map(|(tree, top)| {
        let mut emptied = Memory::default();
        shared.iter().for_each(|path| emptied.insert(top.join(path), Vec::new(), false));
        if shared.is_empty() { tree } else { tree.with_changes(emptied) }
    })
}

fn only_folder(tree: &FileTree, folder: &Path) -> Option<PathBuf> {
    match tree.list(folder, 2).ok()?.as_slice() {
        [(name, _)] => Some(folder.join(name)).filter(|inner| tree.is_dir(inner)),
        _ => None,
    }
}

/// An archive of a repository has everything in one folder, such as `project-main`, that the repository lacks.
fn skip_wrapper(tree: &FileTree, top: PathBuf, other: &FileTree, other_top: &Path) -> PathBuf {
    let is_wrapper = |inner: &PathBuf| is_archive(&Disk, &top) && !other.exists(&other_top.join(paths::name_of(inner)));
    only_folder(tree, &top).filter(is_wrapper).unwrap_or(top)
}

fn skill_name(files: &dyn FileSource, folder: &Path) -> Option<String> {
    let source = files.read_source(&folder.join(SKILL_FILE)).ok()?;
    Frontmatter::parse(&source.text).text("name").map(str::to_owned)
}

/// If BASE is one skill and PATH holds several, the one with the same name is meant.
fn find_same_skill(old: &FileTree, from: &Path, new: &FileTree, top: &Path, options: &Options) -> Result<PathBuf> {
    let name = skill_name(&**old, from).unwrap_or_else(|| paths::name_of(from).to_owned());
    let found = Checker::new(new.clone(), options.clone())?.discover(&[top.to_owned()])?;
    let others = found.roots.iter().map(Root::path).filter(|folder| *folder != from);
    let has_name = |folder: &&Path| skill_name(&**new, folder).as_deref().unwrap_or(paths::name_of(folder)) == name;
    match others.filter(has_name).collect::<Vec<_>>().as_slice() {
        [folder] => Ok(new.canonicalize(folder)?),
        all => bail!(
            "BASE is the skill `{name}`, and {} has {} skills with that name; give its folder as PATH",
            paths::display(top),
            all.len()
        ),
    }
}
