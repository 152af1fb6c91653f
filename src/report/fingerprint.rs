//! The identity by which code-scanning services follow a finding from run to run.

use foldhash::HashMap;

use crate::engine::diagnostic::Diagnostic;
use crate::paths;
use crate::text::digest;

/// Each finding with a hash of what a baseline knows it by. Equal faults are numbered, so no two hashes are equal.
pub fn each<'a>(diagnostics: &[&'a Diagnostic]) -> Vec<(&'a Diagnostic, String)> {
    let mut seen: HashMap<_, usize> = HashMap::default();
    let with_fingerprint = |diagnostic: &&'a Diagnostic| {
        let first = diagnostic.subjects.first();
        let path = paths::display(first.and_then(|fault| fault.file.as_ref()).unwrap_or(&diagnostic.file));
        let (rule, subject) = (diagnostic.rule.name, first.map_or("", |fault| &fault.text));
        let count = seen.entry((path.clone(), rule, subject)).or_default();
        *count += 1;
        (*diagnostic, digest::sha256_of_parts(&[&path, rule, subject, &count.to_string()])[..32].to_owned())
    };
    diagnostics.iter().map(with_fingerprint).collect()
}
