//! What a rule reports: a cause, its effect on each host, and what to do.

use std::ops::Range;
use std::path::PathBuf;

use crate::hosts::{Effects, HostKind, Outcome, Severity, Target, Targets};
use crate::package::skill::Skill;
use crate::text::edit::Edit;
use crate::text::{digest, words};

#[derive(Clone, Debug)]
pub struct Finding {
    /// A path inside the skill. `None` is its SKILL.md, and the empty path the skill as a whole.
    pub path: Option<String>,
    pub span: Option<Range<usize>>,
    /// What is wrong. The words may change between releases.
    pub cause: String,
    /// What identifies the finding in a baseline. With none, its rule and file alone identify it.
    pub subjects: Vec<Subject>,
    pub label: String,
    pub help: String,
    pub effects: Effects,
    /// The lowest severity, whatever the targets are.
    min_severity: Option<Severity>,
    warns_of_other_hosts: bool,
    /// Whether it is silent for the spec and for an installer, unless the user chose the targets.
    pub needs_chosen_target: bool,
    pub fix: Option<Fix>,
    pub is_fixed_by_adapt: bool,
    /// Whether it is an error in a bundle for any host, because nobody can repair the files in an archive.
    pub breaks_bundle: bool,
    /// Whether a part of the skill was not checked. No setting lets such a skill ship.
    pub is_unchecked: bool,
}

#[derive(Clone, Debug)]
pub struct Fix {
    /// What it does, as an editor's menu shows it.
    pub title: String,
    /// Whether it certainly keeps the meaning.
    pub is_safe: bool,
    pub change: FixAction,
    /// The only host that understands the result. The fix is dropped if the skill has other targets.
    pub only_for: Option<Target>,
}

/// What a fix does. It changes the file that its finding is in, unless it names another.
#[derive(Clone, Debug)]
pub enum FixAction {
    Edits(Vec<Edit>),
    /// Saves the same text as UTF-8 with no byte-order mark.
    SaveAsUtf8,
    /// Gives the file this name, in the same folder.
    Rename(&'static str),
    /// Links the documents at these paths from SKILL.md. [`Fix::for_skill`] turns it into edits.
    LinkDocuments(Vec<String>),
    /// Sets the executable bit of the file at this path inside the skill.
    MakeExecutable(String),
}

impl FixAction {
    /// The path inside the skill that it changes, if that is not the file of its finding.
    pub fn path<'a>(&'a self, skill_file: &'a str) -> Option<&'a str> {
        match self {
            Self::LinkDocuments(_) => Some(skill_file),
            Self::MakeExecutable(path) => Some(path),
            Self::Edits(_) | Self::SaveAsUtf8 | Self::Rename(_) => None,
        }
    }
}

impl Fix {
    pub fn new(title: impl Into<String>, is_safe: bool, change: FixAction) -> Self {
        Self { title: title.into(), is_safe, change, only_for: None }
    }

    /// The fix as it is applied to the file that it changes.
    pub fn for_skill(self, skill: &Skill) -> Self {
        let FixAction::LinkDocuments(paths) = &self.change else { return self };
        Self { change: FixAction::Edits(vec![super::body::link_list::edit(skill, paths)]), ..self }
    }

    pub fn safe_edits(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::new(title, true, FixAction::Edits(edits.into_iter().collect()))
    }

    pub fn unsafe_edits(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { is_safe: false, ..Self::safe_edits(title, edits) }
    }
}

impl Finding {
    /// A finding that is reported only if it affects one of the targets.
    pub fn on_hosts(effects: impl Into<Effects>, cause: impl Into<String>) -> Self {
        Self {
            path: None,
            span: None,
            cause: cause.into(),
            subjects: Vec::new(),
            label: String::new(),
            help: String::new(),
            effects: effects.into(),
            min_severity: None,
            warns_of_other_hosts: false,
            needs_chosen_target: false,
            fix: None,
            is_fixed_by_adapt: false,
            breaks_bundle: false,
            is_unchecked: false,
        }
    }

    /// A mistake whose fix has no drawback. It is a warning even if it affects only hosts that are not targets.
    pub fn mistake(effects: impl Into<Effects>, cause: impl Into<String>) -> Self {
        Self { warns_of_other_hosts: true, ..Self::on_hosts(effects, cause) }
    }

    pub fn warning(cause: impl Into<String>) -> Self {
        Self::on_hosts(Effects::NONE, cause).at_least(Severity::Warning)
    }

    pub fn error(cause: impl Into<String>) -> Self {
        Self::on_hosts(Effects::NONE, cause).at_least(Severity::Error)
    }

    pub fn at_least(self, severity: Severity) -> Self {
        Self { min_severity: Some(severity), ..self }
    }

