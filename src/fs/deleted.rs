//! Asks git for the deleted files of a commit, which pre-commit does not pass to its hooks.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Output};

use anyhow::{Context, Result, bail};

use super::disk::Disk;
use super::source::FileSource;
use crate::paths;

/// Relative to the working directory. A moved file counts as deleted from its old path.
pub fn deleted_files() -> Result<Vec<PathBuf>> {
    if Disk.repository_root(paths::working_directory()).is_none() {
        return Ok(Vec::new());
    }
    // These are set for a push, and by `pre-commit run --from-ref --to-ref`.
    let output = match (env::var("PRE_COMMIT_FROM_REF"), env::var("PRE_COMMIT_TO_REF")) {
        (Ok(from), Ok(to)) => {
            let between = |dots: &str| git_diff(&["--end-of-options", &format!("{from}{dots}{to}"), "--"]);
            // Without a merge base, pre-commit compares the two commits themselves.
            match between("...")? {
                output if output.status.success() => output,
                _ => between("..")?,
            }
        }
        _ => git_diff(&["--cached"])?,
    };
    if !output.status.success() {
        bail!("git cannot list the deleted files: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).split_terminator('\0').map(PathBuf::from).collect())
}

fn git_diff(range: &[&str]) -> Result<Output> {
    let mut git = Command::new("git");
    // A repository's config can name programs for git to run: a file monitor, a diff tool, or a command to fetch with.
    git.args(["-c", "core.fsmonitor=", "diff", "--no-ext-diff", "--no-textconv"]).env("GIT_NO_LAZY_FETCH", "1");
    git.args(["--name-only", "--diff-filter=D", "--no-renames", "--relative", "-z"]).args(range);
    git.output().context("cannot run git to list the deleted files")
}
