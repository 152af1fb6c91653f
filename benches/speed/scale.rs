//! Runs each command that reads a whole set on 1,000 and on 10,000 skills. Linear growth gives a ratio of ten or less.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::generate;
use crate::timing::{BINARY, Job, in_turns};

pub fn all(scratch: &Path) -> Result<Vec<String>> {
    let homes = [home_with(scratch, 1_000)?, home_with(scratch, 10_000)?];
    let line = |command: &str| {
        let job = |home: &PathBuf| Job::new(BINARY, &home.join(".claude"), &[command, "--format", "json"]).home(home);
        let [small, large] = in_turns(homes.each_ref().map(job), 5)?;
        let ratio = large.seconds / small.seconds;
        Ok(format!("{command}: 1,000 skills {small}; 10,000 skills {large}; {ratio:.1} times as long"))
    };
    ["lint", "audit", "doctor"].into_iter().map(line).collect()
}

/// A home folder with `count` skills installed for Claude Code.
fn home_with(scratch: &Path, count: usize) -> Result<PathBuf> {
    let home = scratch.join(format!("home-{count}"));
    generate::skills(&home.join(".claude"), count)?;
    fs::create_dir(home.join("etc"))?;
    Ok(home)
}
