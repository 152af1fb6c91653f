//! Findings and token counts, as short text for an agent.

use anyhow::{Result, bail};

use super::catalog::Catalog;
use crate::engine::Peers;
use crate::engine::diagnostic::Diagnostic;
use crate::hosts::Severity;
use crate::inspect::cost::Cost;
use crate::limits;
use crate::output::style::without_colours;
use crate::output::{concise, summary};
use crate::package::discover::{Found, Root};
use crate::text::safe::{SafeText, safe};
use crate::text::words::number;
use crate::tokens::Tokenizer;

/// The findings, skills or files that one reply lists.
const MAX_ENTRIES: usize = 30;

pub fn lint(roots: Vec<Root>, mut catalog: Catalog) -> Result<SafeText> {
    // Only served skills count as peers, because a finding quotes its peer.
    let peers = Peers::new(catalog.checker.tree(), &roots, catalog.roots);
    let report = catalog.checker.check(&Found { roots, ..Found::default() }, &peers);
    let failures = [&report.failures, report.baseline_errors()].concat();
    if !failures.is_empty() {
        bail!(failures.join("; "));
    }
    let mut findings: Vec<&Diagnostic> = report.diagnostics.iter().collect();
    findings.sort_by_key(|finding| finding.severity != Severity::Error);
    let with_help = |finding: &Diagnostic| match finding.help.as_str() {
        "" => concise::render(&[finding]),
        help => safe!("{}  help: {}\n", concise::render(&[finding]), help),
    };
    let mut reply = first_of(&findings, |finding| Ok(with_help(finding)))?;
    reply += summary::counts(&report);

    Ok(without_colours(&reply))
}

pub fn count(roots: &[Root], catalog: &Catalog) -> Result<SafeText> {
    first_of(roots, |root| {
        let tokenizer = root.tokenizer();
        let cost = Cost::estimate(&catalog.checker.load(root), tokenizer)?;
        let files = if roots.len() == 1 { &cost.resources[..] } else { &[] };
        Ok(safe!(
            "{} ({} tokens): metadata {}, body {} (budget {}), resources {}\n{}",
            cost.name,
            tokenizer.name(),
            cost.metadata,
            cost.body,
            cost.body_budget,
            cost.resource_tokens(),
            first_of(files, |resource| Ok(safe!("  {} {}\n", resource.file.in_skill, resource.tokens)))?
        ))
    })
}

pub fn count_text(text: &str) -> Result<SafeText> {
    if text.len() as u64 > limits::TEXT_FILE_BYTES {
        bail!("the text is not counted: {}", limits::too_large(text.len() as u64, limits::TEXT_FILE_BYTES));
    }
    let tokenizer = Tokenizer::default();
    Ok(safe!("{} tokens: {}", tokenizer.name(), tokenizer.count(text)))
}

/// The lines for the first entries, and the number of the rest.
fn first_of<T>(entries: &[T], lines: impl Fn(&T) -> Result<SafeText>) -> Result<SafeText> {
    let shown = entries.iter().take(MAX_ENTRIES).map(lines).collect::<Result<SafeText>>()?;
    Ok(match entries.len().saturating_sub(MAX_ENTRIES) {
        0 => shown,
        rest => shown + safe!("and {} more\n", number(rest)),
    })
}
