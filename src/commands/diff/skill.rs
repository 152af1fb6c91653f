//! What changed in one skill.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;
use similar::{Algorithm, DiffTag};

use super::earlier::Difference;
use super::{CapabilityChanges, Change};
use crate::engine::{self, SuppressionComment, outcomes};
use crate::frontmatter::Frontmatter;
use crate::hosts::{Outcome, Target, Targets};
use crate::inspect::capabilities::of_skill;
use crate::inspect::cost::Cost;
use crate::package::skill::{File, Skill};
use crate::text::{secrets, words};
use crate::tokens::Tokenizer;

/// These have their own rows: as the name, the description, and capabilities.
const FIELDS_SHOWN_ELSEWHERE: [&str; 4] = ["name", "description", "allowed-tools", "hooks"];

pub struct SkillChange {
    pub change: Change,
    /// The last name and path that it had.
    pub name: String,
    pub path: PathBuf,
    /// Set if they differ from those.
    pub old_name: Option<String>,
    pub old_path: Option<PathBuf>,
    pub plugin: Option<PathBuf>,
    pub targets: Targets,
    pub description: [Option<String>; 2],
    pub fields: Vec<FieldChange>,
    /// `None` where there is no skill, or it cannot be read.
    pub tokens: [Option<Tokens>; 2],
    pub body_budget: usize,
    /// By their paths inside the skill.
    pub files: Vec<(String, Change)>,
    pub capabilities: CapabilityChanges,
    pub hosts: Vec<(Target, [Option<Outcome>; 2])>,
    /// Those that the change added.
    pub suppressions: Vec<SuppressionComment>,
    /// The declared version, if the content changed and it did not.
    pub unchanged_version: Option<String>,
    /// Whether the change also ignores or excludes the skill, so that `lint` no longer sees it.
    pub is_hidden: bool,
    /// The files that the change ignores or excludes. They count all the same.
    pub hidden_files: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tokens {
    pub metadata: usize,
    pub body: usize,
    pub resources: usize,
}

#[derive(Serialize)]
pub struct FieldChange {
    pub key: String,
    pub values: [Option<String>; 2],
}

impl SkillChange {
    /// `None` if nothing changed. `whole` are the `skills` with the files that would otherwise be missed, and `hidden`
    /// is what the change's own configs and ignore files leave out.
    pub fn new(
        difference: &Difference,
        skills: [Option<&Skill>; 2],
        whole: [Option<&Skill>; 2],
        hidden: Hidden,
        has_other_findings: bool,
    ) -> Option<Self> {
        let [old, new] = skills;
        let last = new.or(old)?;
        let files = changed_files(difference, whole[0], whole[1]);
        let old_path = old.map(|old| old.root.path().to_owned()).filter(|path| path != last.root.path());
        // The outcomes follow from the skill's files, its findings and its plugin's manifests.
        let [old_failure, new_failure] = skills.map(|skill| Some(format!("{:?}", skill?.root.location.not_loaded)));
        let may_differ = !files.is_empty() || old_path.is_some() || has_other_findings || old_failure != new_failure;
        let hosts = if may_differ { changed_hosts(skills) } else { Vec::new() };
        if files.is_empty() && hosts.is_empty() && old_path.is_none() && !hidden.is_skill && hidden.files.is_empty() {
            return None;
        }
        let [old_capabilities, new_capabilities] = whole.map(|skill| skill.map(of_skill).unwrap_or_default());
        let [old_version, new_version] = skills.map(|skill| skill?.frontmatter.declared_version().map(str::to_owned));
        Some(Self {
            change: Change::new(skills.map(|skill| skill.is_some())),
            name: last.name().to_owned(),
            path: last.root.path().to_owned(),
            old_name: old.map(|old| old.name().to_owned()).filter(|name| name != last.name()),
            old_path,
            plugin: last.root.location.any_plugin().map(PathBuf::from),
            targets: last.root.targets(),
            description: skills.map(|skill| skill?.frontmatter.text("description").map(str::to_owned)),
            fields: old.zip(new).map(|(old, new)| changed_fields(old, new)).unwrap_or_default(),
            tokens: skills.map(|skill| Tokens::new(skill?, last.root.host(), last.root.tokenizer())),
            body_budget: last.root.settings().limits.body_tokens,
            capabilities: CapabilityChanges::new(&old_capabilities, &new_capabilities),
            hosts,
            suppressions: added_suppressions(old, new),
            unchanged_version: new_version.filter(|new| !files.is_empty() && Some(new) == old_version.as_ref()),
            files,
            is_hidden: hidden.is_skill,
            hidden_files: hidden.files,
        })
    }

    pub fn has_new_content(&self) -> bool {
        !self.files.is_empty() || self.old_path.is_some()
    }

