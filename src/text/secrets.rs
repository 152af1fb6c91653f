//! Finds credentials by their issuers' formats, and masks them for output.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use SecretKind::{AwsSecretKey, Password, PrivateKey, Token};
use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use regex::bytes::Regex;

pub struct Secret {
    pub kind: SecretKind,
    pub span: Range<usize>,
    /// The part of `span` after the issuer's prefix.
    pub value: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecretKind {
    /// The value directly follows the prefix. The text names the token in messages.
    Token(&'static str),
    /// The key has no prefix of its own, so the prefix is the name of its setting.
    AwsSecretKey,
    /// The prefix is a URL's scheme, and the user name follows it.
    Password,
    PrivateKey,
}

impl fmt::Display for SecretKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Token(name) => name,
            AwsSecretKey => "an AWS secret key",
            Password => "a database password",
            PrivateKey => "a private key",
        })
    }
}

struct Format {
    prefix: &'static str,
    kind: SecretKind,
    /// What the value may hold besides letters and digits.
    punctuation: &'static str,
    length: RangeInclusive<usize>,
}

const fn format(
    prefix: &'static str,
    kind: SecretKind,
    punctuation: &'static str,
    length: RangeInclusive<usize>,
) -> Format {
    Format { prefix, kind, punctuation, length }
}

const PRIVATE_KEY: &str = "PRIVATE KEY-----";

#[rustfmt::skip]
static FORMATS: [Format; 43] = [
    format("sk-ant-",                   Token("an Anthropic API key"),  "-_",  32..=200),
    format("sk-proj-",                  Token("an OpenAI API key"),     "-_",  32..=250),
    format("sk-svcacct-",               Token("an OpenAI API key"),     "-_",  32..=250),
    format("sk-or-v1-",                 Token("an OpenRouter key"),     "",    64..=64),
    format("sk-",                       Token("an API key"),            "",    32..=64),
    format("ghp_",                      Token("a GitHub token"),        "",    36..=40),
    format("gho_",                      Token("a GitHub token"),        "",    36..=40),
    format("ghs_",                      Token("a GitHub token"),        "",    36..=40),
    format("ghu_",                      Token("a GitHub token"),        "",    36..=40),
    format("github_pat_",               Token("a GitHub token"),        "_",   60..=100),
    format("glpat-",                    Token("a GitLab token"),        "-_.", 20..=80),
    format("AKIA",                      Token("an AWS access key"),     "",    16..=16),
    format("ASIA",                      Token("an AWS access key"),     "",    16..=16),
    format("secret_access_key",         AwsSecretKey,                   "+/",  40..=40),
    format("SECRET_ACCESS_KEY",         AwsSecretKey,                   "+/",  40..=40),
    format("AccountKey=",               Token("an Azure storage key"),  "+/",  86..=86),
    format("GOCSPX-",                   Token("a Google OAuth secret"), "-_",  28..=28),
    format("AIza",                      Token("a Google API key"),      "-_",  35..=35),
    format("xoxb-",                     Token("a Slack token"),         "-",   30..=120),
    format("xoxp-",                     Token("a Slack token"),         "-",   30..=120),
    format("hooks.slack.com/services/", Token("a Slack webhook"),       "/",   42..=60),
    format("sk_live_",                  Token("a Stripe key"),          "",    24..=120),
    format("rk_live_",                  Token("a Stripe key"),          "",    24..=120),
    format("npm_",                      Token("an npm token"),          "",    36..=36),
    format("hf_",                       Token("a Hugging Face token"),  "",    34..=34),
    format("pypi-AgE",                  Token("a PyPI token"),          "-_",  50..=400),
    format("whsec_",                    Token("a webhook secret"),      "",    32..=64),
    format("SG.",                       Token("a SendGrid key"),        "-_.", 66..=67),
    format("gsk_",                      Token("a Groq key"),            "",    48..=56),
    format("xai-",                      Token("an xAI key"),            "",    80..=80),
    format("pplx-",                     Token("a Perplexity key"),      "",    48..=48),
    format("dop_v1_",                   Token("a DigitalOcean token"),  "",    64..=64),
    format("lin_api_",                  Token("a Linear key"),          "",    40..=40),
    format("ntn_",                      Token("a Notion token"),        "",    46..=46),
    format("shpat_",                    Token("a Shopify token"),       "",    32..=32),
    format("xapp-",                     Token("a Slack token"),         "-",   60..=120),
    format("discord.com/api/webhooks/", Token("a Discord webhook"),     "-_/", 80..=100),
    format("postgres://",               Password,                       "-_%", 14..=80),
    format("postgresql://",             Password,                       "-_%", 14..=80),
    format("mysql://",                  Password,                       "-_%", 14..=80),
    format("mongodb://",                Password,                       "-_%", 14..=80),
    format("mongodb+srv://",            Password,                       "-_%", 14..=80),
    format(PRIVATE_KEY,                 PrivateKey,                     "+/=", 40..=16_000),
];

