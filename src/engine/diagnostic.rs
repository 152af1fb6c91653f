//! A finding with its severity, line and column, ready for any output.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::hosts::{Severity, Targets};
use crate::paths;
use crate::rules::{Finding, Fix, Rule, Subject};
use crate::text::lines::{self, Position};
use crate::text::{secrets, words};

/// The characters of a line that are shown, and how many of them come before the span.
const EXCERPT_CHARS: usize = 100;
const EXCERPT_LEAD_CHARS: usize = 40;
/// More bytes than an excerpt, and a secret that starts in it, need after the end of a span.
const MASKED_BYTES_AFTER_SPAN: usize = 2_000;

/// Its texts are as the rule wrote them. The types in `text::safe` mask and escape them for output.
#[derive(Clone)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// What is wrong, and what each host does because of it.
    pub message: String,
    /// What identifies it in baselines and fingerprints. There is at least one, and all are safe to store.
    pub subjects: Vec<Subject>,
    pub help: String,
    /// Absolute; `None` for a manifest, or a folder that is not a skill.
    pub skill: Option<PathBuf>,
    /// The file or folder, absolute. A file in an archive is below the archive's path.
    pub file: PathBuf,
    /// `None` for a finding about a whole file or folder.
    pub location: Option<Location>,
    pub fix: Option<Fix>,
    pub is_fixed_by_adapt: bool,
}

#[derive(Clone)]
pub struct Location {
    /// In bytes of the file's decoded text.
    pub span: Range<usize>,
    pub start: Position,
    /// Just past the span, or past its first line.
    pub end: Position,
    pub label: String,
    /// A part of the line that is safe to print, and the range in it that the span covers.
    pub excerpt: (String, Range<usize>),
}

/// A finding that will be reported.
pub struct ReportedFinding {
    pub rule: &'static Rule,
    pub finding: Finding,
    pub severity: Severity,
    /// The hosts that its message names.
    pub hosts: Targets,
}

impl Diagnostic {
    /// Moves it to `span` in `text`.
    pub fn move_to(&mut self, text: &str, span: Range<usize>) {
        let text = secrets::redact(text);
        let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
        let start = Position::at(&text, span.start);
        self.location = self.location.take().map(|old| Location::new(&text, span, start, old.label));
    }

    /// The file as every output shows it.
    pub fn path(&self) -> String {
        paths::display(&self.file)
    }
}

/// Sorts into the order of every output.
pub fn sort(diagnostics: &mut [Diagnostic]) {
    fn order(it: &Diagnostic) -> impl Ord + '_ {
        (it.file.as_os_str(), it.location.as_ref().map(|location| location.start), it.rule.name, &it.message)
    }
    diagnostics.sort_by(|a, b| order(a).cmp(&order(b)));
}

/// Gives the findings in one file their lines and columns, in a single pass over its `text`.
pub fn locate(mut findings: Vec<ReportedFinding>, skill: Option<&Path>, file: &Path, text: &str) -> Vec<Diagnostic> {
    findings.sort_by_key(|reported| reported.finding.span.as_ref().map(|span| span.start));
    let spans = findings.iter().filter_map(|reported| reported.finding.span.as_ref());
    let needed = spans.map(|span| span.end.max(span.start) + MASKED_BYTES_AFTER_SPAN).max().unwrap_or(0);
    // Masked before an excerpt is cut, because half a secret would not be recognised.
    let text = secrets::redact(&text[..text.floor_char_boundary(needed)]);
    let mut offset = 0;
    let mut position = Position { line: 1, column: 1 };
    let mut diagnostics = Vec::new();
    for ReportedFinding { rule, finding, severity, hosts } in findings {
        let location = finding.span.map(|span| {
            let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end.max(span.start));
            position = position.after(&text[offset..span.start]);
            offset = span.start;
            Location::new(&text, span, position, finding.label)
        });
        let effects = finding.effects.describe(hosts);
        diagnostics.push(Diagnostic {
            rule,
            severity,
            message: if effects.is_empty() { finding.cause } else { format!("{}; {effects}", finding.cause) },
            subjects: storable(finding.subjects),
            help: finding.help,
            skill: skill.map(Path::to_owned),
            file: file.to_owned(),
            location,
            fix: finding.fix,
            is_fixed_by_adapt: finding.is_fixed_by_adapt,
        });
    }
    diagnostics
}

fn storable(mut subjects: Vec<Subject>) -> Vec<Subject> {
    if subjects.is_empty() {
        subjects.push(Subject::default());
    }
    subjects.iter_mut().for_each(Subject::make_storable);
    subjects
}

impl Location {
    fn new(text: &str, span: Range<usize>, start: Position, label: String) -> Self {
        let spanned = text[span.clone()].lines().next().unwrap_or_default();
        let (before, after) = lines::context(text, &(span.start..span.start + spanned.len()));
        let length = |part: &str| part.chars().count();
        let unused = EXCERPT_CHARS.saturating_sub(length(spanned) + length(after));
        let lead = unused.max(EXCERPT_LEAD_CHARS).min(length(before));
        let shown_before = &before[words::head(before, length(before) - lead).len()..];
        let shown_spanned = words::head(spanned, EXCERPT_CHARS - lead);
        let shown_after = words::head(after, EXCERPT_CHARS - lead - length(shown_spanned));
        let escape = |part: &str| words::escape(part, |c| c == '\t').into_owned();
        let mut excerpt = String::from(if shown_before.len() < before.len() { "…" } else { "" });
        excerpt += &escape(shown_before);
        let span_start = excerpt.len();
        excerpt += &escape(shown_spanned);
        let in_excerpt = span_start..excerpt.len();
        excerpt += &escape(shown_after);
        if shown_spanned.len() + shown_after.len() < spanned.len() + after.len() {
            excerpt.push('…');
        }
        Self { span, start, end: start.after(spanned), label, excerpt: (excerpt, in_excerpt) }
    }
}
