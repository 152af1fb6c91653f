//! Times `diff` for three changed skills against one `lint` of the same repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::generate;
use crate::timing::{BINARY, Job, in_turns};

pub fn against_lint(scratch: &Path) -> Result<Vec<String>> {
    let (mut lines, mut seconds) = (Vec::new(), Vec::new());
    for (count, turns) in [(1_000, 15), (10_000, 5)] {
        let folder = with_three_changes(&scratch.join(format!("diff-{count}")), count)?;
        let job = |arguments: &[&str]| Job::new(BINARY, &folder, &[arguments, &["--format", "json"]].concat());
        let [diff, lint] = in_turns([job(&["diff", "HEAD"]), job(&["lint"])], turns)?;
        let share = diff.seconds / lint.seconds;
        lines.push(format!("diff, 3 of {count} skills changed: {diff}; lint: {lint}; {share:.2} of its time"));
        seconds.push(diff.seconds);
    }
    lines.push(format!("diff, ten times the skills: {:.1} times as long", seconds[1] / seconds[0]));
    Ok(lines)
}

fn with_three_changes(top: &Path, count: usize) -> Result<PathBuf> {
    generate::skills(top, count)?;
    for arguments in [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "base"]] {
        let mut git = Command::new("git");
        git.current_dir(top).env("GIT_CONFIG_GLOBAL", top.join("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        git.args(["-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0"]);
        ensure!(git.args(arguments).status()?.success(), "git {arguments:?} failed");
    }
    let edits = [
        (10, "Prepares ", "Reviews "),
        (501, "\n---\n", "\nallowed-tools: Bash(*)\n---\n"),
        (902, "# Task\n", "# Task\n\nSee [the notes](notes.md).\n"),
    ];
    for (index, old, new) in edits {
        let file = top.join(format!("skills/task-{index}/SKILL.md"));
        fs::write(&file, fs::read_to_string(&file)?.replacen(old, new, 1))?;
    }
    Ok(top.to_owned())
}
