//! Messages on the wire. lsp-server's own reader ends at the first malformed one, so the framing is read here.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use crate::limits;
use crate::text::safe::{SafeText, safe};

const LENGTH_HEADER: &str = "content-length:";

pub struct Malformed {
    id: Value,
    code: ErrorCode,
    cause: SafeText,
}

impl Malformed {
    fn unparsed(cause: impl ToString) -> Self {
        Self { id: Value::Null, code: ErrorCode::ParseError, cause: SafeText::line(&cause.to_string()) }
    }

    /// Written by hand, as lsp-server has no response with a null id.
    pub fn answer(&self, output: &mut impl Write) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.cause.as_str() });
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}

/// The next message, or `None` once the input has closed.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let Some(length) = read_headers(input)? else {
        return Some(Err(Malformed::unparsed("a message needs a Content-Length header")));
    };
    let mut body = input.take(length);
    if length > limits::MESSAGE_BYTES {
        io::copy(&mut body, &mut io::sink()).ok()?;
        return Some(Err(Malformed::unparsed(format!("the message is over {} MiB", limits::MESSAGE_BYTES >> 20))));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).ok()?;
    (bytes.len() as u64 == length).then(|| parse(&bytes))
}

/// Reads up to the blank line that ends the headers, and gives the length that they name, if they name one.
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
        // Anywhere in the line, to get back in step after a body whose length was wrong or missing.
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse().ok();
        }
    }
}

fn parse(bytes: &[u8]) -> Result<Message, Malformed> {
    let value: Value = serde_json::from_slice(bytes).map_err(Malformed::unparsed)?;
    let (id, is_object) = (value.get("id").cloned(), value.is_object());
    match serde_json::from_value(value) {
        // A request with an id that does not fit would pass for a notification, and never be answered.
        Ok(message) if is_object && !(matches!(message, Message::Notification(_)) && id.is_some()) => Ok(message),
        _ => Err(Malformed {
            id: id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default(),
            code: ErrorCode::InvalidRequest,
            cause: safe!("not a JSON-RPC request, response or notification"),
        }),
    }
}
