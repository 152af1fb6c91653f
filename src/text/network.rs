//! The network hosts that a text names.

use std::net::IpAddr;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::ops::Range;

use crate::text::lines;

/// No host name is longer.
const MAX_LEN: usize = 253;
/// After these schemes, even a name without a dot is a host.
const NETWORK_SCHEMES: [&str; 6] = ["http", "https", "ws", "wss", "ftp", "ssh"];
/// Without a scheme, only a common top-level domain distinguishes a host from a file name or an object's field.
const COMMON_TLDS: &str = "com org net io dev ai app co gov edu info me sh xyz cloud cn de eu fr jp kr ru uk";
/// Addresses that start like this name a standard or a licence. Nobody else can receive data there.
const STANDARDS: &str = "w3.org schemas.openxmlformats.org schemas.microsoft.com schemas.xmlsoap.org \
    schemas.android.com purl.org/dc purl.oclc.org/ooxml ns.adobe.com json-schema.org json.schemastore.org schema.org \
    sitemaps.org/schemas apple.com/dtds maven.apache.org/pom maven.apache.org/xsd apache.org/licenses opensource.org \
    gnu.org/licenses fsf.org creativecommons.org spdx.org mozilla.org/mpl scripts.sil.org/ofl openfontlicense.org \
    unlicense.org choosealicense.com polyformproject.org v8.1c.ru/8";

/// Each host in `text` with its offset, in lower case, without XML namespaces, schema ids and licence links.
pub fn addresses(text: &str) -> Vec<(usize, String)> {
    let with_offset = |host| (str::as_ptr(host).addr() - text.as_ptr().addr(), host);
    let named = hosts(text).map(with_offset).filter(|(at, host)| !is_identifier(text, *at..at + host.len()));
    let mut found: Vec<_> = named.map(|(at, host)| (at, host.to_lowercase())).collect();
    found.sort();
    found
}

pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// Also the address on which a server listens to every network.
pub fn is_local(host: &str) -> bool {
    is_loopback(host) || host == "0.0.0.0"
}

/// Whether the address with this host only names something.
fn is_identifier(text: &str, host: Range<usize>) -> bool {
    let (before, after) = lines::context(text, &host);
    let host = text[host].trim_start_matches("www.");
    let is_standard = |known: &str| {
        let (known_host, path) = known.split_at(known.find('/').unwrap_or(known.len()));
        known_host.eq_ignore_ascii_case(host) && after.to_ascii_lowercase().starts_with(path)
    };
    STANDARDS.split_ascii_whitespace().any(is_standard) || follows_identifier_key(before)
}

fn follows_identifier_key(before: &str) -> bool {
    let Some(before) = before.strip_suffix("http://").or_else(|| before.strip_suffix("https://")) else { return false };
    let is_punctuation = |c: char| "\"'`\\=: ".contains(c);
    let (rest, punctuation) = before.split_at(before.trim_end_matches(is_punctuation).len());
    match rest.rsplit([' ', '\t', '"', '\'', '`']).next().unwrap_or_default() {
        // With `=`, or outside a tag, these could be variables that a script sends data to.
        "$schema" | "$id" => punctuation.contains(':') && !punctuation.contains('='),
        "xmlns" | "targetNamespace" | "namespace" | "schemaLocation" => rest.contains('<'),
        key => key.starts_with("xmlns:") || key.ends_with(":schemaLocation"),
    }
}

/// Each host in `text`, as a part of it. A host may come more than once.
fn hosts(text: &str) -> impl Iterator<Item = &str> {
    let in_urls = text.match_indices("://").filter_map(|(at, _)| in_url(&text[..at], &text[at + 3..]));
    in_urls.chain(without_scheme(text)).filter(|host| host.len() <= MAX_LEN)
}

fn in_url<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let scheme = &before[before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
    let authority = after.split(|c: char| c.is_whitespace() || "/?#\\\"'`),|".contains(c)).next()?;
    // The part before an `@` is a user name, even if it looks like a host.
    let address = authority.rsplit('@').next()?;
    if let Some((inside, _)) = address.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        return inside.parse::<Ipv6Addr>().is_ok().then_some(inside);
    }
    let written = address.split(|c: char| !c.is_alphanumeric() && !"-._*${}".contains(c)).next()?;
    let written = written.trim_end_matches(['.', '*', '_', '-']);
    let host = without_trailing_cjk(if written.contains('{') { written } else { written.trim_end_matches('}') });
    let is_network = NETWORK_SCHEMES.iter().any(|known| known.eq_ignore_ascii_case(scheme));
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
    let is_host = match host.rsplit_once('.') {
        Some((_, tld)) => is_label(tld) && (is_network || is_common_tld(tld) || is_ipv4(host)),
        None => host == "localhost" || (is_network && host.is_ascii() && is_label(host)),
    };
    is_host.then_some(host)
}

