//! Reads the API's address and the credentials from the environment.

use std::net::IpAddr;

use anyhow::{Result, bail};
use ureq::http::Uri;

use crate::text::{secrets, words};

const DEFAULT_BASE_URL: &str = "https://api.anthropic.com";

/// Not `Debug`, so that the key cannot be printed by accident.
pub struct Endpoint {
    /// With no slash at its end.
    pub base_url: String,
    pub is_https: bool,
    pub key: String,
    pub key_variable: &'static str,
    pub workspace_id: Option<String>,
}

impl Endpoint {
    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let setting = |name: &str| match variable(name).as_deref().map(str::trim) {
            None | Some("") => Ok(None),
            Some(value) if value.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Some(value.to_owned())),
            Some(_) => bail!("{name} contains a space, a line break or a non-ASCII character; set it again"),
        };
        let (key_variable, key) = match setting("ANTHROPIC_API_KEY")? {
            Some(key) => ("ANTHROPIC_API_KEY", Some(key)),
            None => ("ANTHROPIC_AUTH_TOKEN", setting("ANTHROPIC_AUTH_TOKEN")?),
        };
        let Some(key) = key else {
            bail!("no API key: set ANTHROPIC_API_KEY (or ANTHROPIC_AUTH_TOKEN) to a key from the Claude Console");
        };
        let base_url = setting("ANTHROPIC_BASE_URL")?.unwrap_or_else(|| DEFAULT_BASE_URL.to_owned());
        Ok(Self {
            is_https: check_url(&base_url)?,
            base_url: base_url.trim_end_matches('/').to_owned(),
            key,
            key_variable,
            workspace_id: setting("ANTHROPIC_WORKSPACE_ID")?,
        })
    }

    /// Makes the server's text safe to print. It removes the key, because a gateway's error page may echo the request's
    /// headers.
    pub fn sanitize(&self, text: &str) -> String {
        const MAX: usize = 500;
        // Masked before the cut, which could leave a secret too short to be recognised.
        let line = words::one_line(&secrets::redact(&text.replace(&self.key, "***")));
        words::printable(words::head(&line, MAX))
    }
}

/// Returns whether `url` is HTTPS, or an error if the key must not be sent there. Errors do not quote the URL, because
/// it may hold a password.
fn check_url(url: &str) -> Result<bool> {
    let uri = if url.contains(['?', '#']) { None } else { url.parse::<Uri>().ok() };
    let Some((scheme @ ("https" | "http"), authority)) =
        uri.as_ref().and_then(|uri| uri.scheme_str().zip(uri.authority()))
    else {
        bail!("ANTHROPIC_BASE_URL must be a URL such as {DEFAULT_BASE_URL}");
    };
    if authority.as_str().contains('@') {
        bail!("ANTHROPIC_BASE_URL must not contain a user name or password");
    }
    if scheme == "http" && !is_loopback(authority.host()) {
        bail!(
            "ANTHROPIC_BASE_URL would send the key to {} over plain HTTP; use https://, because http:// is allowed only for localhost",
            authority.host()
        );
    }
    Ok(scheme == "https")
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endpoint(variables: &[(&str, &str)]) -> Result<Endpoint> {
        Endpoint::from_variables(|name| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned()))
    }

    #[test]
    fn plain_http_is_for_loopback_only() {
        for url in ["http://127.0.0.1:8080", "http://localhost/gateway/", "http://[::1]:1", "https://example.test"] {
            assert!(check_url(url).is_ok(), "{url}");
        }
        for url in [
            "http://example.test", "HTTP://example.test", "http://127.0.0.1.example.test",
            "http://localhost@example.test", "http://192.0.2.1", "ftp://localhost", "example.test",
        ] {
            assert!(check_url(url).is_err(), "{url}");
        }
    }

    #[test]
    fn the_key_wins_over_the_token_unless_it_is_empty() {
        let key = |key| endpoint(&[("ANTHROPIC_API_KEY", key), ("ANTHROPIC_AUTH_TOKEN", "token")]).unwrap().key;
        assert_eq!([key("key\n"), key("")], ["key", "token"]);
    }

    #[test]
    fn a_secret_in_the_servers_text_is_masked_before_the_text_is_cut() {
        let text = format!("{} ghp_{}", "x".repeat(480), "R7kQ2mXv9LpT4wZc8NbY3hJd6FsA1uGe5KoW");
        let sanitized = endpoint(&[("ANTHROPIC_API_KEY", "key")]).unwrap().sanitize(&text);
        assert!(sanitized.ends_with(&format!(" ghp_{}", "*".repeat(15))), "{sanitized}");
    }

    #[test]
    fn a_malformed_key_is_refused_without_being_shown() {
        let message = endpoint(&[("ANTHROPIC_API_KEY", "first\nsecond")]).err().unwrap().to_string();
        assert!(message.contains("ANTHROPIC_API_KEY") && !message.contains("first"), "{message}");
    }
}
