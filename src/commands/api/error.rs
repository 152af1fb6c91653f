//! Why a request failed, and what to do about it.

use std::fmt;

use serde_json::Value;
use ureq::http::HeaderMap;

use super::endpoint::Endpoint;
use super::retry::{MAX_WAIT, Retry};
use super::service::Service;

/// Its text is safe to print: it holds neither the key nor control characters.
#[derive(Clone, Debug)]
pub struct Error {
    pub status: Option<u16>,
    pub request_id: Option<String>,
    pub message: String,
    pub help: String,
    pub(super) retry: Retry,
    /// The server may have acted on the request despite the error.
    pub(super) may_have_succeeded: bool,
    /// The request was not about one skill, such as a request for the list of skills.
    pub(super) affects_all_skills: bool,
    /// The service works, but not for one remote skill.
    pub(super) is_about_one_skill: bool,
}

impl Error {
    /// A failure that a retry would not fix.
    pub fn new(message: String, help: &str) -> Self {
        Self {
            status: None,
            request_id: None,
            message,
            help: help.into(),
            retry: Retry::Never,
            may_have_succeeded: false,
            affects_all_skills: false,
            is_about_one_skill: false,
        }
    }

    pub(super) fn from_reply(endpoint: &Endpoint, status: u16, headers: &HeaderMap, body: &[u8]) -> Self {
        let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        let json: Value = serde_json::from_slice(body).unwrap_or_default();
        let request_id = header(endpoint.service.request_id_header()).or(json["request_id"].as_str());
        let request_id = request_id.map(|id| endpoint.sanitize(id));
        let server_message = match (json["error"]["message"].as_str(), header("location")) {
            (Some(message), _) => endpoint.sanitize(message),
            (None, Some(location)) => format!("a redirect to {}", endpoint.sanitize(location)),
            (None, None) => endpoint.sanitize(&String::from_utf8_lossy(body)),
        };
        let mut message = format!("the API answered {status}");
        if let Some(kind) = json["error"]["type"].as_str() {
            message += &format!(" {}", endpoint.sanitize(kind));
        }
        if !server_message.is_empty() {
            message += &format!(": {server_message}");
        }
        if let Some(id) = &request_id {
            message += &format!(" (request id {id})");
        }
        let retry = Retry::from_reply(status, headers);
        let help = match retry {
            Retry::After(wait) if wait > MAX_WAIT => {
                format!("the server asks you to wait {} s; run the command again after that", wait.as_secs())
            }
            _ => help_for_status(endpoint, status, &server_message, json["error"]["details"]["error_code"].as_str()),
        };
        let may_have_succeeded = matches!(status, 408 | 409 | 500..) || (retry != Retry::Never && status != 429);
        Self { status: Some(status), request_id, retry, may_have_succeeded, ..Self::new(message, &help) }
    }

    /// No complete reply arrived.
    pub(super) fn from_transport(endpoint: &Endpoint, error: &ureq::Error) -> Self {
        let is_tls = match error {
            ureq::Error::Io(error) => error.get_ref().is_some_and(|cause| cause.is::<rustls::Error>()),
            other => matches!(other, ureq::Error::Rustls(_) | ureq::Error::Tls(_)),
        };
        let url_variable = endpoint.service.url_variable();
        let check_address = format!("check the network, {url_variable} and HTTPS_PROXY, and run the command again");
        let (cause, help) = match error {
            ureq::Error::Timeout(_) => ("it timed out".to_owned(), "check the network, and run the command again"),
            _ if is_tls => {
                (error.to_string(), "add the issuer's certificate to the system's store, or set SSL_CERT_FILE")
            }
            _ => (error.to_string(), check_address.as_str()),
        };
        let cause = endpoint.sanitize(cause.trim_start_matches("io: "));
        let message = format!("no reply from {}: {cause}", endpoint.sanitize(&endpoint.base_url));
        Self { retry: Retry::WithBackoff, may_have_succeeded: true, ..Self::new(message, help) }
    }

    /// A reply that claims success, but is not what the API sends.
    pub(super) fn invalid_reply(endpoint: &Endpoint, problem: &str) -> Self {
        let url_variable = endpoint.service.url_variable();
        let help = format!("check that {url_variable} names the API, and that the reply does not come from a proxy");
        Self { may_have_succeeded: true, ..Self::new(format!("the API's reply {problem}"), &help) }
    }

    /// Whether the problem is with the key, the account or the service, so that changing a skill would not help.
    pub fn is_outage(&self) -> bool {
        let is_denied = matches!(self.status, Some(300..=399 | 401..=403));
        self.retry != Retry::Never || self.may_have_succeeded || self.affects_all_skills || is_denied
    }

    /// Whether the key is invalid, or has reached a limit that waiting did not clear.
    pub(super) fn is_about_the_key(&self) -> bool {
        matches!(self.status, Some(401 | 429))
    }

    /// Whether the next skill is likely to fail in the same way.
    pub fn may_repeat(&self) -> bool {
        self.is_outage() && !self.is_about_one_skill
    }
}

fn help_for_status(endpoint: &Endpoint, status: u16, server_message: &str, code: Option<&str>) -> String {
    let (variable, url_variable) = (endpoint.key_variable, endpoint.service.url_variable());
    let is_openai = endpoint.service == Service::OpenAi;
    match status {
        400..=403
            if server_message.contains("anthropic-workspace-id")
                || server_message.contains("scoped to a workspace") =>
        {
            "set ANTHROPIC_WORKSPACE_ID to the workspace's id (wrkspc_…), from the Claude Console".into()
        }
        400 if code == Some("storage_quota_exceeded") => "delete skills or versions that are no longer used".into(),
        400 if code.is_some() => "ask an admin of the organization to check its settings in the Claude Console".into(),
        300..=399 => {
            format!(
                "skillcheck does not send the key to a redirect; if you trust the new address, set {url_variable} to it"
            )
        }
        401 => format!("check that {variable} contains a valid key"),
        402 if is_openai => "check the account's billing".into(),
        402 => "check the organization's billing in the Claude Console".into(),
        403 if is_openai => format!("check that the key in {variable} has permission to do this in this project"),
        403 => format!("check that the key in {variable} has permission to do this in this workspace"),
        404 if is_openai => {
            format!("check the id or model in the message, and {url_variable}, which usually ends in /v1")
        }
        404 => "check the id or model in the message, the key's workspace, and ANTHROPIC_BASE_URL".into(),
        413 => "make the skill smaller; `skillcheck pack --list` shows the size of each file".into(),
        429 => "a rate or spend limit was reached; wait, and run the command again".into(),
        408 | 409 | 500.. => "the API has a temporary problem; it is safe to run the command again later".into(),
        _ => "fix the problem that the message describes, and run the command again".into(),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}; {}", self.message, self.help)
    }
}

impl std::error::Error for Error {}
