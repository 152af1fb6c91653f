//! Compares a git revision with the working tree, without a checkout.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::difference::{Content, Difference, OldEntry, files_below};
use super::objects::{Blob, Objects};
use crate::fs::git::program::{self, ask, ask_line, path_from, quoted};
use crate::fs::git::{self, LineEndings, Repository};
use crate::fs::{FileKind, FileTree};
use crate::text::lfs;
use crate::{limits, paths};

/// `top` is the real path of the repository's top folder. `main...` is the merge base of `main` and `HEAD`.
pub fn from_revision(top: &Path, revision: &str) -> Result<Difference> {
    let current = FileTree::checkout(&[top.to_owned()]);
    let (commit, present) =
        rayon::join(|| Commit::read(&current, top, &resolve(top, revision)?), || files_below(&current, top));
    let mut all = Compared::default();
    all.add(&current, commit?, &present)?;
    let mut difference = Difference::new(&current, top, all.old, &all.same, present);
    difference.unread_submodules = all.unread_submodules;
    Ok(difference)
}

fn resolve(top: &Path, revision: &str) -> Result<String> {
    let Some(branch) = revision.strip_suffix("...").or_else(|| revision.strip_suffix("...HEAD")) else {
        if revision.contains("..") && !revision.starts_with(['.', '/']) {
            bail!("`{revision}` is a range, but the new side is always the working tree; write `BASE` or `BASE...`");
        }
        return find_commit(top, revision);
    };
    if let Some(commit) = ask_line(top, &["merge-base", &find_commit(top, branch)?, "HEAD"])? {
        return Ok(commit);
    }
    if is_shallow(top) {
        let git = program::for_user(top);
        bail!(
            "this clone is shallow, and lacks the merge base with `{branch}`; fetch it with `{git} fetch --unshallow`"
        );
    }
    bail!("`{branch}` and `HEAD` have no commit in common; leave out the `...` to compare with `{branch}` itself")
}

fn find_commit(top: &Path, revision: &str) -> Result<String> {
    if revision.is_empty() || revision.starts_with(['-', '^']) {
        bail!("`{revision}` is not a git revision, a folder or an archive");
    }
    // Git takes these for paths, and fails.
    if revision.starts_with(['.', '/']) {
        bail!("cannot read {revision}: there is no such folder or archive");
    }
    let Some(commit) = ask_line(top, &["rev-parse", "--verify", "--quiet", &format!("{revision}^{{commit}}")])? else {
        let (git, arguments) = (program::for_user(top), fetch_arguments(top, revision));
        let shallow = if is_shallow(top) { " in this shallow clone" } else { "" };
        bail!("there is no revision, folder or archive `{revision}`{shallow}; fetch it with `{git} fetch {arguments}`");
    };
    Ok(commit)
}

