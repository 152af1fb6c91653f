//! Counts the instructions of `lint` with callgrind, on one thread, and holds them to a budget. Unlike a time, the count
//! hardly varies between runs.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::generate;
use crate::timing::BINARY;

/// In millions. To raise one, say in the commit what the user gains.
const WHOLE_RUN: u64 = 817;
const HOOK: u64 = 57;
const TOLERANCE_PERCENT: u64 = 3;

pub fn within_budget(scratch: &Path) -> Result<Vec<String>> {
    let top = generate::varied(&scratch.join("varied"), 300)?;
    for arguments in [&["init", "--quiet"][..], &["add", "."]] {
        ensure!(isolated("git", &top).args(arguments).status()?.success(), "git {} failed", arguments[0]);
    }
    let named =
        ["plugins/p0/skills/task-0/SKILL.md", "plugins/p1/skills/task-21/SKILL.md", ".codex/skills/task-280/SKILL.md"];
    let hook = [&["lint", "--pre-commit"][..], &named].concat();
    let (mut lines, mut is_within) = (Vec::new(), true);
    for (what, arguments, budget) in [("lint", &["lint", "--format", "json"][..], WHOLE_RUN), ("a hook", &hook, HOOK)] {
        let count = count(&top, arguments, &scratch.join("callgrind"))?;
        is_within &= count * 100 <= budget * 1_000_000 * (100 + TOLERANCE_PERCENT);
        lines.push(format!("{what}: {:.1} million instructions; the budget is {budget}", count as f64 / 1e6));
    }
    ensure!(is_within, "over the budget in {}:\n{}", file!(), lines.join("\n"));
    Ok(lines)
}

fn isolated(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear().env("GIT_CONFIG_NOSYSTEM", "1");
    command.envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
    command
}

fn count(folder: &Path, arguments: &[&str], profile: &Path) -> Result<u64> {
    let mut valgrind = isolated("valgrind", folder);
    valgrind.args(["--quiet", "--tool=callgrind", &format!("--callgrind-out-file={}", profile.display()), BINARY]);
    let status = valgrind.args(arguments).env("RAYON_NUM_THREADS", "1").stdout(Stdio::null()).status();
    ensure!(matches!(status.context("cannot run valgrind")?.code(), Some(0 | 1)), "the run failed");
    let text = std::fs::read_to_string(profile)?;
    let total = text.lines().find_map(|line| line.strip_prefix("totals:")).context("callgrind wrote no total")?;
    Ok(total.trim().parse()?)
}
