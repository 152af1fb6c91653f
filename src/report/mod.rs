//! Findings as text for people and for programs, a file per format.

pub mod concise;
pub mod diff;
mod fingerprint;
mod full;
mod github;
mod gitlab;
pub mod hosts;
pub mod json;
mod listing;
pub mod log;
pub mod pack;
pub mod prompt;
pub mod safe_json;
mod sarif;
pub mod show;
pub mod statistics;
pub mod style;
pub mod summary;
pub mod tokens;
pub mod upload;

use foldhash::HashMap;
use safe_json::SafeJson;

use crate::engine::Report;
use crate::engine::diagnostic::Diagnostic;
use crate::limits;
use crate::target::Severity;
use crate::text::safe::SafeText;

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
    pub fn render(self, report: &Report) -> Rendered {
        let shown = shown(&report.diagnostics);
        match self {
            Self::Full => Rendered::Text(full::render(&shown)),
            Self::Concise => Rendered::Text(concise::render(&shown)),
            Self::Json => Rendered::Json(json::render(report, &shown)),
            Self::Github => Rendered::WorkflowCommands(github::render(&shown)),
            Self::Sarif => Rendered::Json(sarif::render(report, &shown)),
            Self::Gitlab => Rendered::Json(gitlab::render(&shown)),
        }
    }
}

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

/// `text` with its square brackets escaped, so that neither SARIF nor Markdown sees a link or an image in it.
fn without_links(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut backslashes = 0;
    for character in text.chars() {
        if matches!(character, '[' | ']') {
            // Those before it are doubled, or one of them would undo ours.
            escaped.extend(std::iter::repeat_n('\\', backslashes + 1));
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    escaped
}
