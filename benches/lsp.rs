//! The time from an edit to its findings, through the binary: `cargo bench --bench lsp -- [FOLDER]`.
//!
//! It edits the skill of median size below FOLDER, or else a generated one. Nothing in FOLDER is written.

use std::fs;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use lsp_server::{Message, Notification, Request};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const BINARY: &str = env!("CARGO_BIN_EXE_skillcheck");
const EDITS: usize = 200;

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let file = match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(folder) => median_skill(&std::path::absolute(folder)?)?,
        None => generate(scratch.path())?,
    };
    let text = fs::read_to_string(&file)?;
    let path = file.to_string_lossy().replace('\\', "/");
    let uri = format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), NON_ALPHANUMERIC));

    let mut server = Command::new(BINARY).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = server.stdin.take().context("no stdin")?;
    let mut output = BufReader::new(server.stdout.take().context("no stdout")?);
    Message::from(Request::new(0.into(), "initialize".into(), json!({ "capabilities": {} }))).write(&mut input)?;
    Message::read(&mut output)?;

    let mut milliseconds = Vec::new();
    for version in 0..=EDITS {
        let (method, params) = if version == 0 {
            ("didOpen", json!({ "textDocument": { "uri": uri, "languageId": "markdown", "version": 0, "text": text } }))
        } else {
            let change = json!({ "text": format!("{text}\nSee [more](missing-{version}.md).\n") });
            ("didChange", json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] }))
        };
        let start = Instant::now();
        Message::from(Notification::new(format!("textDocument/{method}"), params)).write(&mut input)?;
        while !matches!(
            Message::read(&mut output)?.context("the server ended")?,
            Message::Notification(sent) if sent.params["version"] == version
        ) {}
        milliseconds.push(start.elapsed().as_secs_f64() * 1e3);
    }
    drop(input);
    server.wait()?;

    let opening = milliseconds.remove(0);
    milliseconds.sort_by(f64::total_cmp);
    let (median, slow) = (milliseconds[EDITS / 2], milliseconds[EDITS * 95 / 100]);
    let mut stdout = std::io::stdout();
    writeln!(stdout, "{} ({} bytes)", file.display(), text.len())?;
    writeln!(stdout, "opening: {opening:.1} ms; {EDITS} edits: median {median:.1} ms, 95th percentile {slow:.1} ms")?;
    Ok(())
}

fn median_skill(folder: &Path) -> Result<PathBuf> {
    let output = Command::new(BINARY).args(["lint", "--format", "json"]).current_dir(folder).output()?;
    let report: Value = serde_json::from_slice(&output.stdout).context("no skill was found")?;
    let sized = |skill: &Value| {
        let file = folder.join(skill["path"].as_str()?).join("SKILL.md");
        Some((file.metadata().ok()?.len(), file))
    };
    let mut files: Vec<_> = report["skills"].as_array().into_iter().flatten().filter_map(sized).collect();
    files.sort();
    Ok(files.get(files.len() / 2).context("no skill was found")?.1.clone())
}

/// Twenty skills of about 8 kB, each with a reference; returns the last one's SKILL.md.
fn generate(top: &Path) -> Result<PathBuf> {
    let steps =
        "## Step\n\nCompare the totals with [the guide](references/guide.md), and note each gap.\n\n".repeat(95);
    let mut file = PathBuf::new();
    for name in (0..20).map(|index| format!("ledger-{index}")) {
        let folder = top.join("skills").join(&name);
        fs::create_dir_all(folder.join("references"))?;
        fs::write(folder.join("references/guide.md"), "# Guide\n\nTotals are in cents.\n")?;
        file = folder.join("SKILL.md");
        fs::write(&file, format!("---\nname: {name}\ndescription: Audits {name}. Use when asked to.\n---\n{steps}"))?;
    }
    Ok(file)
}