fn is_shallow(top: &Path) -> bool {
    ask_line(top, &["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer.as_deref() == Some("true"))
}

/// A clone of one branch learns the name of another only from a full refspec.
fn fetch_arguments(top: &Path, revision: &str) -> String {
    let remotes = String::from_utf8_lossy(&ask(top, &["remote"]).ok().flatten().unwrap_or_default()).into_owned();
    let name = revision.split(['~', '^', '@']).next().unwrap_or_default();
    let is_id = name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_version = name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let source = match name.split_once('/').filter(|(remote, _)| remotes.lines().any(|known| known == *remote)) {
        Some((remote, branch)) => format!("{remote} {}", quoted(&format!("{branch}:refs/remotes/{name}"))),
        None if is_id && name.len() >= 40 => format!("origin {name}"),
        None if is_id || name.is_empty() || name == "HEAD" => "origin".to_owned(),
        None if is_version => format!("origin tag {}", quoted(name)),
        None => format!("origin {}", quoted(&format!("{name}:{name}"))),
    };
    if is_shallow(top) { format!("--unshallow {source}") } else { source }
}

/// The entries of one commit, and the checkout to compare them with.
struct Commit {
    repository: Arc<Repository>,
    entries: Vec<(PathBuf, OldEntry)>,
    submodules: Vec<(PathBuf, String)>,
}

impl Commit {
    fn read(current: &FileTree, top: &Path, id: &str) -> Result<Self> {
        let fetch = || program::refetch_for_user(top, id);
        let listing = ask(top, &["ls-tree", "-r", "-z", "--full-tree", id]).ok().flatten();
        let listing = listing.with_context(|| format!("git lacks the files of {id}; fetch them with `{}`", fetch()))?;
        let objects = Objects::new(top, id);
        let repository = current.repository_at(top).with_context(|| format!("cannot read {}", paths::display(top)))?;
        let mut commit = Self { repository, entries: Vec::new(), submodules: Vec::new() };
        for (mode, id, name) in listing.split(|byte| *byte == 0).filter_map(parse_entry) {
            let path = top.join(path_from(name));
            let blob = Blob { objects: objects.clone(), id: id.to_owned(), gets_crlf: false };
            let entry = match mode {
                "160000" => {
                    commit.submodules.push((path, blob.id));
                    continue;
                }
                "120000" => {
                    let lacks =
                        || format!("git lacks the symlink {}; fetch it with `{}`", paths::display(&path), fetch());
                    OldEntry::Symlink(path_from(&blob.read(limits::PATTERN_FILE_BYTES).with_context(lacks)?))
                }
                _ => OldEntry::File { content: Content::Blob(blob), is_executable: mode == "100755" },
            };
            commit.entries.push((path, entry));
        }
        Ok(commit)
    }
}

/// The mode, the object and the path in `MODE TYPE OBJECT<tab>PATH`.
fn parse_entry(line: &[u8]) -> Option<(&str, &str, &[u8])> {
    let tab = memchr::memchr(b'\t', line)?;
    let mut fields = str::from_utf8(&line[..tab]).ok()?.split(' ');
    Some((fields.next()?, fields.nth(1)?, &line[tab + 1..]))
}

/// The entries of a commit and of its submodules.
#[derive(Default)]
struct Compared {
    old: Vec<(PathBuf, OldEntry)>,
    same: Vec<bool>,
    unread_submodules: Vec<PathBuf>,
}

impl Compared {
    fn add(&mut self, current: &FileTree, commit: Commit, present: &HashMap<PathBuf, FileKind>) -> Result<()> {
        let Commit { repository, mut entries, submodules } = commit;
        let index =
            repository.index().map_err(|it| anyhow!("cannot read {}: {}", paths::display(&it.file), it.error))?;
        // A sparse index has one entry for a whole folder, so its files are not known.
        let unknown =
            index.below(&repository.root).filter(|it| it.is_folder()).map(|it| repository.root.join(it.path()));
        let unknown: HashSet<PathBuf> = unknown.collect();
        entries.retain(|(path, _)| unknown.is_empty() || !path.ancestors().any(|above| unknown.contains(above)));
        let is_same = |(path, old): &mut (PathBuf, OldEntry)| match (old, present.get(path)) {
            (OldEntry::Symlink(target), Some(FileKind::Symlink)) => {
                current.read_link(path).is_ok_and(|now| now == *target)
            }
            (OldEntry::Symlink(_), Some(_)) => index.get(path).is_some_and(|it| it.is_sparse() && it.is_symlink()),
            (OldEntry::File { content: Content::Blob(blob), is_executable }, Some(FileKind::File)) => {
                is_same_file(current, &repository, path, blob, *is_executable)
            }
            _ => false,
        };
        self.same.par_extend(entries.par_iter_mut().map(is_same));
        self.old.extend(entries);

        let new = index.below(&repository.root).filter(|it| it.is_submodule());
        let (old, new): (_, Vec<_>) = (submodules, new.map(|it| (repository.root.join(it.path()), it.id())).collect());
        let is_checked_out = |folder: &Path| current.exists(&folder.join(".git")) && !current.is_symlink(folder);
        for (folder, id) in old.iter().filter(|(folder, _)| is_checked_out(folder)) {
            self.add(current, Commit::read(current, folder, &find_commit(folder, id)?)?, present)?;
        }
        for submodule @ (folder, _) in old.iter().chain(&new) {
            let has_changed = !old.contains(submodule) || !new.contains(submodule);
            if has_changed && !is_checked_out(folder) && !self.unread_submodules.contains(folder) {
                self.unread_submodules.push(folder.clone());
            }
        }
        Ok(())
    }
}

/// `git diff` would run the repository's filters to answer this.
fn is_same_file(
    current: &FileTree,
    repository: &Repository,
    path: &Path,
    blob: &mut Blob,
    was_executable: bool,
) -> bool {
    let tracked = repository.tracked(path);
    let is_executable = match tracked {
        Some(tracked) if tracked.is_sparse() || !repository.has_executable_bits => Some(tracked.is_executable()),
        _ => current.metadata(path).ok().and_then(|metadata| metadata.is_executable),
    };
    let has_same_mode = is_executable.is_none_or(|now| now == was_executable);
    let is_in_index = tracked.filter(|tracked| tracked.id() == blob.id && has_same_mode);
    if is_in_index.is_some_and(|tracked| tracked.is_current(path)) {
        return true;
    }
    // Under Git LFS, the commit has a pointer with the content's hash.
    let is_pointed_at = |blob: &Blob| {
        let pointer = blob.read(lfs::POINTER_BYTES).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        pointer
            .as_deref()
            .and_then(lfs::content_id)
            .is_some_and(|id| current.sha256(path).is_ok_and(|now| id.strip_prefix("sha256:") == Some(&now)))
    };
    let Ok(bytes) = current.read(path, limits::SKILL_BYTES) else {
        return is_in_index.is_some_and(|tracked| tracked.is_sparse() || is_pointed_at(blob));
    };
    blob.gets_crlf = git::has_crlf(&bytes) && repository.attributes.line_endings(path, &bytes) == LineEndings::Crlf;
    let is_blob = |bytes: &[u8]| git::blob_id(Some(repository), bytes).is_ok_and(|id| id == blob.id);
    let is_same = is_blob(&bytes) || (blob.gets_crlf && is_blob(&git::with_lf(&bytes)));
    has_same_mode && (is_same || (is_in_index.is_some() && is_pointed_at(blob)))
}