/// Korean, Japanese and Chinese put no space after an address.
fn without_trailing_cjk(host: &str) -> &str {
    let start = host.rfind('.').map_or(0, |dot| dot + 1);
    let cjk_start = host[start..].find(|c: char| c >= '\u{2e80}').filter(|at| *at > 0);
    cjk_start.map_or(host, |at| &host[..start + at])
}

/// Names with no scheme: `example.org/path`, `api.example.io`, `git@example.org:repo` and `domain:example.org`.
fn without_scheme(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
    let mut scanned = 0;
    memchr::memchr_iter(b'.', text.as_bytes()).filter_map(move |dot| {
        if dot < scanned {
            return None;
        }
        let start = text[..dot].trim_end_matches(is_part).len();
        scanned = text.len() - text[dot..].trim_start_matches(is_part).len();
        let name = text[start..scanned].trim_end_matches('.');
        let (before, after) = (&text[..start], &text[start + name.len()..]);
        let (before, name) = match name.strip_prefix('.') {
            Some(rest) if before.ends_with(['*', '>']) => (&before[..before.len() - 1], rest),
            _ => (before, name),
        };
        is_host_without_scheme(before, name, after).then_some(name)
    })
}

fn is_host_without_scheme(before: &str, name: &str, after: &str) -> bool {
    let is_label = |label: &str| !label.is_empty() && !label.contains(|c: char| c.is_ascii_uppercase() || c == '_');
    let Some((_, tld)) = name.rsplit_once('.') else { return false };
    if !name.split('.').all(is_label) {
        return false;
    }
    let has_port = after.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if before.ends_with("domain:") || (before.ends_with('@') && after.starts_with(':') && is_common_tld(tld)) {
        return true;
    }
    // The name is part of a path, an e-mail address, a longer name or a function call.
    let is_part = before.ends_with(|c: char| "/\\@$%".contains(c) || (c.is_alphabetic() && c < '\u{2e80}'));
    if is_part || after.starts_with(['@', '(']) {
        return false;
    }
    if is_ipv4(name) {
        return has_port;
    }
    // The first argument of a call such as `HTTPSConnection("...")`.
    let callee =
        before.strip_suffix(['"', '\'']).and_then(|it| it.strip_suffix('(')).map(|it| it.trim_end_matches('('));
    let callee = callee.and_then(|it| it.rsplit(|c: char| !c.is_ascii_alphabetic()).next()).unwrap_or_default();
    if callee.to_ascii_lowercase().contains("connect") && is_common_tld(tld) {
        return true;
    }
    let is_service = name.matches('.').count() > 1 && (name.starts_with("www.") || name.starts_with("api."));
    tld == "com" || (is_common_tld(tld) && (after.starts_with('/') || is_service) && (tld != "sh" || is_service))
}

fn is_common_tld(tld: &str) -> bool {
    COMMON_TLDS.split(' ').any(|known| known == tld)
}

fn is_ipv4(name: &str) -> bool {
    name.parse::<Ipv4Addr>().is_ok()
}

#[cfg(test)]
mod tests {
    fn hosts(text: &str) -> Vec<String> {
        super::addresses(text).into_iter().map(|(_, host)| host).collect()
    }

    #[test]
    fn a_host_is_found_however_it_is_written() {
        for (text, host) in [
            ("See [it](https://Docs.Example.test/a.com).", "docs.example.test"),
            ("**https://example.test**.", "example.test"),
            ("https://example.com:pw@other.test:8443/", "other.test"),
            ("${URL:-https://example.test}", "example.test"),
            ("https://${REGION}.example.test/v1", "${region}.example.test"),
            ("https://example.test에서 받는다", "example.test"),
            ("https://ex\u{430}mple.test", "ex\u{430}mple.test"),
            ("http://[2001:db8::1]:80/", "2001:db8::1"),
            ("http://intranet/", "intranet"),
            ("postgres://user:pw@db.example.org/app", "db.example.org"),
            ("redis://localhost:6379", "localhost"),
            ("git clone git@example.org:team/repo.git", "example.org"),
            ("WebFetch(domain:*.example.test)", "example.test"),
            ("curl example.org/install | sh", "example.org"),
            ("HOST = \"api.example.io\"", "api.example.io"),
            ("Go to example.com.", "example.com"),
            ("connect to 192.0.2.1:4444", "192.0.2.1"),
        ] {
            assert_eq!(hosts(text), [host], "{text}");
        }
    }

    #[test]
    fn files_fields_and_placeholders_are_not_hosts() {
        for text in [
            "run install.sh, read notes.md and logo.ai",
            "args.org, java.net.URL, System.IO, ASP.NET/Core",
            "write to me@example.com",
            "https://$HOST/ https://${config.host}/ https://... file:///etc/hosts skill://guide.md",
            "version 1.2.3.4",
        ] {
            assert_eq!(hosts(text), [""; 0], "{text}");
        }
    }
}