    /// Hides the finding from the spec and from an installer, unless the user chose the targets.
    pub fn needs_chosen_target(self, needs_chosen_target: bool) -> Self {
        Self { needs_chosen_target, ..self }
    }

    pub fn in_file(self, path: &str) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    pub fn at(self, span: Range<usize>, label: impl Into<String>) -> Self {
        Self { span: Some(span), label: label.into(), ..self }
    }

    /// Identifies the finding by one subject, made of these names or values.
    pub fn subject<T: AsRef<str>>(self, parts: impl IntoIterator<Item = T>) -> Self {
        Self { subjects: vec![Subject::from_parts(parts)], ..self }
    }

    pub fn with_subject(self, subject: Subject) -> Self {
        Self { subjects: vec![subject], ..self }
    }

    /// For a finding that covers several problems. A baseline has an entry for each.
    pub fn subjects<T: Into<String>>(self, subjects: impl IntoIterator<Item = T>) -> Self {
        Self { subjects: subjects.into_iter().map(Subject::new).collect(), ..self }
    }

    /// Identifies the finding by whole files or folders, wherever it is shown.
    pub fn subject_files(self, files: impl IntoIterator<Item = PathBuf>) -> Self {
        let subject = |file| Subject { file: Some(file), ..Subject::default() };
        Self { subjects: files.into_iter().map(subject).collect(), ..self }
    }

    /// Says that `--adapt` resolves the finding in a bundle.
    pub fn fixed_by_adapt(self, is_fixed_by_adapt: bool) -> Self {
        Self { is_fixed_by_adapt, ..self }
    }

    pub fn breaks_bundle(self) -> Self {
        Self { breaks_bundle: true, ..self }
    }

    pub fn unchecked(self) -> Self {
        Self { is_unchecked: true, ..self.at_least(Severity::Error) }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    /// Its severity for these targets, and the hosts that its message should name. `None` if it is not reported.
    pub fn severity_and_hosts(&self, targets: Targets) -> Option<(Severity, Targets)> {
        let chosen = self.effects.hosts(|target, effect| targets.contains(target) && effect.severity.is_some());
        let only_spec = chosen.iter().all(|target| matches!(target.host().kind, HostKind::Standard { .. }));
        if !chosen.is_empty() {
            // The spec loads nothing itself, so the hosts that refuse the skill are named beside it.
            let refusing = self.effects.hosts(|_, effect| only_spec && effect.outcome == Outcome::Rejected);
            return Some((self.effects.severity(targets).max(self.min_severity)?, chosen.union(refusing)));
        }
        let others = self.effects.hosts(|_, effect| self.warns_of_other_hosts && effect.outcome >= Outcome::Altered);
        match self.min_severity {
            Some(severity) => Some((severity, others)),
            None if others.is_empty() => None,
            None => Some((Severity::Warning, others)),
        }
    }
}

/// Up to three items get a finding each. More items probably have one cause, so they share one finding.
pub fn in_groups<T>(items: &[T]) -> impl Iterator<Item = &[T]> {
    items.chunks(if items.len() > 3 { items.len() } else { 1 })
}

const MAX_CHARS: usize = 500;

/// What identifies a finding in baselines and fingerprints, together with its rule and file.
///
/// Users store subjects, so they contain no position, count or message text, and stay the same in every release.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// Absolute; `None` is the finding's own file.
    pub file: Option<PathBuf>,
    /// What distinguishes the finding from the rule's other findings in that file.
    pub text: String,
    /// The values that `text` was made from, if any. They are not masked, so they are never stored or shown.
    pub parts: Vec<String>,
}

impl Subject {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// One subject made of several names or values, on one line.
    pub fn from_parts<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> Self {
        let parts: Vec<String> = parts.into_iter().map(|part| part.as_ref().to_owned()).collect();
        Self { file: None, text: parts.join(" ").replace("\r\n", " ").replace('\n', " "), parts }
    }

    /// Identifies a secret without revealing it. Line endings and indentation do not change the result.
    pub fn from_secret(secret: &str) -> Self {
        Self { file: None, text: short_hash(&secret.replace(char::is_whitespace, "")), parts: vec![secret.to_owned()] }
    }

    /// Masks and escapes the text. A hash replaces the end of a long one, so that it still differs from all others.
    pub fn make_storable(&mut self) {
        let text = words::printable(&self.text);
        let start = words::head(&text, MAX_CHARS);
        self.text = if start.len() < text.len() { format!("{start} {}", short_hash(&text)) } else { text };
    }
}

fn short_hash(text: &str) -> String {
    format!("sha256:{}", &digest::sha256_of_parts(&[text])[..12])
}

/// The subject of a parser's error: what its message has in backticks. Parsers give these values in no other form.
pub fn from_parser_message(message: &str) -> String {
    message.split('`').skip(1).step_by(2).collect::<Vec<_>>().join(" ")
}
