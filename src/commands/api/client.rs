//! Requests and their retries.

use std::io::{self, Read};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::config::RedirectAuthHeaders;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy, RequestBuilder, SendBody};

use super::chat::Dialect;
use super::endpoint::Endpoint;
use super::error::Error;
use super::retry::{Next, Pacer, Retry};
use super::service::Service;
use super::skills::Form;
use crate::limits;

pub const PARALLEL_REQUESTS: usize = 4;
const JSON: &str = "application/json";
/// How long to wait when the server sends nothing.
pub const DEFAULT_TIMEOUT_SECONDS: u64 = 120;
/// Ends an attempt that keeps sending or receiving, but very slowly.
const MAX_ATTEMPT: Duration = Duration::from_secs(600);
const MAX_CONNECT: Duration = Duration::from_secs(10);

/// What a client is doing, for progress bars.
pub enum Event<'a> {
    /// The names of the remote skills are being read.
    Searching {
        done: usize,
        total: usize,
    },
    Sending {
        done: usize,
        total: usize,
    },
    Retrying {
        error: &'a Error,
        wait: Duration,
    },
}

pub struct Client {
    pub(super) endpoint: Endpoint,
    /// The tokens that a request costs besides its text, by model.
    pub(super) overheads: Mutex<HashMap<String, usize>>,
    pub(super) dialect: Mutex<Dialect>,
    pub(super) observer: Box<dyn Fn(Event<'_>) + Send + Sync>,
    agent: Agent,
    pacer: Pacer,
}

impl Client {
    pub fn from_env(service: Service) -> anyhow::Result<Self> {
        let endpoint =
            Endpoint::from_variables(service, |name| Some(std::env::var_os(name)?.to_string_lossy().into_owned()))?;
        let agent = agent(&endpoint, Duration::from_secs(DEFAULT_TIMEOUT_SECONDS));
        let (overheads, dialect, pacer) = Default::default();
        Ok(Self { endpoint, overheads, dialect, observer: Box::new(|_| {}), agent, pacer })
    }

    pub fn with_timeout(self, idle_timeout: Duration) -> Self {
        Self { agent: agent(&self.endpoint, idle_timeout), ..self }
    }

    pub fn with_observer(self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// Makes text from the server safe to print.
    pub fn sanitize(&self, text: &str) -> String {
        self.endpoint.sanitize(text)
    }

    pub(super) fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        let attempt = || self.json(self.with_headers(self.agent.get(self.url(path)), JSON).call());
        self.retrying(|| self.paced(attempt))
    }

    /// The API may redirect a download to a file store, so this follows redirects. It does not send the key there.
    pub(super) fn download(&self, path: &str) -> Result<Vec<u8>, Error> {
        let attempt = || {
            let request =
                self.agent.get(self.url(path)).config().max_redirects(3).max_redirects_will_error(false).build();
            self.bytes(self.with_headers(request, "application/binary").call(), limits::API_DOWNLOAD_BYTES)
        };
        self.retrying(|| self.paced(attempt))
    }

    /// Only a refusal by the rate limit is retried, because the server has not acted on that request.
    pub(super) fn post_form<T: DeserializeOwned>(&self, path: &str, form: &Form) -> Result<T, Error> {
        self.paced(|| self.post(path, &form.content_type, &form.body))
    }

    /// For a request that sets a value, so that a retry is safe.
    pub(super) fn set<T: DeserializeOwned>(&self, path: &str, body: &Value) -> Result<T, Error> {
        let body = body.to_string();
        self.retrying(|| self.paced(|| self.post(path, JSON, body.as_bytes())))
    }

    /// Makes one attempt, because only the caller knows whether a retry is safe.
    pub(super) fn post<T: DeserializeOwned>(&self, path: &str, content_type: &str, body: &[u8]) -> Result<T, Error> {
        let request = self.with_headers(self.agent.post(self.url(path)), JSON);
        let request = request.content_type(content_type).header("content-length", body.len());
        self.json(request.send(SendBody::from_reader(&mut ProgressReader {
            client: self,
            rest: body,
            total: body.len(),
        })))
    }

    /// For a request that changes nothing, so that a retry is safe.
    pub(super) fn post_json<T: DeserializeOwned>(&self, path: &str, body: &Value) -> Result<T, Error> {
        let body = body.to_string();
        self.retrying(|| self.post(path, JSON, body.as_bytes()))
    }

    pub(super) fn retrying<T>(&self, attempt: impl Fn() -> Result<T, Error>) -> Result<T, Error> {
        let mut failures = 0;
        loop {
            failures += 1;
            match attempt() {
                Err(error) if self.wait_to_retry(&error, failures) => {}
                result => return result,
            }
        }
    }

