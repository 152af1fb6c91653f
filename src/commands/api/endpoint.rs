//! Reads the API's address and the credentials from the environment.

use anyhow::{Result, bail};
use ureq::http::Uri;

use super::service::Service;
use crate::text::network::is_loopback;
use crate::text::{secrets, words};

/// Not `Debug`, so that the key cannot be printed by accident.
pub struct Endpoint {
    pub service: Service,
    /// With no slash at its end.
    pub base_url: String,
    pub is_https: bool,
    pub key: String,
    pub key_variable: &'static str,
    /// Sent with every request, besides the key.
    pub headers: Vec<(&'static str, String)>,
}

impl Endpoint {
    pub fn from_variables(service: Service, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let setting = |name: &str| match variable(name).as_deref().map(str::trim) {
            None | Some("") => Ok(None),
            Some(value) if value.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Some(value.to_owned())),
            Some(_) => bail!("{name} contains a space, a line break or a non-ASCII character; set it again"),
        };
        let mut keys = service.key_variables().iter().map(|name| anyhow::Ok(setting(name)?.map(|key| (*name, key))));
        let Some(first_key) = keys.find_map(Result::transpose) else {
            bail!("no API key: {}", service.missing_key_help());
        };
        let (key_variable, key) = first_key?;
        let base_url = setting(service.url_variable())?.unwrap_or_else(|| service.default_url().to_owned());
        let is_https = check_url(service, &base_url)?;
        let mut headers: Vec<_> =
            service.fixed_headers().iter().map(|(name, value)| (*name, (*value).into())).collect();
        for (header, name) in service.account_headers() {
            headers.extend(setting(name)?.map(|value| (*header, value)));
        }
        Ok(Self { service, base_url: base_url.trim_end_matches('/').to_owned(), is_https, key, key_variable, headers })
    }

    /// Whether the server has echoed the key. A short key is a placeholder, which may be in any text by chance.
    pub fn is_key_in(&self, text: &str) -> bool {
        self.key.len() >= 16 && text.contains(&self.key)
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
fn check_url(service: Service, url: &str) -> Result<bool> {
    let variable = service.url_variable();
    let uri = if url.contains(['?', '#']) { None } else { url.parse::<Uri>().ok() };
    let Some((scheme @ ("https" | "http"), authority)) =
        uri.as_ref().and_then(|uri| uri.scheme_str().zip(uri.authority()))
    else {
        bail!("{variable} must be a URL such as {}", service.default_url());
    };
    if authority.as_str().contains('@') {
        bail!("{variable} must not contain a user name or password");
    }
    if scheme == "http" && !is_loopback(authority.host()) {
        bail!(
            "{variable} would send the key to {} over plain HTTP; use https://, because http:// is allowed only for localhost",
            authority.host()
        );
    }
    Ok(scheme == "https")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endpoint(variables: &[(&str, &str)]) -> Result<Endpoint> {
        Endpoint::from_variables(Service::Anthropic, |name| {
            variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned())
        })
    }

    #[test]
    fn plain_http_is_for_loopback_only() {
        for url in ["http://127.0.0.1:8080", "http://localhost/gateway/", "http://[::1]:1", "https://example.test"] {
            assert!(check_url(Service::Anthropic, url).is_ok(), "{url}");
        }
        for url in [
            "http://example.test", "HTTP://example.test", "http://127.0.0.1.example.test",
            "http://localhost@example.test", "http://192.0.2.1", "ftp://localhost", "example.test",
        ] {
            assert!(check_url(Service::Anthropic, url).is_err(), "{url}");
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
