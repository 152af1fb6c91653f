//! Times the binary as users run it. `docs/measurements.md` has the results.
//!
//! `cargo bench --bench speed -- [lint|instructions|diff|scale|growth|tokens|pack|lsp]... [FOLDER]`
//!
//! Without a folder of skills, one is generated. Nothing in FOLDER is written.

mod diff;
mod generate;
mod growth;
mod instructions;
mod lint;
mod lsp;
mod scale;
mod timing;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use timing::{BINARY, Job, in_turns};

/// A skill's folder, and the size of its SKILL.md.
struct Skill {
    folder: PathBuf,
    bytes: u64,
}

fn main() -> Result<()> {
    let (mut parts, folders): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).partition(|argument| {
            ["lint", "instructions", "diff", "scale", "growth", "tokens", "pack", "lsp"].contains(&argument.as_str())
        });
    if parts.is_empty() {
        parts = ["lint", "tokens", "pack", "lsp"].map(String::from).into();
    }
    let scratch = tempfile::tempdir()?;
    let folder = match folders.first() {
        Some(folder) => std::path::absolute(folder)?,
        None => generate::skills(&scratch.path().join("generated"), 1_000)?,
    };
    let skills = by_size(&folder)?;
    let median = skills.get(skills.len() / 2).context("no skill was found")?;
    for part in parts {
        let lines = match part.as_str() {
            "lint" => [
                lint::against_peers(&format!("the median skill ({} bytes)", median.bytes), &median.folder, 41)?,
                lint::against_peers(&format!("{} skills", skills.len()), &folder, 7)?,
            ]
            .concat(),
            "instructions" => instructions::within_budget(scratch.path())?,
            "diff" => diff::against_lint(scratch.path())?,
            "scale" => scale::all(scratch.path())?,
            "growth" => growth::all(scratch.path())?,
            "tokens" => tokens(&skills, scratch.path())?,
            "pack" => pack(&folder, scratch.path())?,
            _ => lsp::edits(&median.folder.join("SKILL.md"))?,
        };
        writeln!(std::io::stdout(), "{}\n", lines.join("\n"))?;
    }
    Ok(())
}

fn by_size(folder: &Path) -> Result<Vec<Skill>> {
    let output = Job::new(BINARY, folder, &["lint", "--format", "json"]).command().output()?;
    let report: Value = serde_json::from_slice(&output.stdout).context("no skill was found")?;
    let sized = |skill: &Value| {
        let folder = folder.join(skill["path"].as_str()?);
        Some(Skill { bytes: folder.join("SKILL.md").metadata().ok()?.len(), folder })
    };
    let mut skills: Vec<Skill> = report["skills"].as_array().into_iter().flatten().filter_map(sized).collect();
    skills.sort_by_key(|skill| skill.bytes);
    Ok(skills)
}

/// One skill is counted on one core. Reading it and starting the process are part of the time.
fn tokens(skills: &[Skill], scratch: &Path) -> Result<Vec<String>> {
    const BYTES: usize = 7_000_000;
    let texts = skills
        .iter()
        .cycle()
        .take(BYTES / 100)
        .filter_map(|skill| std::fs::read_to_string(skill.folder.join("SKILL.md")).ok());
    let mut length = 0;
    let real: String = texts
        .take_while(|text| {
            length += text.len();
            length < BYTES
        })
        .collect();
    let mut lines = Vec::new();
    for (what, text) in [
        ("the skills' text", real),
        ("one endless word", "a".repeat(BYTES)),
        ("a tenth of that word", "a".repeat(BYTES / 10)),
    ] {
        let folder = generate::with_reference(&scratch.join("tokens"), &text)?;
        let job = |tokenizer| Job::new(BINARY, &folder, &["tokens", "--format", "json", "--tokenizer", tokenizer]);
        let [new, old] =
            in_turns([job("claude-4.7"), job("claude-3")], 7)?.map(|run| text.len() as f64 / 1e6 / run.seconds);
        lines.push(format!("tokens, {what}: claude-4.7 {new:.0} MB/s, claude-3 {old:.0} MB/s"));
    }
    Ok(lines)
}

fn pack(folder: &Path, scratch: &Path) -> Result<Vec<String>> {
    let line = |flags: &[&str]| {
        let out = scratch.join(flags.concat());
        let out_flag = ["pack", "--out", &*out.to_string_lossy()].map(str::to_owned);
        let arguments: Vec<&str> = out_flag.iter().map(String::as_str).chain(flags.iter().copied()).collect();
        let [run] = in_turns([Job::new(BINARY, folder, &arguments)], 3)?;
        let output = Job::new(BINARY, folder, &[&arguments[..], &["--format", "json"]].concat()).command().output()?;
        let report: Value = serde_json::from_slice(&output.stdout).context("pack printed no JSON")?;
        let skills = report["skills"].as_array().map_or(&[][..], Vec::as_slice);
        let packed = skills.iter().filter(|skill| skill["action"] == "packed").count();
        Ok(format!("pack {}, {packed} of {} skills packed: {run}", flags.join(" "), skills.len()))
    };
    let runs: [&[&str]; 4] = [
        &["--as", "claude-ai", "--adapt"],
        &["--as", "index"],
        &["--as", "plugin"],
        &["--as", "claude-ai", "--adapt", "--all-or-nothing"],
    ];
    runs.into_iter().map(line).collect()
}
