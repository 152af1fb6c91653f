//! What is reported about one bundle. It holds none of the bundle's bytes.

use crate::engine::diagnostic::Diagnostic;
use crate::hosts::Severity;
use crate::package::discover::Root;
use crate::package::left_out::LeftOut;
use crate::paths;
use crate::text::words::counted;

#[derive(Default)]
pub struct Contents {
    /// The skill's path, as every output shows it.
    pub path: String,
    pub name: String,
    /// `metadata.version` or `version`, as typed.
    pub version: Option<String>,
    pub description: String,
    pub files: Vec<BundledFile>,
    pub left_out: Vec<LeftOut>,
    /// How the bundle differs from the skill on disk.
    pub changes: Vec<BundleChange>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether a warning stops the bundle too.
    pub is_strict: bool,
}

pub struct BundledFile {
    /// From the skill's folder in the archive.
    pub path: String,
    pub size: u64,
    pub is_executable: bool,
    /// Whether it is in a git repository that does not track it.
    pub is_untracked: bool,
}

pub struct BundleChange {
    pub what: String,
    pub loss: Option<Loss>,
}

/// A behaviour that the skill has in Claude Code, and that its bundle loses.
pub struct Loss {
    pub what: &'static str,
    /// Whether the model may now do what the author forbade.
    pub is_unsafe: bool,
}

impl Contents {
    /// For a skill that could not be bundled.
    pub fn unknown(root: &Root) -> Self {
        Self { path: paths::display(root.path()), name: paths::name_of(root.path()).to_owned(), ..Self::default() }
    }

    pub fn errors(&self) -> usize {
        self.count(Severity::Error)
    }

    pub fn failing_warnings(&self) -> usize {
        if self.is_strict { self.count(Severity::Warning) } else { 0 }
    }

    /// Whether the findings let the bundle ship.
    pub fn passes(&self) -> bool {
        self.errors() + self.failing_warnings() == 0
    }

    /// Why the bundle does not pass. Call it before the findings are moved to the run's report.
    pub fn failure(&self) -> String {
        match self.errors() {
            0 => format!("it has {}, and `--strict` allows none", counted(self.failing_warnings(), "warning")),
            errors => format!("it has {}", counted(errors, "error")),
        }
    }

    pub fn size(&self) -> u64 {
        self.files.iter().map(|file| file.size).fold(0, u64::saturating_add)
    }

    fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}

impl From<String> for BundleChange {
    fn from(what: String) -> Self {
        Self { what, loss: None }
    }
}