#[expect(clippy::expect_used, reason = "the patterns are constant, and a test builds them")]
static PREFIXES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let prefixes = FORMATS.iter().map(|format| format.prefix);
    // Building the default, a DFA, takes a quarter of the time to lint one skill.
    let mut builder = AhoCorasick::builder();
    builder.kind(Some(AhoCorasickKind::ContiguousNFA)).match_kind(MatchKind::LeftmostLongest);
    builder.build(prefixes).expect("a few short patterns")
});

/// In UTF-16 of either byte order, a zero byte is between each two ASCII characters. `AhoCorasick` takes that byte for
/// a rare one and stops at each, which is slow in binary data.
#[expect(clippy::expect_used, reason = "the pattern is constant and tested")]
static UTF16_PREFIXES: LazyLock<Regex> = LazyLock::new(|| {
    let prefixes = FORMATS.iter().map(|format| regex::escape(format.prefix.replace("", "\0").trim_matches('\0')));
    Regex::new(&prefixes.collect::<Vec<_>>().join("|")).expect("the pattern is valid")
});

/// Each format whose prefix is in `text`, and where, in order.
fn prefixes(text: &str) -> impl Iterator<Item = (&'static Format, Range<usize>)> {
    PREFIXES.find_iter(text).map(|hit| (&FORMATS[hit.pattern().as_usize()], hit.range()))
}

/// The real-looking credentials in `text`, in order and without overlaps.
pub fn find(text: &str) -> Vec<Secret> {
    let mut found: Vec<Secret> = Vec::new();
    for (format, hit) in prefixes(text) {
        if ends_in_word(&text.as_bytes()[..hit.start]) || found.last().is_some_and(|last| hit.start < last.span.end) {
            continue;
        }
        let Some(start) = format.gap_before_value(&text[hit.end..]).map(|gap| hit.end + gap) else { continue };
        let rest = &text[start..];
        let length = match format.kind {
            PrivateKey => key_length(format, rest),
            Password => password_length(format, rest),
            Token(_) | AwsSecretKey => token_length(format, rest),
        };
        if let Some(length) = length {
            found.push(Secret { kind: format.kind, span: hit.start..start + length, value: start..start + length });
        }
    }
    found
}

/// Visits each credential that is in `bytes` as ASCII or UTF-16, with its line. Only the text around a prefix is copied.
pub fn find_in_bytes(bytes: &[u8], mut visit: impl FnMut(SecretKind, &str, usize)) {
    let is_ascii = |unit: &&[u8]| matches!(unit, [b'\t'..=b'~'] | [b'\t'..=b'~', 0]);
    for width in [1, 2] {
        let next_prefix = |rest| match width {
            1 => PREFIXES.find(rest).map(|hit| hit.range()),
            _ => UTF16_PREFIXES.find(rest).map(|hit| hit.range()),
        };
        let (mut rest, mut line, mut counted_to) = (bytes, 1, 0);
        while let Some(hit) = next_prefix(rest) {
            let start = hit.start - width * rest[..hit.start].rchunks_exact(width).take_while(is_ascii).count();
            let text: String = rest[start..].chunks(width).take_while(is_ascii).map(|unit| unit[0] as char).collect();
            for secret in find(&text) {
                let offset = bytes.len() - rest.len() + start + width * secret.span.start;
                line += memchr::memchr_iter(b'\n', &bytes[counted_to..offset]).count();
                counted_to = offset;
                visit(secret.kind, &text[secret.span], line);
            }
            rest = rest.get(hit.end.max(start + width * text.len())..).unwrap_or_default();
        }
    }
}

/// `text` with each secret's value replaced by `*`. Offsets and lines stay as they were.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut redacted = Cow::Borrowed(text);
    for secret in find(text) {
        let stars = text[secret.value.clone()].replace(|c: char| c.is_ascii_graphic(), "*");
        redacted.to_mut().replace_range(secret.value, &stars);
    }
    redacted
}

/// Whether `text` ends in a letter or digit that is not part of a JSON escape such as `\n`.
fn ends_in_word(text: &[u8]) -> bool {
    let is_escape = matches!(text, [.., b'\\', b'b' | b'f' | b'n' | b'r' | b't'] | [.., b'\\', b'u', _, _, _, _]);
    text.last().is_some_and(u8::is_ascii_alphanumeric) && !is_escape
}

