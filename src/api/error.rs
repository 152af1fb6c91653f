//! Why a request failed, and what to do about it.

use std::fmt;

use serde_json::Value;
use ureq::http::HeaderMap;

use super::endpoint::Endpoint;
use super::retry::{MAX_WAIT, Retry};

/// Its text is safe to print: it holds neither the key nor control characters.
#[derive(Clone, Debug)]
pub struct Error {
    pub status: Option<u16>,
    pub request_id: Option<String>,
    pub message: String,
    pub help: String,
    pub(super) retry: Retry,
    /// The server may have acted on the request all the same.
    pub(super) is_ambiguous: bool,
    /// The request was about no skill in particular.
    pub(super) is_general: bool,
}

impl Error {
    /// A failure that no request would fix.
    pub fn new(message: String, help: &str) -> Self {
        Self {
            status: None,
            request_id: None,
            message,
            help: help.into(),
            retry: Retry::Never,
            is_ambiguous: false,
            is_general: false,
        }
    }

    pub(super) fn of_reply(endpoint: &Endpoint, status: u16, headers: &HeaderMap, body: &[u8]) -> Self {
        let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        let json: Value = serde_json::from_slice(body).unwrap_or_default();
        let request_id = header("request-id").or(json["request_id"].as_str()).map(|id| endpoint.shown(id));
        let said = match (json["error"]["message"].as_str(), header("location")) {
            (Some(message), _) => endpoint.shown(message),
            (None, Some(location)) => format!("a redirect to {}", endpoint.shown(location)),
            (None, None) => endpoint.shown(&String::from_utf8_lossy(body)),
        };
        let mut message = format!("the API answered {status}");
        message.extend(json["error"]["type"].as_str().map(|kind| format!(" {}", endpoint.shown(kind))));
        message.extend((!said.is_empty()).then(|| format!(": {said}")));
        message.extend(request_id.as_ref().map(|id| format!(" (request id {id})")));
        let retry = Retry::of_reply(status, headers);
        let help = match retry {
            Retry::After(wait) if wait > MAX_WAIT => {
                format!("the server asks for a wait of {} s; run the command again after that", wait.as_secs())
            }
            _ => next_step(endpoint, status, &said, json["error"]["details"]["error_code"].as_str()),
        };
        let is_ambiguous = matches!(status, 408 | 409 | 500..) || (retry != Retry::Never && status != 429);
        Self { status: Some(status), request_id, message, help, retry, is_ambiguous, is_general: false }
    }

    /// No whole reply came.
    pub(super) fn of_transport(endpoint: &Endpoint, error: &ureq::Error) -> Self {
        let is_tls = match error {
            ureq::Error::Io(error) => error.get_ref().is_some_and(|cause| cause.is::<rustls::Error>()),
            other => matches!(other, ureq::Error::Rustls(_) | ureq::Error::Tls(_)),
        };
        let (cause, help) = match error {
            ureq::Error::Timeout(_) => ("it timed out".to_owned(), "check the network, and run the command again"),
            _ if is_tls => {
                (error.to_string(), "add the issuer's certificate to the system's store, or set SSL_CERT_FILE")
            }
            _ => {
                (error.to_string(), "check the network, ANTHROPIC_BASE_URL and HTTPS_PROXY, and run the command again")
            }
        };
        let cause = endpoint.shown(cause.trim_start_matches("io: "));
        let message = format!("no reply from {}: {cause}", endpoint.shown(&endpoint.base_url));
        Self { retry: Retry::Soon, is_ambiguous: true, ..Self::new(message, help) }
    }

    /// A reply that claims success, but is not what the API sends.
    pub(super) fn unusable(fault: &str) -> Self {
        let help = "check that ANTHROPIC_BASE_URL names the API, and that no proxy answers in its place";
        Self { is_ambiguous: true, ..Self::new(format!("the API's reply {fault}"), help) }
    }

    /// Whether the fault lies with the key, the account or the service, so that no change to a skill would help.
    pub fn is_outage(&self) -> bool {
        let is_denied = matches!(self.status, Some(300..=399 | 401..=403));
        self.retry != Retry::Never || self.is_ambiguous || self.is_general || is_denied
    }
}

fn next_step(endpoint: &Endpoint, status: u16, said: &str, code: Option<&str>) -> String {
    let variable = endpoint.key_variable;
    match status {
        400..=403 if said.contains("anthropic-workspace-id") || said.contains("scoped to a workspace") => {
            "set ANTHROPIC_WORKSPACE_ID to the workspace's id (wrkspc_…), from the Claude Console".into()
        }
        400 if code == Some("storage_quota_exceeded") => "delete skills or versions that are no longer used".into(),
        400 if code.is_some() => "ask an admin of the organization to check its settings in the Claude Console".into(),
        300..=399 => "the key follows no redirect; if you trust the new address, set ANTHROPIC_BASE_URL to it".into(),
        401 => format!("check that {variable} holds a current key"),
        402 => "check the organization's billing in the Claude Console".into(),
        403 => format!("check that the key in {variable} may do this, in this workspace"),
        404 => "check the id or model that it names, the key's workspace, and ANTHROPIC_BASE_URL".into(),
        413 => "send less; `skillcheck pack --list` shows the size of each file".into(),
        429 => "a rate or spend limit was reached; wait, and run the command again".into(),
        408 | 409 | 500.. => "the service is in trouble; it is safe to run the command again later".into(),
        _ => "correct what the message names, and run the command again".into(),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}; {}", self.message, self.help)
    }
}

impl std::error::Error for Error {}
