//! Reads and writes one message per line. rmcp's own transport drops a line that is not JSON, so its client would wait
//! forever.

use std::future::{Future, ready};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::thread;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage as Incoming, ErrorCode, ServerJsonRpcMessage as Outgoing};
use rmcp::transport::Transport;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::limits::{self, count_values};
use crate::text::safe::{SafeText, safe};
use crate::text::words::number;

/// A message, or the error that answers a malformed one.
type Line = Result<Incoming, Value>;

pub struct Lines<W> {
    lines: mpsc::Receiver<Line>,
    output: W,
}

impl<W: Write> Lines<W> {
    pub fn new(input: impl Read + Send + 'static, output: W) -> Self {
        let (sender, lines) = mpsc::channel(1);
        thread::spawn(move || {
            let mut input = BufReader::new(input);
            std::iter::from_fn(|| read(&mut input)).flatten().try_for_each(|line| sender.blocking_send(line).ok())
        });
        Self { lines, output }
    }

    fn write(&mut self, message: &impl Serialize) -> io::Result<()> {
        writeln!(self.output, "{}", serde_json::to_string(message)?)?;
        self.output.flush()
    }
}

impl<W: Write + Send> Transport<RoleServer> for Lines<W> {
    type Error = io::Error;

    fn send(&mut self, message: Outgoing) -> impl Future<Output = io::Result<()>> + Send + 'static {
        ready(self.write(&message))
    }

    async fn receive(&mut self) -> Option<Incoming> {
        loop {
            match self.lines.recv().await? {
                Ok(message) => return Some(message),
                Err(error) => self.write(&error).ok()?,
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns `None` at the end of the input, and `Some(None)` for a line that needs no reply.
fn read(input: &mut impl BufRead) -> Option<Option<Line>> {
    let mut line = Vec::new();
    let length = input.take(limits::MESSAGE_BYTES).read_until(b'\n', &mut line).ok().filter(|length| *length > 0)?;
    if length as u64 == limits::MESSAGE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        let cause = safe!("the message is over {} MiB", (limits::MESSAGE_BYTES >> 20) as usize);
        return Some(Some(Err(error(None, ErrorCode::PARSE_ERROR, &cause))));
    }
    Some(if line.trim_ascii().is_empty() { None } else { parse(&line) })
}

fn parse(line: &[u8]) -> Option<Line> {
    if count_values(line) > limits::MCP_MESSAGE_VALUES {
        let cause = safe!("the message has over {} JSON values", number(limits::MCP_MESSAGE_VALUES));
        return Some(Err(error(None, ErrorCode::PARSE_ERROR, &cause)));
    }
    let value: Value = match serde_json::from_slice(line) {
        Ok(value) => value,
        Err(cause) => return Some(Err(error(None, ErrorCode::PARSE_ERROR, &SafeText::line(&cause.to_string())))),
    };
    let (id, has_method) = (value.get("id"), value["method"].is_string());
    // This server sends no requests, so it ignores responses. rmcp would end the session on one that came before
    // `initialize`.
    if !has_method && (value.get("result").is_some() || value.get("error").is_some()) {
        return None;
    }
    // The value is moved into rmcp's type, so that only one copy is kept.
    let id = id.cloned();
    match (serde_json::from_value(value), id.as_ref()) {
        (Ok(message @ Incoming::Request(_)), _) | (Ok(message @ Incoming::Notification(_)), None) => Some(Ok(message)),
        (_, None) if has_method => None,
        _ => {
            Some(Err(error(id.as_ref(), ErrorCode::INVALID_REQUEST, &safe!("not a JSON-RPC request or notification"))))
        }
    }
}

fn error(id: Option<&Value>, code: ErrorCode, message: &SafeText) -> Value {
    let id = id.filter(|id| id.is_number() || id.is_string());
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message.as_str() } })
}