impl Format {
    /// The number of bytes between the prefix and the value.
    fn gap_before_value(&self, rest: &str) -> Option<usize> {
        let count = |test: fn(&u8) -> bool| rest.bytes().take(64).take_while(test).count();
        match self.kind {
            AwsSecretKey => Some(count(|byte| b" =:\"'\\".contains(byte))),
            Password => {
                let user = count(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte));
                rest[user..].starts_with(':').then_some(user + 1)
            }
            Token(_) | PrivateKey => Some(0),
        }
    }

    fn allows(&self, byte: u8) -> bool {
        byte.is_ascii_alphanumeric() || self.punctuation.as_bytes().contains(&byte)
    }
}

fn token_length(format: &Format, rest: &str) -> Option<usize> {
    let length = rest.bytes().take(format.length.end() + 1).take_while(|byte| format.allows(*byte)).count();
    (format.length.contains(&length) && looks_random(&rest[..length])).then_some(length)
}

fn password_length(format: &Format, rest: &str) -> Option<usize> {
    let whole = url_password(rest);
    if let Some(length) = token_length(format, rest) {
        return Some(whole.map_or(length, |whole| whole.len().max(length)));
    }
    let password = whole?;
    let is_real = password.len() >= *format.length.start()
        && !password.bytes().all(|byte| format.allows(byte))
        && !is_password_placeholder(password)
        && looks_random(password);
    is_real.then_some(password.len())
}

/// The text up to the `@` before the host, if `rest` follows the `user:` of a URL.
fn url_password(rest: &str) -> Option<&str> {
    const MAX_LEN: usize = 512;
    let url = &rest[..rest.bytes().take(MAX_LEN).take_while(u8::is_ascii_graphic).count()];
    let url = url.split_once("://").map_or(url, |(before_next_url, _)| before_next_url);
    // In `host:5432/db?user=a@b`, the colon starts a port.
    let after_digits = url.trim_start_matches(|c: char| c.is_ascii_digit());
    if (4..=5).contains(&(url.len() - after_digits.len())) && after_digits.starts_with(['/', '?', ',']) {
        return None;
    }
    // Both the password and the query may hold an `@`, so prefer the first that a clear host name follows.
    let is_before_host = |at: &usize| {
        let rest = &url[at + 1..];
        let after_host = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c));
        let host = &rest[..rest.len() - after_host.len()];
        (host.contains(['.', ':']) || host == "localhost")
            && (after_host.is_empty() || after_host.starts_with(['/', '?', ',', '"', '\'', '`']))
    };
    let end = url.match_indices('@').map(|(at, _)| at).find(is_before_host).or_else(|| url.rfind('@'))?;
    Some(&url[..end])
}

/// Whether a password is a variable, a template's slot, or a spelling of the word "password".
fn is_password_placeholder(password: &str) -> bool {
    const WRAPPERS: [(char, char); 7] =
        [('{', '}'), ('<', '>'), ('[', ']'), ('(', ')'), ('%', '%'), ('"', '"'), ('\'', '\'')];
    const SLOTS: [(&str, char); 6] = [("${", '}'), ("$(", ')'), ("%(", ')'), ("#{", '}'), ("{{", '}'), ("<%", '>')];
    let is_wrapped = WRAPPERS.iter().any(|(open, close)| password.starts_with(*open) && password.ends_with(*close));
    let has_slot =
        SLOTS.iter().any(|(open, close)| password.split_once(open).is_some_and(|(_, rest)| rest.contains(*close)));
    let is_variable = password.strip_prefix('$').is_some_and(|name| {
        let is_mixed = name.contains(char::is_lowercase) && name.contains(char::is_numeric);
        !is_mixed && name.chars().all(|c| c.is_alphanumeric() || "_:.".contains(c))
    });
    let letters = password.to_ascii_lowercase().replace(['@', '4'], "a").replace(['$', '5'], "s").replace('3', "e");
    is_wrapped
        || has_slot
        || is_variable
        || ["pass", "secret", "change", "..."].iter().any(|word| letters.contains(word))
}

/// A key is lines of Base64, also when a JSON string holds them with `\n` between.
fn key_length(format: &Format, rest: &str) -> Option<usize> {
    let is_gap = |byte: u8| byte.is_ascii_whitespace() || byte == b'\\';
    let length =
        rest.bytes().take(*format.length.end()).take_while(|byte| format.allows(*byte) || is_gap(*byte)).count();
    let longest = rest[..length].split(|c: char| is_gap(c as u8)).max_by_key(|line| line.len())?;
    (longest.len() >= *format.length.start() && distinct_bytes(longest) >= 16).then_some(length)
}

