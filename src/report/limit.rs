//! Limits how many findings are printed.

use foldhash::HashMap;

use crate::engine::diagnostic::Diagnostic;
use crate::hosts::Severity;
use crate::limits;

/// The findings within the limit for each rule and file.
pub fn within_limit(diagnostics: &[Diagnostic]) -> Vec<&Diagnostic> {
    let kept = diagnostics.chunk_by(|a, b| a.file == b.file).flat_map(|in_file| {
        // Errors and warnings are counted separately, so that warnings never hide an error.
        let mut counts: HashMap<(&str, bool), usize> = HashMap::default();
        in_file.iter().filter(move |diagnostic| {
            let count = counts.entry((diagnostic.rule.name, diagnostic.severity == Severity::Error)).or_default();
            *count += 1;
            *count <= limits::FINDINGS_PER_RULE_AND_FILE
        })
    });
    kept.collect()
}
