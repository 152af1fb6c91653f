//! Limits how many findings are printed.

use foldhash::HashMap;

use crate::engine::diagnostic::Diagnostic;
use crate::limits;
use crate::target::Severity;

/// The findings within the limit for each rule and file.
pub fn shown(diagnostics: &[Diagnostic]) -> Vec<&Diagnostic> {
    let of_each_file = diagnostics.chunk_by(|a, b| a.file == b.file).flat_map(|of_file| {
        // Severities count apart, so that warnings never crowd out an error.
        let mut counts: HashMap<(&str, bool), usize> = HashMap::default();
        of_file.iter().filter(move |diagnostic| {
            let count = counts.entry((diagnostic.rule.name, diagnostic.severity == Severity::Error)).or_default();
            *count += 1;
            *count <= limits::FINDINGS_PER_RULE_AND_FILE
        })
    });
    of_each_file.collect()
}
