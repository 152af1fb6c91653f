//! Runs git's plumbing commands. None of those that are used runs a hook, a filter or a text conversion.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::fs::{Disk, FileSource};
use crate::paths;

/// Git, for the repository whose top folder is `top`, with no way to reach the network.
pub fn command(top: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(top).args(["-c", "core.fsmonitor="]);
    // A partial clone fetches what it lacks. The second variable stops the versions that do not know the first.
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
    // Git sets these for a hook. They may be about another repository than this one.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
        git.env_remove(variable);
    }
    git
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

/// What git prints for `input`.
pub fn filter(top: &Path, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
    let mut git = command(top);
    let mut child = git.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let stdin = child.stdin.take();
    // Written from another thread, or both programs could wait on a full pipe.
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
        Ok(child.wait_with_output()?.stdout)
    })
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
pub fn path_from(bytes: &[u8]) -> std::path::PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).split('/').collect();
}
