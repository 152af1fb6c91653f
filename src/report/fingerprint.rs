//! Fingerprints, which code-scanning services use to track a finding from run to run.

use foldhash::HashMap;

use super::ci_location::from_repository;
use crate::engine::diagnostic::Diagnostic;
use crate::text::digest;

/// Pairs each finding with a hash of its path, rule and subject, which also identify it in a baseline. Equal findings
/// are numbered, so all hashes differ.
pub fn with_fingerprints<'a>(diagnostics: &[&'a Diagnostic]) -> Vec<(&'a Diagnostic, String)> {
    let mut seen: HashMap<_, usize> = HashMap::default();
    let with_fingerprint = |diagnostic: &&'a Diagnostic| {
        let first = diagnostic.subjects.first();
        let path = from_repository(first.and_then(|subject| subject.file.as_ref()).unwrap_or(&diagnostic.file));
        let (rule, subject) = (diagnostic.rule.name, first.map_or("", |subject| &subject.text));
        let count = seen.entry((path.clone(), rule, subject)).or_default();
        *count += 1;
        (*diagnostic, digest::sha256_of_parts(&[&path, rule, subject, &count.to_string()])[..32].to_owned())
    };
    diagnostics.iter().map(with_fingerprint).collect()
}
