//! A running `claude --output-format stream-json`, read line by line with a timeout, until a line decides the case.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::commands::api::Usage;
use crate::commands::triggers::api_model;
use crate::commands::triggers::backend::{CallError, ErrorKind, Pick};
use crate::commands::triggers::offers::OfferedSkills;
use crate::limits;
use crate::text::words;

/// Ends a run that keeps printing, but never answers.
const MAX_RUN: Duration = Duration::from_secs(600);

/// The program is killed when this is dropped.
pub struct Process {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
    timeout: Duration,
    deadline: Instant,
}

impl Process {
    /// `input` goes to stdin, where it cannot be taken for a flag and has no limit on its length.
    pub fn start(mut command: Command, input: String, timeout: Duration) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            // If the program does not read its input, its output says why.
            thread::spawn(move || stdin.write_all(input.as_bytes()));
        }
        let (stdout, stderr) = (lines(child.stdout.take()), lines(child.stderr.take()));
        Ok(Self { child, stdout, stderr, timeout, deadline: Instant::now() + timeout.max(MAX_RUN) })
    }

    /// The end of the output is an error, because the caller stops reading at the answer.
    pub fn next_line(&mut self) -> Result<String, CallError> {
        let message = match self.stdout.recv_timeout(self.timeout) {
            Ok(line) if Instant::now() < self.deadline => return Ok(line),
            Ok(_) | Err(RecvTimeoutError::Timeout) => "Claude Code timed out; try a longer `--timeout`".to_owned(),
            Err(RecvTimeoutError::Disconnected) => {
                let complaint = self.stderr.recv_timeout(Duration::from_secs(1));
                let complaint = complaint.map(|line| format!(": {}", words::quote(&line))).unwrap_or_default();
                format!(
                    "Claude Code ended with no answer{complaint}; update it, and check that `claude -p hello` works"
                )
            }
        };
        Err(ErrorKind::NoReply.error(message))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if the program has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Reads on another thread, because a pipe has no timeout. Empty lines are skipped.
fn lines(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    if let Some(pipe) = pipe {
        thread::spawn(move || {
            let lines = BufReader::new(pipe.take(limits::API_DOWNLOAD_BYTES)).split(b'\n').map_while(Result::ok);
            let texts = lines.map(|line| String::from_utf8_lossy(&line).trim().to_owned());
            texts.filter(|text| !text.is_empty()).try_for_each(|text| sender.send(text))
        });
    }
    receiver
}

pub struct Transcript<'a> {
    listing: &'a OfferedSkills,
    /// Every skill that Claude Code has loaded. Those that come with it are rivals too.
    loaded: Vec<String>,
    pub usage: Usage,
}

impl<'a> Transcript<'a> {
    pub fn new(listing: &'a OfferedSkills) -> Self {
        Self { listing, loaded: Vec::new(), usage: Usage::default() }
    }

    /// `None` if the line decides nothing.
    pub fn read(&mut self, line: &str) -> Option<Pick> {
        let event: Value = serde_json::from_str(line).ok()?;
        match event["type"].as_str()? {
            "system" if event["subtype"] == "init" => self.read_start(&event),
            "assistant" => self.read_message(&event["message"]),
            // Claude Code asks the model to go on after a reply that was cut off or refused.
            "user" if event["isSynthetic"] == true => {
                Some(Err(ErrorKind::BadReply.error("the reply was cut off or refused; try another `--model`")))
            }
            "result" => Some(self.read_result(&event)),
            _ => None,
        }
    }

    fn read_start(&mut self, event: &Value) -> Option<Pick> {
        let names = event["skills"].as_array()?.iter().chain(event["slash_commands"].as_array().into_iter().flatten());
        self.loaded = names.filter_map(Value::as_str).map(str::to_owned).collect();
        if self.loaded.iter().any(|name| self.listing.resolve(name).is_some()) {
            return None;
        }
        let message = "Claude Code loaded none of the skills; check whether your organization's settings allow them";
        Some(Err(ErrorKind::Fatal.error(message)))
    }

    fn read_message(&mut self, message: &Value) -> Option<Pick> {
        self.read_usage(&message["usage"]);
        let call = message["content"].as_array()?.iter().find(|block| block["type"] == "tool_use")?;
        let bundled = |name: &str| self.loaded.iter().map(String::as_str).find(|loaded| *loaded == name);
        let tool = call["name"].as_str().unwrap_or_default();
        Some(api_model::read_call(tool, &call["input"], |name| self.listing.resolve(name).or_else(|| bundled(name))))
    }

    fn read_result(&mut self, event: &Value) -> Pick {
        self.read_usage(&event["usage"]);
        if event["is_error"] == true || event["subtype"] != "success" {
            let texts = [&event["result"], &event["errors"][0], &event["subtype"]];
            let cause = words::quote(texts.into_iter().find_map(Value::as_str).unwrap_or("no reason"));
            let is_fatal = matches!(event["api_error_status"].as_u64(), Some(401..=404));
            let kind = if is_fatal { ErrorKind::Fatal } else { ErrorKind::NoReply };
            return Err(kind.error(format!("Claude Code failed with {cause}; check that `claude -p hello` works")));
        }
        match event["stop_reason"].as_str() {
            None | Some("end_turn") => Ok(None),
            Some(reason) => Err(ErrorKind::BadReply
                .error(format!("the reply ended with {}; try another `--model`", words::quote(reason)))),
        }
    }

    /// A run has one reply, so each count replaces the one before.
    fn read_usage(&mut self, usage: &Value) {
        if usage.is_object() {
            self.usage = Usage::from_messages(usage);
        }
    }
}
