//! Renders results as text for people and for programs. Each format has its own file.

mod ci;
pub mod concise;
pub mod escape;
mod full;
mod groups;
pub mod json;
pub mod patch;
pub mod safe_json;
mod sarif;
pub mod statistics;
pub mod style;
pub mod summary;
pub mod table;
pub mod width;

use foldhash::HashMap;

use crate::engine::Report;
use crate::engine::diagnostic::Diagnostic;
use crate::hosts::Severity;
use crate::limits;
use crate::text::safe::SafeText;
use groups::Item;
use safe_json::SafeJson;
use width::Width;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with its source line and what to do
    #[default]
    Full,
    /// One line for each finding
    Concise,
    /// One JSON document
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// A GitLab code-quality report
    Gitlab,
}

/// Findings in one of the formats. Each kind is printed in its own way.
#[derive(Debug, PartialEq, Eq)]
pub enum Rendered {
    /// Coloured text for people.
    Text(SafeText),
    /// Our own commands for the GitHub Actions runner. Commands in the skill's text are already disabled.
    WorkflowCommands(SafeText),
    Json(SafeJson),
}

impl Format {
    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Full | Self::Concise)
    }

    /// The findings, without a summary. Text for people is in colour, which the printer strips where it is not wanted.
    /// Only the full format is fitted to `width`; programs read the others.
    pub fn render(self, report: &Report, width: Width) -> Rendered {
        let shown = within_limit(&report.diagnostics);
        match self {
            Self::Full => Rendered::Text(full::render(&shown.into_iter().map(Item::new).collect::<Vec<_>>(), width)),
            Self::Concise => Rendered::Text(concise::render(&shown)),
            Self::Json => Rendered::Json(json::render(report, &shown)),
            Self::Github => Rendered::WorkflowCommands(ci::github(&shown)),
            Self::Sarif => Rendered::Json(sarif::render(report, &shown)),
            Self::Gitlab => Rendered::Json(ci::gitlab(&shown)),
        }
    }
}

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
