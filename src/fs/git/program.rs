//! Runs git's plumbing commands. None of those that are used runs a hook, a filter or a text conversion.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, bail};

use crate::fs::{Disk, FileSource};
use crate::paths;

/// Git, for the repository whose top folder is `top`, with no way to reach the network.
pub fn command(top: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(top).args(["-c", "core.fsmonitor="]);
    never_fetch(&mut git);
    // Git sets these for a hook. They may be about another repository than this one.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
        git.env_remove(variable);
    }
    git
}

/// A partial clone fetches what it lacks. The second variable stops the versions that do not know the first.
fn never_fetch(git: &mut Command) {
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
}

/// What git prints; `None` if it says no without an error, as `--quiet` and `merge-base` do.
pub fn ask(top: &Path, arguments: &[&str]) -> Result<Option<Vec<u8>>> {
    let output =
        command(top).args(arguments).output().context("cannot run git; install it, or compare with a folder")?;
    match output.status.code() {
        Some(0) => Ok(Some(output.stdout)),
        Some(1) => Ok(None),
        _ => bail!("git failed in {}: {}", paths::display(top), String::from_utf8_lossy(&output.stderr).trim()),
    }
}

/// As [`ask`], for an answer of one line.
pub fn ask_line(top: &Path, arguments: &[&str]) -> Result<Option<String>> {
    let output = ask(top, arguments)?.unwrap_or_default();
    Ok(String::from_utf8_lossy(&output).lines().next().map(str::to_owned))
}

/// The start of a git command that the user can paste.
pub fn for_user(top: &Path) -> String {
    if Some(top) == Disk.repository_root(paths::working_directory()) {
        return "git".to_owned();
    }
    format!("git -C {}", quoted(&paths::display(top)))
}

/// The command that fetches what a partial clone lacks of `commit`.
pub fn refetch_for_user(top: &Path, commit: &str) -> String {
    format!("{} fetch --refetch --no-filter origin {commit}", for_user(top))
}

pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), |quoted| quoted.into_owned())
}

/// A path as git prints it with `-z`.
pub fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).split('/').collect();
}

/// The files that the commit in progress deletes, which pre-commit does not pass to its hooks. They are relative to the
/// working directory. A moved file counts as deleted from its old path.
pub fn deleted_files() -> Result<Vec<PathBuf>> {
    let here = paths::working_directory();
    if Disk.repository_root(here).is_none() {
        return Ok(Vec::new());
    }
    // These are set for a push, and by `pre-commit run --from-ref --to-ref`.
    let output = match (env::var("PRE_COMMIT_FROM_REF"), env::var("PRE_COMMIT_TO_REF")) {
        (Ok(from), Ok(to)) => {
            let between = |dots: &str| list_deleted(&["--end-of-options", &format!("{from}{dots}{to}"), "--"]);
            // Without a merge base, pre-commit compares the two commits themselves.
            match between("...")? {
                output if output.status.success() => output,
                _ => between("..")?,
            }
        }
        _ => list_deleted(&["--cached"])?,
    };
    if !output.status.success() {
        // In a repository that it refuses, `git diff` prints its whole usage. This command gives the cause.
        ask(here, &["rev-parse", "--git-dir"])?;
        bail!("git cannot list the deleted files: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(output.stdout.split(|byte| *byte == 0).filter(|name| !name.is_empty()).map(path_from).collect())
}

/// It keeps git's variables, because `git commit -a` gives its hooks an index of their own.
fn list_deleted(range: &[&str]) -> Result<Output> {
    let mut git = Command::new("git");
    // A repository's config can name programs for git to run: a file monitor, a diff tool, or a command to fetch with.
    git.args(["-c", "core.fsmonitor=", "diff", "--no-ext-diff", "--no-textconv"]);
    never_fetch(&mut git);
    git.args(["--name-only", "--diff-filter=D", "--no-renames", "--relative", "-z"]).args(range);
    git.output().context("cannot run git to list the deleted files")
}
