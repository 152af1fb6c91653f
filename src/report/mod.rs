//! Renders results as text for people and for programs. Each format has its own file.

pub mod audit;
mod ci_location;
pub mod compare;
pub mod concise;
pub mod diff;
pub mod doctor;
pub mod explain;
mod fingerprint;
mod full;
mod github;
mod gitlab;
mod groups;
pub mod hosts;
mod item;
pub mod json;
mod limit;
mod listing;
pub mod log;
mod markdown;
pub mod overview;
pub mod pack;
pub mod prompt;
pub mod remote;
pub mod safe_json;
mod sarif;
pub mod show;
pub mod split;
pub mod statistics;
pub mod style;
pub mod summary;
mod table;
pub mod tokens;
pub mod triggers;
pub mod upload;
pub mod uri;
pub mod width;

use item::Item;
pub use limit::within_limit;
use safe_json::SafeJson;
use width::Width;

use crate::engine::Report;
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
    /// Only the full format is fitted to `width`; programs read the others.
    pub fn render(self, report: &Report, width: Width) -> Rendered {
        let shown = within_limit(&report.diagnostics);
        match self {
            Self::Full => Rendered::Text(full::render(&shown.into_iter().map(Item::new).collect::<Vec<_>>(), width)),
            Self::Concise => Rendered::Text(concise::render(&shown)),
            Self::Json => Rendered::Json(json::render(report, &shown)),
            Self::Github => Rendered::WorkflowCommands(github::render(&shown)),
            Self::Sarif => Rendered::Json(sarif::render(report, &shown)),
            Self::Gitlab => Rendered::Json(gitlab::render(&shown)),
        }
    }
}
