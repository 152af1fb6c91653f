//! Times `lint` in turns with another linter, and with ripgrep, which only reads every file.

use std::path::Path;

use anyhow::Result;

use crate::timing::{BINARY, Job, in_turns};

const PEERS: [(&str, &[&str]); 2] = [("agnix", &["--format", "json", "."]), ("rg", &["-uu", "-c", "skill", "."])];

pub fn against_peers(what: &str, folder: &Path, turns: usize) -> Result<Vec<String>> {
    let lint = || Job::new(BINARY, folder, &["lint", "--format", "json"]);
    if PEERS.iter().any(|(program, _)| Job::new(program, folder, &["--version"]).command().output().is_err()) {
        let [ours] = in_turns([lint()], turns)?;
        return Ok(vec![format!("lint, {what}: {ours}; put agnix and rg on PATH to compare")]);
    }
    let [agnix, rg] = PEERS.map(|(program, arguments)| Job::new(program, folder, arguments));
    let [ours, as_text, agnix, rg] = in_turns([lint(), Job::new(BINARY, folder, &["lint"]), agnix, rg], turns)?;
    Ok(vec![
        format!("lint, {what}: {ours} as JSON; {as_text} as text"),
        format!("  agnix: {agnix}; lint is {:.1} times as fast", agnix.seconds / ours.seconds),
        format!("  rg: {rg}; lint takes {:.1} times as long", ours.seconds / rg.seconds),
    ])
}
