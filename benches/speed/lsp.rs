//! The time from an edit to its findings. The edits stay in the editor's buffer.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use lsp_server::{Message, Notification, Request};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::BINARY;

const EDITS: usize = 200;

pub fn edits(file: &Path) -> Result<Vec<String>> {
    let text = fs::read_to_string(file)?;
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
    Ok(vec![format!(
        "lsp, the median skill: {opening:.1} ms to open; an edit takes {median:.1} ms, and {slow:.1} ms at the 95th percentile"
    )])
}