    /// Repeats a request that the rate limit refuses, for as long as other requests get through.
    fn paced<T>(&self, attempt: impl Fn() -> Result<T, Error>) -> Result<T, Error> {
        loop {
            let started = self.pacer.wait_for_turn();
            let error = match attempt() {
                Err(error) if error.status == Some(429) && error.retry != Retry::Never => error,
                result => return result.inspect(|_| self.pacer.record_success()),
            };
            match self.pacer.record_refusal(started, error.retry) {
                Next::Wait(wait) => (self.observer)(Event::Retrying { error: &error, wait }),
                Next::AlreadyWaiting => {}
                Next::GiveUp => return Err(Error { retry: Retry::Exhausted, ..error }),
            }
        }
    }

    /// Sleeps until the next attempt is due. Returns false if there is no next attempt.
    pub(super) fn wait_to_retry(&self, error: &Error, failures: u32) -> bool {
        let Some(wait) = error.retry.wait(failures) else { return false };
        (self.observer)(Event::Retrying { error, wait });
        std::thread::sleep(wait);
        true
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.endpoint.base_url)
    }

    fn with_headers<B>(&self, request: RequestBuilder<B>, accept: &str) -> RequestBuilder<B> {
        let request = request.header("accept", accept).header("authorization", format!("Bearer {}", self.endpoint.key));
        self.endpoint.headers.iter().fold(request, |request, (name, value)| request.header(*name, value))
    }

    fn json<T: DeserializeOwned>(&self, reply: Result<Response<Body>, ureq::Error>) -> Result<T, Error> {
        let body = self.bytes(reply, limits::API_REPLY_BYTES)?;
        serde_json::from_slice(&body).map_err(|_| {
            Error::invalid_reply(
                &self.endpoint,
                &format!("is not the expected JSON: {}", self.endpoint.sanitize(&String::from_utf8_lossy(&body))),
            )
        })
    }

    fn bytes(&self, reply: Result<Response<Body>, ureq::Error>, limit: u64) -> Result<Vec<u8>, Error> {
        let (head, body) = reply.map_err(|error| Error::from_transport(&self.endpoint, &error))?.into_parts();
        let mut bytes = Vec::new();
        // The limit applies after gzip decoding. The limit in ureq only counts compressed bytes.
        let read = body.into_reader().take(limit + 1).read_to_end(&mut bytes);
        match read {
            _ if !head.status.is_success() => {
                Err(Error::from_reply(&self.endpoint, head.status.as_u16(), &head.headers, &bytes))
            }
            Err(error) => Err(Error::from_transport(&self.endpoint, &error.into())),
            Ok(length) if length as u64 > limit => {
                Err(Error::invalid_reply(&self.endpoint, &format!("is over skillcheck's limit of {} MiB", limit >> 20)))
            }
            Ok(_) => Ok(bytes),
        }
    }
}

fn agent(endpoint: &Endpoint, idle_timeout: Duration) -> Agent {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is far lighter to build than aws-lc")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
    Agent::config_builder()
        .tls_config(tls.build())
        .https_only(endpoint.is_https)
        // Through a proxy, plain HTTP to loopback would carry the key off this machine.
        .proxy(if endpoint.is_https { https_proxy() } else { None })
        .max_redirects(0)
        .redirect_auth_headers(RedirectAuthHeaders::Never)
        .http_status_as_error(false)
        .user_agent(concat!("skillcheck/", env!("CARGO_PKG_VERSION")))
        .max_idle_connections_per_host(PARALLEL_REQUESTS)
        .timeout_connect(Some(idle_timeout.min(MAX_CONNECT)))
        .timeout_per_read(Some(idle_timeout))
        .timeout_per_write(Some(idle_timeout))
        .timeout_global(Some(idle_timeout.max(MAX_ATTEMPT)))
        .build()
        .new_agent()
}

/// A request body that reports how much of it has been sent.
struct ProgressReader<'a> {
    client: &'a Client,
    rest: &'a [u8],
    total: usize,
}

impl Read for ProgressReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.rest.read(buffer)?;
        (self.client.observer)(Event::Sending { done: self.total - self.rest.len(), total: self.total });
        Ok(length)
    }
}

/// ureq would take `ALL_PROXY` first, and connect directly if that is a SOCKS address.
fn https_proxy() -> Option<Proxy> {
    let variable =
        |names: &[&str]| names.iter().filter_map(|name| std::env::var(name).ok()).find(|value| !value.is_empty());
    let Some(proxy) = variable(&["HTTPS_PROXY", "https_proxy"]).and_then(|url| Proxy::new(&url).ok()) else {
        return Proxy::try_from_env();
    };
    let mut builder = Proxy::builder(proxy.protocol()).host(proxy.host()).port(proxy.port());
    if let Some(name) = proxy.username() {
        builder = builder.username(name);
    }
    if let Some(password) = proxy.password() {
        builder = builder.password(password);
    }
    let direct = variable(&["NO_PROXY", "no_proxy"]).unwrap_or_default();
    direct
        .split(',')
        .map(str::trim)
        .filter(|host| !host.is_empty())
        .fold(builder, |builder, host| builder.no_proxy(host))
        .build()
        .ok()
}
