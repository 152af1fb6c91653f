//! The time from an edit to its findings. The edits stay in the editor's buffer.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use lsp_server::{Message, Notification, Request};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::timing::BINARY;

const EDITS: usize = 200;

/// A running server with one file to edit.
struct Session {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    version: usize,
}

impl Session {
    fn start(file: &Path) -> Result<Self> {
        let path = file.to_string_lossy().replace('\\', "/");
        let uri = format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), NON_ALPHANUMERIC));
        let mut server = Command::new(BINARY).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut input = server.stdin.take().context("no stdin")?;
        let mut output = BufReader::new(server.stdout.take().context("no stdout")?);
        Message::from(Request::new(0.into(), "initialize".into(), json!({ "capabilities": {} }))).write(&mut input)?;
        Message::read(&mut output)?;
        Ok(Self { server, input, output, uri, version: 0 })
    }

    fn open(&mut self, text: &str) -> Result<f64> {
        self.version += 1;
        let document = json!({ "uri": self.uri, "languageId": "markdown", "version": self.version, "text": text });
        self.time("textDocument/didOpen", json!({ "textDocument": document }))
    }

    fn change(&mut self, changes: &[Value]) -> Result<f64> {
        self.version += 1;
        let document = json!({ "uri": self.uri, "version": self.version });
        self.time("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }))
    }

    /// The milliseconds from sending a notification to receiving its findings.
    fn time(&mut self, method: &str, params: Value) -> Result<f64> {
        let start = Instant::now();
        Message::from(Notification::new(method.into(), params)).write(&mut self.input)?;
        while !matches!(
            Message::read(&mut self.output)?.context("the server ended")?,
            Message::Notification(sent) if sent.params["version"] == self.version
        ) {}
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }

    fn finish(mut self) -> Result<()> {
        // The server exits when its input closes.
        drop(self.input);
        self.server.wait()?;
        Ok(())
    }
}

pub fn edits(file: &Path) -> Result<Vec<String>> {
    let text = fs::read_to_string(file)?;
    let mut session = Session::start(file)?;
    let opening = session.open(&text)?;
    let mut milliseconds = Vec::new();
    for edit in 1..=EDITS {
        milliseconds.push(session.change(&[json!({ "text": format!("{text}\nSee [more](missing-{edit}.md).\n") })])?);
    }
    session.finish()?;

    milliseconds.sort_by(f64::total_cmp);
    let (median, slow) = (milliseconds[EDITS / 2], milliseconds[EDITS * 95 / 100]);
    Ok(vec![format!(
        "lsp, the median skill: {opening:.1} ms to open; an edit takes {median:.1} ms, and {slow:.1} ms at the 95th percentile"
    )])
}
