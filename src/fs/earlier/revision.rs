//! Compares a git revision with the working tree, without a checkout.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use foldhash::HashMap;
use rayon::prelude::*;

use super::difference::{Content, Difference, OldEntry, files_below};
use super::git_program::{self, ask, ask_line, path_from, quoted};
use super::index::{Checkout, State};
use super::objects::{Blob, Objects};
use crate::fs::{Disk, FileKind, FileSource, FileTree};
use crate::{limits, paths};

/// `top` is the real path of the repository's top folder. `main...` is the merge base of `main` and `HEAD`.
pub fn from_revision(top: &Path, revision: &str) -> Result<Difference> {
    let current = FileTree::unchanging_disk(top);
    let (commit, present) = rayon::join(|| Commit::read(top, &resolve(top, revision)?), || files_below(&current, top));
    let mut all = Compared::default();
    all.add(commit?, &present)?;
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
        let git = git_program::for_user(top);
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
        let (git, arguments) = (git_program::for_user(top), fetch_arguments(top, revision));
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
    checkout: Checkout,
    entries: Vec<(PathBuf, OldEntry)>,
    submodules: Vec<(PathBuf, String)>,
}

impl Commit {
    fn read(top: &Path, id: &str) -> Result<Self> {
        let fetch = || git_program::refetch_for_user(top, id);
        let listing = ask(top, &["ls-tree", "-r", "-z", "--full-tree", id]).ok().flatten();
        let listing = listing.with_context(|| format!("git lacks the files of {id}; fetch them with `{}`", fetch()))?;
        let objects = Objects::new(top, id);
        let mut commit = Self { checkout: Checkout::open(top)?, entries: Vec::new(), submodules: Vec::new() };
        for (mode, id, name) in listing.split(|byte| *byte == 0).filter_map(parse_entry) {
            let path = top.join(path_from(name));
            let blob = Blob { objects: objects.clone(), id: id.to_owned(), gets_crlf: false };
            let entry = match mode {
                "160000" => {
                    commit.submodules.push((path, blob.id));
                    continue;
                }
                "120000" if !commit.checkout.has_symlink_as_text(&path) => {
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
    fn add(&mut self, commit: Commit, present: &HashMap<PathBuf, FileKind>) -> Result<()> {
        let Commit { checkout, mut entries, submodules } = commit;
        entries.retain(|(path, _)| present.contains_key(path) || !checkout.leaves_out(path));
        let state = |(path, old): &(PathBuf, OldEntry)| match present.get(path) {
            Some(kind) => checkout.state(path, *kind, old),
            None => State::Changed,
        };
        let states: Vec<State> = entries.par_iter().map(state).collect();
        let with_crlf = entries.iter().zip(&states).filter(|(_, state)| matches!(state, State::Crlf { .. }));
        let with_crlf: Vec<&Path> = with_crlf.map(|((path, _), _)| path.as_path()).collect();
        let mut converted = checkout.converts_line_endings(&with_crlf)?.into_iter();
        for ((path, mut old), mut state) in entries.into_iter().zip(states) {
            if let State::Crlf { is_otherwise_same } = state
                && converted.next() == Some(true)
                && let OldEntry::File { content: Content::Blob(blob), .. } = &mut old
            {
                blob.gets_crlf = true;
                state = if is_otherwise_same { State::Same } else { State::Changed };
            }
            self.old.push((path, old));
            self.same.push(state == State::Same);
        }
        self.add_submodules(&submodules, &checkout.submodules(), present)
    }

    fn add_submodules(
        &mut self,
        old: &[(PathBuf, String)],
        new: &[(PathBuf, String)],
        present: &HashMap<PathBuf, FileKind>,
    ) -> Result<()> {
        let is_checked_out = |folder: &Path| Disk.exists(&folder.join(".git")) && !Disk.is_symlink(folder);
        for (folder, id) in old.iter().filter(|(folder, _)| is_checked_out(folder)) {
            self.add(Commit::read(folder, &find_commit(folder, id)?)?, present)?;
        }
        for submodule @ (folder, _) in old.iter().chain(new) {
            let has_changed = !old.contains(submodule) || !new.contains(submodule);
            if has_changed && !is_checked_out(folder) && !self.unread_submodules.contains(folder) {
                self.unread_submodules.push(folder.clone());
            }
        }
        Ok(())
    }
}
