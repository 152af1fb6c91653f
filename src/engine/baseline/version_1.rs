//! All that is needed to read baseline version 1, which releases 0.1.0 and 0.2.0 wrote.
//!
//! Its subjects were shortened, so the whole ones cannot be restored. Instead, a finding's subject is shortened in the
//! same way to find its entry. The entry keeps its version until a run that checks its file records the baseline again.

use std::ops::RangeInclusive;

use crate::hosts::Severity;
use crate::rules::Subject;
use crate::text::{secrets, words};

const MAX_PART_CHARS: usize = 120;
const MAX_SUBJECT_CHARS: usize = 500;

/// Release 0.1.0 gave a warning for some findings of these rules that are errors now.
const RAISED_RULES: [&str; 26] = [
    "byte-order-mark", "comment-cuts-value", "dashes-in-frontmatter", "description-too-long", "duplicate-key",
    "invalid-encoding", "invalid-manifest", "invalid-metadata", "invalid-name", "invalid-value", "invalid-yaml",
    "invisible-character", "line-endings", "malformed-delimiter", "misplaced-frontmatter", "missing-description",
    "missing-frontmatter", "missing-name", "misspelled-key", "name-too-long", "skill-file-name",
    "symlinked-skill-file", "unclosed-frontmatter", "undiscoverable-skill", "unsupported-yaml", "wrong-type",
];

/// The severity that an entry hides. Release 0.2.0 marked its files with `severities`, where that matters.
pub fn severity(rule: &str, stored: Severity, has_severities: bool) -> Severity {
    if !has_severities && RAISED_RULES.contains(&rule) { Severity::Error } else { stored }
}

/// The texts that may have been stored for `subject`, the most likely first.
pub fn subjects(rule: &str, subject: &Subject) -> Vec<RangeInclusive<String>> {
    let exactly = |text: &str| text.to_owned()..=text.to_owned();
    let parts: Vec<&str> = subject.parts.iter().map(String::as_str).collect();
    match (rule, parts.as_slice()) {
        // A manifest in UTF-16 was reported by its syntax error, if it had one.
        ("invalid-manifest", []) if subject.text.is_empty() => ["", ":", ", ]", ", }", "\""].map(exactly).into(),
        (_, []) => vec![exactly(words::head(&subject.text, MAX_SUBJECT_CHARS))],
        ("exposed-secret", [secret]) => {
            vec![exactly(&subject.text), exactly(&Subject::from_secret(without_password_end(secret)).text)]
        }
        ("invalid-manifest", [_, "skills"]) => vec![joined(&parts), exactly("skills")],
        ("invalid-yaml", [key, "`"]) => vec![joined(&[key])],
        ("archive-layout", names) if names.len() > 10 => vec![joined(&names[..9])],
        (_, parts) => vec![joined(parts)],
    }
}

/// Each part was shortened and lost its code spans. An unpaired backtick ended the subject, and release 0.1.0 stored
/// a piece of the message after it.
fn joined(parts: &[&str]) -> RangeInclusive<String> {
    let mut pieces: Vec<String> = Vec::new();
    let is_cut = parts.iter().any(|part| {
        let masked = secrets::redact(words::head(part, MAX_PART_CHARS * 4));
        let kept = words::head(&masked, MAX_PART_CHARS);
        let part = kept.replace("\r\n", " ").replace('\n', " ") + if kept.len() < masked.len() { "…" } else { "" };
        pieces.extend(part.split('`').step_by(2).map(str::to_owned));
        part.matches('`').count() % 2 == 1
    });
    let text = words::head(&words::printable(&pieces.join(" ")), MAX_SUBJECT_CHARS).to_owned();
    text.clone()..=if is_cut { format!("{text} {}", char::MAX) } else { text }
}

/// In `scheme://user:password`, most punctuation ended the password.
fn without_password_end(secret: &str) -> &str {
    let Some(password) = secret.splitn(3, ':').nth(2) else { return secret };
    let end = password.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_%".contains(c));
    &secret[..secret.len() - end.len()]
}
