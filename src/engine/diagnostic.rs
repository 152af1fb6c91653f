//! A finding with its severity settled and its place worked out, ready for any output.

use std::ops::Range;
use std::path::PathBuf;

use crate::paths;
use crate::rules::{Finding, Fix, Rule, Subject};
use crate::target::{Severity, Targets};
use crate::text::lines::{self, Position};
use crate::text::{secrets, words};

/// Its texts hold no secret, but may hold control characters, which each output escapes in its own way.
#[derive(Clone)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// What is wrong, and what happens because of it on each host.
    pub message: String,
    /// What baselines and fingerprints know it by; at least one. The subjects are safe to print.
    pub subjects: Vec<Subject>,
    pub help: String,
    /// The skill's path as shown; `None` for a manifest or a folder that is no skill.
    pub skill: Option<String>,
    /// The file or folder, absolute. A file of an archive lies below the archive's path.
    pub file: PathBuf,
    /// `None` for a finding about a whole file or folder.
    pub location: Option<Location>,
    pub fix: Option<Fix>,
    pub is_fixed_by_adapt: bool,
}

#[derive(Clone)]
pub struct Location {
    /// In bytes of the file's decoded text.
    #[cfg_attr(not(feature = "lsp"), allow(dead_code))]
    pub span: Range<usize>,
    pub start: Position,
    /// Just past the span, or past its first line.
    pub end: Position,
    pub label: String,
    /// The line, windowed and safe to print, and the part of that which the span covers.
    pub excerpt: (String, Range<usize>),
}

impl Diagnostic {
    /// The file as every output shows it.
    pub fn path(&self) -> String {
        paths::display(&self.file)
    }
}

/// Into the order of every output.
pub fn sort(diagnostics: &mut [Diagnostic]) {
    fn order(of: &Diagnostic) -> impl Ord + '_ {
        (of.file.as_os_str(), of.location.as_ref().map(|place| place.start), of.rule.name, &of.message)
    }
    diagnostics.sort_by(|a, b| order(a).cmp(&order(b)));
}

/// A finding that is to be reported.
pub struct Verdict {
    pub rule: &'static Rule,
    pub finding: Finding,
    pub severity: Severity,
    /// The hosts that its message names.
    pub hosts: Targets,
}

/// Locations the verdicts on one file, in a single pass over its `text`.
pub fn locate(mut verdicts: Vec<Verdict>, skill: Option<&str>, file: &std::path::Path, text: &str) -> Vec<Diagnostic> {
    verdicts.sort_by_key(|verdict| verdict.finding.span.as_ref().map(|span| span.start));
    // Masked before any window is cut, which could leave half a secret that nothing recognises.
    const PAST_ANY_WINDOW: usize = 2_000;
    let last =
        verdicts.iter().filter_map(|verdict| verdict.finding.span.as_ref()).map(|span| span.end.max(span.start)).max();
    let text = secrets::redact(&text[..last.map_or(0, |last| text.floor_char_boundary(last + PAST_ANY_WINDOW))]);
    let (mut offset, mut position) = (0, Position { line: 1, column: 1 });
    let diagnostics = verdicts.into_iter().map(|Verdict { rule, finding, severity, hosts }| {
        let place = finding.span.map(|span| {
            let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end.max(span.start));
            position = position.after(&text[offset..span.start]);
            offset = span.start;
            place(&text, span, position, secrets::redact(&finding.label).into_owned())
        });
        let mut message = secrets::redact(&finding.cause).into_owned();
        let subjects = subjects(finding.subjects, &message);
        let effect = finding.effects.describe(hosts);
        if !effect.is_empty() {
            message.extend(["; ", &effect]);
        }
        let help = secrets::redact(&finding.help).into_owned();
        Diagnostic {
            rule,
            severity,
            message,
            subjects,
            help,
            skill: skill.map(str::to_owned),
            file: file.to_owned(),
            location: place,
            fix: finding.fix,
            is_fixed_by_adapt: finding.is_fixed_by_adapt,
        }
    });
    diagnostics.collect()
}

fn subjects(mut named: Vec<Subject>, cause: &str) -> Vec<Subject> {
    const MAX_LEN: usize = 500;
    if named.is_empty() {
        let quoted: Vec<&str> = cause.split('`').skip(1).step_by(2).collect();
        named.push(Subject::new(quoted.join(" ")));
    }
    for fault in &mut named {
        fault.text = words::head(&words::printable(&fault.text), MAX_LEN).to_owned();
    }
    named
}

fn place(text: &str, span: Range<usize>, start: Position, label: String) -> Location {
    const WINDOW: usize = 100;
    const LEAD: usize = 40;
    let marked = text[span.clone()].lines().next().unwrap_or_default();
    let (before, after) = lines::context(text, &(span.start..span.start + marked.len()));
    let length = |part: &str| part.chars().count();
    let lead = WINDOW.saturating_sub(length(marked) + length(after)).max(LEAD).min(length(before));
    let shown_before = &before[words::head(before, length(before) - lead).len()..];
    let shown_marked = words::head(marked, WINDOW - lead);
    let shown_after = words::head(after, WINDOW - lead - length(shown_marked));
    let escape = |part: &str| words::escape(part, |c| c == '\t').into_owned();

    let mut excerpt =
        if shown_before.len() < before.len() { "…".to_owned() } else { String::new() } + &escape(shown_before);
    let marked_from = excerpt.len();
    excerpt += &escape(shown_marked);
    let marked_part = marked_from..excerpt.len();
    excerpt += &escape(shown_after);
    if shown_marked.len() + shown_after.len() < marked.len() + after.len() {
        excerpt.push('…');
    }
    Location { span, start, end: start.after(marked), label, excerpt: (excerpt, marked_part) }
}