    pub fn is_renamed(&self) -> bool {
        self.old_name.is_some() || self.old_path.is_some()
    }
}

#[derive(Default)]
pub struct Hidden {
    pub is_skill: bool,
    pub files: Vec<String>,
}

impl Tokens {
    fn new(skill: &Skill, host: Target, tokenizer: Tokenizer) -> Option<Self> {
        let cost = Cost::new(skill, host, &|text| Ok(tokenizer.count(text))).ok()?;
        Some(Self { metadata: cost.metadata, body: cost.body, resources: cost.resource_tokens() })
    }
}

fn changed_files(difference: &Difference, old: Option<&Skill>, new: Option<&Skill>) -> Vec<(String, Change)> {
    let own_files = [old, new].into_iter().flatten().flat_map(Skill::own_files);
    let paths: BTreeSet<&str> = own_files.map(|(_, file)| file.path.as_str()).collect();
    let change = |path: &str| {
        let [before, after] = [old, new].map(|skill| Some((skill?, skill?.files.get(path)?)));
        match before.zip(after) {
            Some((before, after)) if is_same_file(difference, [before, after]) => None,
            _ => Some((path.to_owned(), Change::new([before.is_some(), after.is_some()]))),
        }
    };
    paths.into_iter().filter_map(change).collect()
}

fn is_same_file(difference: &Difference, files: [(&Skill, &File); 2]) -> bool {
    let [old_path, new_path] = files.map(|(skill, file)| skill.project()?.canonicalize(&file.origin).ok());
    if let Some(path) = new_path.filter(|path| Some(path) == old_path.as_ref()) {
        return !difference.contains(&path);
    }
    let [(_, old), (_, new)] = files;
    old.is_executable() == new.is_executable()
        && old.size() == new.size()
        && old.bytes().is_ok_and(|old| new.bytes().is_ok_and(|new| old == new))
}

fn changed_hosts(skills: [Option<&Skill>; 2]) -> Vec<(Target, [Option<Outcome>; 2])> {
    let sides = skills.map(|skill| skill.map(|skill| outcomes::for_hosts(skill, Targets::ALL)).unwrap_or_default());
    let outcomes = |index: usize| sides.each_ref().map(|hosts| hosts.get(index).map(|it| it.outcome));
    let all = Targets::ALL.iter().enumerate().map(|(index, host)| (host, outcomes(index)));
    all.filter(|(_, [old, new])| old != new).collect()
}

fn changed_fields(old: &Skill, new: &Skill) -> Vec<FieldChange> {
    let entries = [old, new].into_iter().flat_map(|skill| &skill.frontmatter.entries);
    let keys: BTreeSet<&str> =
        entries.map(|entry| entry.name()).filter(|key| !FIELDS_SHOWN_ELSEWHERE.contains(key)).collect();
    let value = |skill: &Skill, key: &str| {
        let entry = skill.frontmatter.entry(key)?;
        let lines = skill.text().get(Frontmatter::entry_lines(skill.text(), entry))?;
        Some(words::one_line(entry.value.text().or(lines.split_once(':').map(|(_, value)| value))?))
    };
    let change = |key: &str| FieldChange { key: key.to_owned(), values: [value(old, key), value(new, key)] };
    keys.into_iter().map(change).filter(|field| field.values[0] != field.values[1]).collect()
}

/// A comment that only moved within its file is not new.
fn added_suppressions(old: Option<&Skill>, new: Option<&Skill>) -> Vec<SuppressionComment> {
    let [mut old, mut new] = [old, new].map(|skill| skill.map(engine::suppression_comments).unwrap_or_default());
    new.retain(|comment| {
        let is_same = |other: &SuppressionComment| {
            (&other.path, &other.rule, other.is_for_file) == (&comment.path, &comment.rule, comment.is_for_file)
        };
        old.iter().position(is_same).map(|index| old.swap_remove(index)).is_none()
    });
    new
}

/// Longer texts are shown whole, because the time to compare them grows with the square of their length.
const MAX_WORDS: usize = 4_000;
/// An unchanged part that is shorter, between two changes, is easier to read as a part of them.
const MIN_SAME_BYTES: usize = 8;

#[derive(Debug, PartialEq, Eq)]
pub enum WordChange {
    Same(String),
    Changed { old: String, new: String },
}

pub fn compare(old: &str, new: &str) -> Vec<WordChange> {
    // Masked first, because a part of a secret would not be recognised.
    let [old, new] = [old, new].map(|text| words::one_line(&secrets::redact(text)));
    let (old_words, new_words) = (split(&old), split(&new));
    if old_words.len() + new_words.len() > MAX_WORDS {
        return vec![WordChange::Changed { old, new }];
    }
    let operations = similar::capture_diff_slices(Algorithm::Patience, &old_words, &new_words);
    let mut parts = Vec::new();
    for (index, operation) in operations.iter().enumerate() {
        let (old, new) = (old_words[operation.old_range()].concat(), new_words[operation.new_range()].concat());
        let is_between_changes = index > 0 && index + 1 < operations.len();
        if operation.tag() == DiffTag::Equal && !(is_between_changes && old.len() < MIN_SAME_BYTES) {
            parts.push(WordChange::Same(old));
        } else if let Some(WordChange::Changed { old: earlier_old, new: earlier_new }) = parts.last_mut() {
            *earlier_old += &old;
            *earlier_new += &new;
        } else {
            parts.push(WordChange::Changed { old, new });
        }
    }
    parts
}

/// Words, and each character between them. In scripts that have no spaces, each character is a word.
fn split(text: &str) -> Vec<&str> {
    let has_no_spaces = |c: char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..);
    let is_in_word = |c: char| (c.is_alphanumeric() || matches!(c, '-' | '_' | '\'')) && !has_no_spaces(c);
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
        words.push(&rest[..end]);
        rest = &rest[end..];
    }
    words
}
