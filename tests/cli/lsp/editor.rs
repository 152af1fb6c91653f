//! A fake editor.

use std::io::BufRead;
use std::path::PathBuf;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use crate::support::Project;
use crate::support::process::{self, Process};

pub struct Editor {
    pub server: Process,
    root: PathBuf,
    version: u64,
}

fn frame(reader: &mut dyn BufRead) -> Option<String> {
    let mut body = vec![0; process::line(reader)?.strip_prefix("Content-Length: ")?.parse().ok()?];
    process::line(reader)?;
    reader.read_exact(&mut body).ok()?;
    String::from_utf8(body).ok()
}

impl Editor {
    pub fn uninitialized(project: &Project) -> Self {
        Self { server: Process::start(project.command(&["lsp"]), frame), root: project.root().into(), version: 0 }
    }

    /// An editor with these capabilities, and those that today's editors all have.
    pub fn with_capabilities(project: &Project, mut capabilities: Value) -> Self {
        capabilities["textDocument"] = json!({
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
            "hover": { "contentFormat": ["markdown"] },
            "completion": { "completionItem": { "documentationFormat": ["markdown"] } },
        });
        let mut editor = Self::uninitialized(project);
        editor.request("initialize", json!({ "capabilities": capabilities }));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn start(project: &Project) -> Self {
        Self::with_capabilities(project, json!({}))
    }

    pub fn uri(&self, path: &str) -> String {
        const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b':');
        let path = self.root.join(path).to_str().unwrap().replace('\\', "/");
        format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
    }

    pub fn send(&mut self, body: &str) {
        self.server.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn wait_for(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| serde_json::from_str(&self.server.next()).unwrap()).find(is_wanted).unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }).to_string());
        self.wait_for(|message| message["id"] == method)
    }

    pub fn ask(&mut self, method: &str, path: &str, line: u32, character: u32) -> Value {
        let at = json!({ "line": line, "character": character });
        let (document, range) = (json!({ "uri": self.uri(path) }), json!({ "start": at, "end": at }));
        let params =
            json!({ "textDocument": document, "position": at, "range": range, "context": { "diagnostics": [] } });
        self.request(&format!("textDocument/{method}"), params).get("result").expect("an error").clone()
    }

    /// The next findings that are published for a file.
    pub fn published(&self, path: &str) -> Value {
        self.wait_for(|message| message["params"]["uri"] == self.uri(path))["params"]["diagnostics"].take()
    }

    pub fn open(&mut self, path: &str, text: &str) -> Value {
        let document = json!({ "uri": self.uri(path), "languageId": "markdown", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.published(path)
    }

    pub fn change(&mut self, path: &str, change: Value) -> Value {
        self.change_all(path, vec![change])
    }

    /// Sends all the changes in one notification.
    pub fn change_all(&mut self, path: &str, changes: Vec<Value>) -> Value {
        self.version += 1;
        let document = json!({ "uri": self.uri(path), "version": self.version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        self.wait_for(|message| message["params"]["version"] == self.version)["params"]["diagnostics"].take()
    }

    pub fn close(&mut self, path: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(path) } }));
    }
}

pub fn rules(diagnostics: &Value) -> Vec<&str> {
    diagnostics.as_array().unwrap().iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
}
