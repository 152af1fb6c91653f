//! What a host tells the model about a skill before it is used, and the budget that all skills share.

use std::cmp::Reverse;

use serde::Serialize;

use super::limits;
use crate::skill::Skill;
use crate::target::Target;
use crate::text::{secrets, words};

/// Both hosts turn their share of the window into text at about this rate.
const BYTES_PER_TOKEN: usize = 4;

/// A host's size limit for the listing of one set of installed skills.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub host: Target,
    pub percent: usize,
    pub default_window: usize,
    pub unit: &'static str,
}

pub const BUDGETS: [Budget; 2] = [
    Budget { host: Target::ClaudeCode, percent: 1, default_window: 200_000, unit: "characters" },
    Budget { host: Target::Codex, percent: 2, default_window: 272_000, unit: "bytes" },
];

impl Budget {
    /// Measures a listing whose entries have these `costs`.
    pub fn usage(&self, window: Option<usize>, costs: impl Iterator<Item = usize>) -> ListingUsage {
        let window = window.unwrap_or(self.default_window);
        let mut entries: Vec<(usize, usize)> = costs.enumerate().filter(|(_, cost)| *cost > 0).collect();
        entries.sort_by_key(|(_, cost)| Reverse(*cost));
        ListingUsage {
            host: self.host,
            context_window: window,
            window_percent: self.percent,
            unit: self.unit,
            used: entries.iter().map(|(_, cost)| cost).sum(),
            budget: window.saturating_mul(BYTES_PER_TOKEN * self.percent) / 100,
            entries,
        }
    }

    /// The size of one entry: `- name: description` and a newline. The host's own markup is not known.
    pub fn cost(&self, entry: &ListingEntry) -> usize {
        let length = |text: &str| if self.host == Target::Codex { text.len() } else { text.chars().count() };
        if entry.is_listed { length(&entry.name) + length(&entry.description) + "- : \n".len() } else { 0 }
    }
}

/// How much of a [`Budget`] one set takes.
#[derive(Serialize)]
pub struct ListingUsage {
    pub host: Target,
    pub context_window: usize,
    pub window_percent: usize,
    pub unit: &'static str,
    pub used: usize,
    /// In `unit`s.
    #[serde(rename = "room")]
    pub budget: usize,
    /// The index and cost of each listed skill, largest first.
    #[serde(skip)]
    pub entries: Vec<(usize, usize)>,
}

impl ListingUsage {
    pub fn overflows(&self) -> bool {
        self.used > self.budget
    }

    /// Rounded up, so that it is over 100 exactly when the listing overflows.
    pub fn percent(&self) -> usize {
        (self.used * 100).div_ceil(self.budget.max(1))
    }
}

/// One skill in a host's listing, with fallbacks and truncation applied.
#[derive(Clone, Debug)]
pub struct ListingEntry {
    pub name: String,
    pub description: String,
    /// Whether the model is told about the skill at all.
    pub is_listed: bool,
    /// The characters that the host cuts off.
    pub truncated_chars: usize,
}

impl ListingEntry {
    pub fn new(skill: &Skill, host: Target) -> Self {
        let written = skill.frontmatter.text("description").unwrap_or_default();
        let name = if host == Target::VsCode { &skill.folder_name } else { skill.name() };
        let whole = match (host, skill.frontmatter.text("when_to_use")) {
            (Target::ClaudeCode, triggers) => {
                let first = if written.is_empty() { first_line(skill.body()) } else { written };
                triggers.map_or(first.to_owned(), |triggers| format!("{first} {triggers}"))
            }
            (Target::Codex, _) => words::one_line(written),
            (Target::VsCode, _) => without_tags(written),
            _ => written.to_owned(),
        };
        let length = whole.chars().count();
        let (kept, ellipsis) = match host {
            Target::ClaudeCode => (limits::CLAUDE_CODE_ENTRY, ""),
            Target::Codex if length > limits::DESCRIPTION => (limits::DESCRIPTION - 3, "..."),
            Target::VsCode => {
                let ends = whole.chars().scan(0, |units, character| {
                    *units += character.len_utf16();
                    Some(*units)
                });
                (ends.take_while(|units| *units <= limits::DESCRIPTION).count(), "")
            }
            _ => (length, ""),
        };
        // Secrets are masked first, because truncation could leave a secret too short to be recognised.
        let whole = if length > kept { secrets::redact(&whole) } else { whole.as_str().into() };
        Self {
            name: words::head(name, limits::DESCRIPTION).to_owned(),
            is_listed: !whole.is_empty() && model_may_invoke(skill, host),
            description: [words::head(&whole, kept), ellipsis].concat(),
            truncated_chars: length.saturating_sub(kept),
        }
    }
}

/// Claude Code uses this line as the description of a skill that has none.
pub fn first_line(body: &str) -> &str {
    body.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default()
}

pub fn model_may_invoke(skill: &Skill, host: Target) -> bool {
    match host {
        Target::Codex => skill.files.get("agents/openai.yaml").is_none_or(|file| {
            let setting = |line: &str| {
                line.trim().strip_prefix("allow_implicit_invocation:").map(|rest| rest.trim().starts_with("false"))
            };
            file.text().lines().find_map(setting) != Some(true)
        }),
        Target::ClaudeCode | Target::VsCode | Target::CopilotCli => {
            skill.frontmatter.flag("disable-model-invocation") != Some(true)
        }
        _ => true,
    }
}

/// The first thing in `text` that VS Code treats as a tag: anything in angle brackets.
pub fn find_brackets(text: &str) -> Option<&str> {
    let start = text.find('<')?;
    text[start..].find('>').map(|end| &text[start..=start + end])
}

fn without_tags(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, after)) = find_brackets(text).and_then(|tag| text.split_once(tag)) {
        kept.push_str(before);
        text = after;
    }
    kept + text
}
