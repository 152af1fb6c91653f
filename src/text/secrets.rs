//! Finds credentials by their issuers' formats, and masks them for output.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::text::digest;

pub struct Secret {
    pub kind: &'static str,
    pub span: Range<usize>,
    /// The part of `span` after the issuer's prefix.
    pub value: Range<usize>,
}

struct Format {
    prefix: &'static str,
    kind: &'static str,
    /// What the value may hold besides letters and digits.
    punctuation: &'static str,
    length: RangeInclusive<usize>,
}

const fn format(
    prefix: &'static str,
    kind: &'static str,
    punctuation: &'static str,
    length: RangeInclusive<usize>,
) -> Format {
    Format { prefix, kind, punctuation, length }
}

/// Its prefix is a setting's name, as the key has none of its own.
const AWS_SECRET: &str = "an AWS secret key";
/// Its prefix is a URL's scheme, and the user's name follows.
const PASSWORD: &str = "a database password";
const PRIVATE_KEY: &str = "PRIVATE KEY-----";

#[rustfmt::skip]
static FORMATS: [Format; 43] = [
    format("sk-ant-",     "an Anthropic API key", "-_", 32..=200),
    format("sk-proj-",    "an OpenAI API key",    "-_", 32..=250),
    format("sk-svcacct-", "an OpenAI API key",    "-_", 32..=250),
    format("sk-or-v1-",   "an OpenRouter key",    "",   64..=64),
    format("sk-",         "an API key",           "",   32..=64),
    format("ghp_",        "a GitHub token",       "",   36..=40),
    format("gho_",        "a GitHub token",       "",   36..=40),
    format("ghs_",        "a GitHub token",       "",   36..=40),
    format("ghu_",        "a GitHub token",       "",   36..=40),
    format("github_pat_", "a GitHub token",       "_",  60..=100),
    format("glpat-",      "a GitLab token",       "-_.", 20..=80),
    format("AKIA",        "an AWS access key",    "",   16..=16),
    format("ASIA",        "an AWS access key",    "",   16..=16),
    format("secret_access_key", AWS_SECRET,       "+/", 40..=40),
    format("SECRET_ACCESS_KEY", AWS_SECRET,       "+/", 40..=40),
    format("AccountKey=", "an Azure storage key", "+/", 86..=86),
    format("GOCSPX-",     "a Google OAuth secret", "-_", 28..=28),
    format("AIza",        "a Google API key",     "-_", 35..=35),
    format("xoxb-",       "a Slack token",        "-",  30..=120),
    format("xoxp-",       "a Slack token",        "-",  30..=120),
    format("hooks.slack.com/services/", "a Slack webhook", "/", 42..=60),
    format("sk_live_",    "a Stripe key",         "",   24..=120),
    format("rk_live_",    "a Stripe key",         "",   24..=120),
    format("npm_",        "an npm token",         "",   36..=36),
    format("hf_",         "a Hugging Face token", "",   34..=34),
    format("pypi-AgE",    "a PyPI token",         "-_", 50..=400),
    format("whsec_",      "a webhook secret",     "",   32..=64),
    format("SG.",         "a SendGrid key",       "-_.", 66..=67),
    format("gsk_",        "a Groq key",           "",   48..=56),
    format("xai-",        "an xAI key",           "",   80..=80),
    format("pplx-",       "a Perplexity key",     "",   48..=48),
    format("dop_v1_",     "a DigitalOcean token", "",   64..=64),
    format("lin_api_",    "a Linear key",         "",   40..=40),
    format("ntn_",        "a Notion token",       "",   46..=46),
    format("shpat_",      "a Shopify token",      "",   32..=32),
    format("xapp-",       "a Slack token",        "-",  60..=120),
    format("discord.com/api/webhooks/", "a Discord webhook", "-_/", 80..=100),
    format("postgres://",    PASSWORD,            "-_%", 14..=80),
    format("postgresql://",  PASSWORD,            "-_%", 14..=80),
    format("mysql://",       PASSWORD,            "-_%", 14..=80),
    format("mongodb://",     PASSWORD,            "-_%", 14..=80),
    format("mongodb+srv://", PASSWORD,            "-_%", 14..=80),
    format(PRIVATE_KEY,   "a private key",        "+/=", 40..=16_000),
];

#[expect(clippy::expect_used, reason = "the patterns are constant, and a test builds them")]
static PREFIXES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let prefixes = FORMATS.iter().map(|format| format.prefix);
    AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(prefixes).expect("a few short patterns")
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
        let Some(start) = format.lead(&text[hit.end..]).map(|lead| hit.end + lead) else { continue };
        let rest = &text[start..];
        let length = if format.prefix == PRIVATE_KEY { key_length(format, rest) } else { token_length(format, rest) };
        found.extend(length.map(|length| Secret {
            kind: format.kind,
            span: hit.start..start + length,
            value: start..start + length,
        }));
    }
    found
}

/// `text` with each secret's value starred out. Offsets and lines stay as they were.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut redacted = Cow::Borrowed(text);
    for secret in find(text) {
        let stars = text[secret.value.clone()].replace(|c: char| c.is_ascii_graphic(), "*");
        redacted.to_mut().replace_range(secret.value, &stars);
    }
    redacted
}

/// Tells one secret from another without giving it away, however its lines are ended or indented.
pub fn digest(secret: &str) -> String {
    format!("sha256:{}", &digest::sha256_of_parts(&[&secret.replace(char::is_whitespace, "")])[..12])
}

/// The letters of an escape in JSON, such as `\n`, are no word.
fn ends_in_word(text: &[u8]) -> bool {
    let is_escape = matches!(text, [.., b'\\', b'b' | b'f' | b'n' | b'r' | b't'] | [.., b'\\', b'u', _, _, _, _]);
    text.last().is_some_and(u8::is_ascii_alphanumeric) && !is_escape
}

impl Format {
    /// How many bytes stand between the prefix and the value.
    fn lead(&self, rest: &str) -> Option<usize> {
        let count = |test: fn(&u8) -> bool| rest.bytes().take(64).take_while(test).count();
        match self.kind {
            AWS_SECRET => Some(count(|byte| b" =:\"'\\".contains(byte))),
            PASSWORD => {
                let user = count(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte));
                rest[user..].starts_with(':').then_some(user + 1)
            }
            _ => Some(0),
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

/// A key is lines of Base64, also when a JSON string holds them with `\n` between.
fn key_length(format: &Format, rest: &str) -> Option<usize> {
    let is_gap = |byte: u8| byte.is_ascii_whitespace() || byte == b'\\';
    let length =
        rest.bytes().take(*format.length.end()).take_while(|byte| format.allows(*byte) || is_gap(*byte)).count();
    let longest = rest[..length].split(|c: char| is_gap(c as u8)).max_by_key(|line| line.len())?;
    (longest.len() >= *format.length.start() && variety(longest) >= 16).then_some(length)
}

fn variety(value: &str) -> usize {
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
        && variety(value) >= 9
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
            let prefix = format!("{}{}", format.prefix, if format.kind == PASSWORD { "app:" } else { "" });
            let text = format!("키 = \"{}\".", token(&prefix, length));
            assert_eq!(redact(&text), format!("키 = \"{prefix}{}\".", "*".repeat(length)));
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
