//! Reads and parses messages. lsp-server's own reader stops at the first malformed message, so it is not used.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Notification, Request, RequestId};
use serde_json::{Value, json};

use crate::limits::{self, count_values};
use crate::text::safe::{SafeText, safe};
use crate::text::words::number;

const LENGTH_HEADER: &str = "content-length:";

pub enum Incoming {
    Request(Request),
    Notification(Notification),
    /// The server sends no requests, so it ignores responses.
    Response,
}

pub struct Malformed {
    id: Value,
    code: ErrorCode,
    cause: SafeText,
}

impl Malformed {
    fn parse_error(cause: impl ToString) -> Self {
        Self { id: Value::Null, code: ErrorCode::ParseError, cause: SafeText::line(&cause.to_string()) }
    }

    /// Writes the error response directly, because lsp-server cannot make one with a null id.
    pub fn answer(&self, output: &mut impl Write) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.cause.as_str() });
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}

/// The body of the next message, or `None` once the input has closed.
pub fn read(input: &mut impl BufRead) -> Option<Result<Vec<u8>, Malformed>> {
    let Some(length) = read_headers(input)? else {
        return Some(Err(Malformed::parse_error("a message needs a Content-Length header")));
    };
    let mut body = input.take(length);
    if length > limits::MESSAGE_BYTES {
        io::copy(&mut body, &mut io::sink()).ok()?;
        return Some(Err(Malformed::parse_error(format!("the message is over {} MiB", limits::MESSAGE_BYTES >> 20))));
    }
    let mut bytes = vec![0; length as usize];
    body.read_exact(&mut bytes).ok()?;
    Some(Ok(bytes))
}

/// Reads up to the empty line that ends the headers. Returns `None` at the end of the input, and `Some(None)` if the
/// headers have no valid length.
fn read_headers(input: &mut impl BufRead) -> Option<Option<u64>> {
    let (mut length, mut has_begun) = (None, false);
    loop {
        let mut line = Vec::new();
        input.take(limits::MESSAGE_BYTES).read_until(b'\n', &mut line).ok().filter(|read| *read > 0)?;
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() && has_begun {
            return Some(length);
        }
        has_begun |= !line.is_empty();
        // The header may start anywhere in the line, to recover after a body whose length was wrong or missing.
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse().ok();
        }
    }
}

/// Moves the fields out of the parsed value. Deserialising lsp-server's `Message` would copy the value twice.
pub fn parse(body: Vec<u8>) -> Result<Incoming, Malformed> {
    if count_values(&body) > limits::LSP_MESSAGE_VALUES {
        return Err(Malformed::parse_error(format!(
            "the message has over {} JSON values",
            number(limits::LSP_MESSAGE_VALUES)
        )));
    }
    let mut message: Value = serde_json::from_slice(&body).map_err(Malformed::parse_error)?;
    let is_response = message.get("result").is_some() || message.get("error").is_some();
    let mut take = |field: &str| message.get_mut(field).map(Value::take);
    let params = take("params").unwrap_or_default();
    let id = take("id");
    let request_id = match &id {
        Some(Value::String(id)) => Some(RequestId::from(id.clone())),
        Some(Value::Number(id)) => id.as_i64().and_then(|id| i32::try_from(id).ok()).map(RequestId::from),
        _ => None,
    };
    match (take("method"), request_id) {
        (Some(Value::String(method)), Some(id)) => Ok(Incoming::Request(Request { id, method, params })),
        // A request with an invalid id is not a notification: the editor waits for an answer.
        (Some(Value::String(method)), None) if id.is_none() => {
            Ok(Incoming::Notification(Notification { method, params }))
        }
        (_, Some(_)) if is_response => Ok(Incoming::Response),
        _ => Err(Malformed {
            id: id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default(),
            code: ErrorCode::InvalidRequest,
            cause: safe!("not a JSON-RPC request, response or notification"),
        }),
    }
}