fn distinct_bytes(value: &str) -> usize {
    value.bytes().fold(0_u128, |seen, byte| seen | 1 << (byte & 127)).count_ones() as usize
}

/// Placeholders are words, repeats or runs of the alphabet; issued values are none of these.
fn looks_random(value: &str) -> bool {
    const WORDS: [&str; 11] =
        ["example", "your", "xxxx", "placeholder", "dummy", "sample", "redacted", "fake", "secret", "replace", "test"];
    let lower = value.to_ascii_lowercase();
    let longest_run = |step: u8| {
        let runs = lower.as_bytes().chunk_by(|a, b| a.wrapping_add(step) == *b);
        runs.map(<[u8]>::len).max().unwrap_or(0)
    };
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let letters: Vec<u8> = value.bytes().filter(u8::is_ascii_alphanumeric).collect();
    let changes_class = letters.chunk_by(|a, b| class(a) == class(b)).count() > value.len() / 8;
    let is_short_and_upper = value.len() <= 16 && !value.contains(|c: char| c.is_ascii_lowercase());
    !WORDS.iter().any(|word| lower.contains(word))
        && distinct_bytes(value) >= 9
        && longest_run(0) < 6
        && longest_run(1) < 6
        && (changes_class || is_short_and_upper)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_prefix_is_found() {
        for (format, padding) in FORMATS.iter().flat_map(|format| [(format, 0), (format, 100)]) {
            let text = format!("{0}{1}{0}", " ".repeat(padding), format.prefix);
            let found: Vec<_> = prefixes(&text).map(|(found, span)| (found.prefix, span.start)).collect();
            assert_eq!(found.first(), Some(&(format.prefix, padding)));
        }
    }

    /// Joined at run time, so that secret scanners find nothing in this file.
    fn token(prefix: &str, length: usize) -> String {
        let value = "q7Rv2LmZ9cKd4WbT8nYh3JfP6sGa1XeU5".chars().cycle().take(length);
        prefix.chars().chain(value).collect()
    }

    #[test]
    fn every_format_is_found_and_masked_in_place() {
        for format in &FORMATS {
            let length = *format.length.start();
            let prefix = format!("{}{}", format.prefix, if format.kind == Password { "app:" } else { "" });
            let text = format!("키 = \"{}\".", token(&prefix, length));
            assert_eq!(redact(&text), format!("키 = \"{prefix}{}\".", "*".repeat(length)));
        }
    }

    #[test]
    fn a_password_is_masked_whatever_punctuation_it_holds() {
        for punctuation in ('!'..='~').filter(char::is_ascii_punctuation) {
            for (length, host) in [(5, "db.acme.io/app?user=a@b.io"), (16, "db:5432"), (16, "db")] {
                let password = format!("{}{punctuation}Rw84mPa3Vd", token("", length));
                let text = format!("Use mysql://app:{password}@{host} now.");
                assert_eq!(redact(&text), format!("Use mysql://app:{}@{host} now.", "*".repeat(password.len())));
            }
        }
    }

    #[test]
    fn placeholders_in_urls_are_not_passwords() {
        for password in [
            "${DB_Pw_2024_Prod}",
            "$PROD_DB2_KEY_V2",
            "$(Get-DbKey.V2.ps1)",
            "{cfg.Db2.AdminKey}",
            "<Db2-Admin-Key-1>",
            "%(Db2AdminKey1)s",
            "MyStr0ng!P@ssw0rd",
            "5432/Db2?role=Ab1&user=me",
            "pw@localhost/Db2?role=Ab1&user=me",
        ] {
            assert!(find(&format!("postgres://app:{password}@db.acme.io/app")).is_empty(), "{password}");
        }
    }

    #[test]
    fn placeholders_are_not_secrets() {
        for text in [
            format!("ghp_{}", "x".repeat(36)),
            format!("ghp_{}", "abcdefghijklmnopqrstuvwxyz0123456789"),
            format!("AKIA{}", "IOSFODNN7EXAMPLE"),
            "sk-ant-put-the-key-from-the-console-in-this-place".to_owned(),
            token("risk-", 40),
            format!("-----BEGIN {PRIVATE_KEY}\n...\n-----END {PRIVATE_KEY}\nThen restart the service"),
        ] {
            assert!(find(&text).is_empty(), "{text}");
        }
    }
}
