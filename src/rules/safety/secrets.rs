//! Searches every file of a skill for secrets: text, binary data and archives.

use std::borrow::Cow;

use foldhash::HashSet;

use super::archives;
use crate::limits;
use crate::rules::{Check, Context, Finding, Rule, Subject, rule};
use crate::skill::{File, Skill};
use crate::text::secrets;
use crate::text::words::quote;

pub const EXPOSED_SECRET: Rule = rule!("exposed-secret", Check::Skill(exposed_secret));

fn exposed_secret(context: &Context) -> Vec<Finding> {
    let files = with_limit(context.skill).filter(|(_, fits)| *fits);
    files.flat_map(|(file, _)| secrets_in(file)).take(limits::FINDINGS_PER_RULE + 1).collect()
}

/// Whether only the search for secrets reads the file.
pub fn is_data(file: &File) -> bool {
    file.is_binary() || file.is_large_data()
}

/// The skill's files, and whether each is within the limit on the data that is searched.
pub fn with_limit(skill: &Skill) -> impl Iterator<Item = (&File, bool)> {
    let mut bytes_left = limits::SKILL_BYTES;
    skill.own_files().map(move |(_, file)| {
        let left = bytes_left.checked_sub(if is_data(file) { file.size() } else { 0 });
        bytes_left = left.unwrap_or(bytes_left);
        (file, left.is_some())
    })
}

/// `None` for a file that `unreadable-file` or `limit-exceeded` reports.
fn content(file: &File) -> Option<Cow<'_, [u8]>> {
    if is_data(file) || file.source().is_ok() { file.bytes().ok() } else { None }
}

pub fn secrets_in(file: &File) -> Vec<Finding> {
    let finding = |cause: String, secret: &str| {
        Finding::error(cause)
            .with_subject(Subject::from_secret(secret))
            .in_file(&file.path)
            .help("revoke it, and have the skill read it from an environment variable")
    };
    let text = file.text();
    let in_text = secrets::find(text).into_iter().take(limits::FINDINGS_PER_RULE + 1).map(|secret| {
        finding(format!("this looks like {}", secret.kind), &text[secret.span.clone()])
            .at(secret.span, "anyone who has the skill can read this")
    });
    let mut findings: Vec<Finding> = in_text.collect();
    // Plain UTF-8 holds nothing that its text does not show.
    let hides_more = |bytes: &Cow<[u8]>| bytes.len() != text.len() || memchr::memchr(0, bytes).is_some();
    let Some(bytes) = content(file).filter(hides_more) else { return findings };
    let mut seen: HashSet<String> = findings.iter().map(|found| found.subjects[0].text.clone()).collect();
    // The content is not kept, so a finding has no span, and names its line instead.
    let mut search = |entry: &str, bytes: &[u8]| {
        secrets::find_in_bytes(bytes, |kind, secret, line| {
            if findings.len() <= limits::FINDINGS_PER_RULE && seen.insert(Subject::from_secret(secret).text) {
                let of_entry = if entry.is_empty() { String::new() } else { format!(" of {}", quote(entry)) };
                findings.push(finding(format!("line {line}{of_entry} contains what looks like {kind}"), secret));
            }
        });
    };
    // `unsearched_archive` reports the error.
    let _ = archives::walk(&bytes, &mut search);
    findings
}

/// A finding of `nested-archive`, if the file is an archive that [`secrets_in`] cannot search completely.
pub fn unsearched_archive(file: &File) -> Option<Finding> {
    let error = archives::walk(&content(file)?, &mut |_, _| ()).err()?;
    let finding = Finding::warning(format!("{} was not fully searched for secrets: {error}", quote(&file.path)));
    Some(finding.subject([&file.path]).in_file(&file.path).help("unpack it, or leave it out with .skillignore"))
}
