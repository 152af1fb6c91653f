//! Just enough HTTP/1.1 for the mock.

use std::io::{BufRead, Write};

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// The path with its query.
    pub target: String,
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn read(reader: &mut impl BufRead) -> Option<Self> {
        let mut lines = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let (method, target) = first.rsplit_once(' ')?.0.split_once(' ')?;
        let headers = lines.filter_map(|line| line.split_once(": ").map(|(k, v)| (k.to_lowercase(), v.to_owned())));
        let mut request =
            Self { method: method.into(), target: target.into(), headers: headers.collect(), body: vec![] };
        request.body = vec![0; request.header("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut request.body).ok()?;
        Some(request)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.0 == name).map(|header| header.1.as_str())
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap()
    }

    /// Decoded as a server would, so that a `+` left bare becomes a space.
    pub fn query(&self, name: &str) -> Option<String> {
        let value = self.target.split(['?', '&']).find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
        Some(percent_encoding::percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into_owned())
    }

    /// The file name and bytes of each part named `files[]`.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        self.parts("files[]")
    }

    /// The file name and bytes of each part with this name. A text part has an empty file name.
    pub fn parts(&self, field: &str) -> Vec<(String, Vec<u8>)> {
        let boundary =
            self.header("content-type").and_then(|value| value.strip_prefix("multipart/form-data; boundary="));
        let delimiter = format!("--{}", boundary.unwrap_or_default());
        let starts: Vec<usize> = memchr::memmem::find_iter(&self.body, &delimiter).collect();
        let parts = starts.windows(2).filter_map(|pair| {
            let part = self.body[pair[0]..pair[1]].strip_suffix(b"\r\n")?;
            let (head, bytes) = part.split_at(memchr::memmem::find(part, b"\r\n\r\n")? + 4);
            let rest = str::from_utf8(head).ok()?.split_once(&format!("; name=\"{field}\""))?.1;
            let name = rest.strip_prefix("; filename=\"").and_then(|rest| rest.split('"').next());
            Some((name.unwrap_or_default().to_owned(), bytes.to_vec()))
        });
        parts.collect()
    }
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: String::new(), body: body.into() }.header("request-id", "req_mock")
    }

    pub fn json(status: u16, body: &Value) -> Self {
        Self::new(status, body.to_string()).header("content-type", "application/json")
    }

    pub fn error(status: u16, kind: &str, message: &str) -> Self {
        Self::json(status, &json!({ "type": "error", "error": { "type": kind, "message": message } }))
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    pub fn write(&self, mut stream: impl Write) {
        let head =
            format!("HTTP/1.1 {} Mock\r\n{}content-length: {}\r\n\r\n", self.status, self.headers, self.body.len());
        // The client may have closed the connection, which is not an error.
        let _ = stream.write_all(&[head.as_bytes(), &self.body].concat());
    }
}
