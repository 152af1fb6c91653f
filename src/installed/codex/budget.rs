//! Codex's budget for the user's config.

use std::path::{Path, PathBuf};

use super::config::Config;
use crate::hosts::ListingEntry;
use crate::hosts::codex::listing::{BUDGET, BYTES_PER_TOKEN};
use crate::installed::budget::Usage;
use crate::installed::skill::{Cause, InstalledSkill, Problem, Status};
use crate::text::words::{self, number};

const MAX_CONFIGURED_TOKENS: usize = 10_000;
/// The table of skills folders above the listing counts for the budget only beyond this size.
const FREE_TABLE_BYTES: usize = 142;
const HELP: &str = "turn off skills or plugins that you do not use, or raise `max_context_tokens` under `[skills]`";

pub struct Limit {
    budget: usize,
    omits_descriptions: bool,
    has_bundled: bool,
    /// What the table of skills folders takes from the budget.
    table_size: usize,
}

/// One line of the listing while the budget is shared out. Sizes are in bytes.
struct Line {
    /// With no description, and before rounding.
    name_bytes: usize,
    /// The offset of the end of each character of the description.
    ends: Vec<usize>,
    /// How many of those characters it gets; `None` if not even its name fits.
    kept: Option<usize>,
}

impl Line {
    fn new(entry: &ListingEntry, omits_description: bool) -> Self {
        let description = if omits_description { "" } else { &entry.description };
        let ends = description.char_indices().map(|(at, character)| at + character.len_utf8()).collect();
        Self { name_bytes: entry.line_without_description().len() + "\n".len(), ends, kept: None }
    }

    fn size(&self, chars: usize) -> usize {
        let description = chars.checked_sub(1).map_or(0, |last| self.ends[last] + " ".len());
        (self.name_bytes + description).next_multiple_of(BYTES_PER_TOKEN)
    }

    fn whole_size(&self) -> usize {
        self.size(self.ends.len())
    }
}

impl Limit {
    /// `roots` are the folders that have listed skills.
    pub fn new(config: &Config, home: &Path, mut roots: Vec<PathBuf>) -> Self {
        let window = config.number(&["model_context_window"]).unwrap_or(BUDGET.default_window);
        let configured = config.number(&["skills", "max_context_tokens"]).map(|max| max.min(MAX_CONFIGURED_TOKENS));
        let tokens = configured.unwrap_or(window.saturating_mul(BUDGET.percent) / 100);
        let is_on = |keys: &[&str]| config.file_that_turns_off(keys).is_none();
        let has_bundled = is_on(&["skills", "bundled", "enabled"]) && is_on(&["skills", "include_instructions"]);
        if has_bundled {
            roots.push(home.join("skills/.system"));
        }
        let rows = roots.iter().enumerate().map(|(index, root)| format!("- `r{index}` = `{}`\n", root.display()).len());
        Self {
            table_size: rows.sum::<usize>().saturating_sub(FREE_TABLE_BYTES).next_multiple_of(BYTES_PER_TOKEN),
            budget: tokens.saturating_mul(BYTES_PER_TOKEN),
            omits_descriptions: config.omits_descriptions(),
            has_bundled,
        }
    }

    pub fn apply(&self, offered: Vec<&mut InstalledSkill>) -> Usage {
        let mut lines = self.bundled_lines();
        let bundled_count = lines.len();
        let bundled = self.table_size + lines.iter().map(Line::whole_size).sum::<usize>();
        lines.extend(offered.iter().map(|skill| Line::new(&skill.entry, self.omits_descriptions)));
        let used = self.table_size + lines.iter().map(Line::whole_size).sum::<usize>();
        share_out(&mut lines, self.budget.saturating_sub(self.table_size));
        let over = number(used.saturating_sub(self.budget));
        for (skill, line) in offered.into_iter().zip(&lines[bundled_count..]) {
            skill.size = line.whole_size();
            let (status, result) = match line.kept {
                None => (Status::NotListed, "the skill is left out"),
                Some(_) if self.omits_descriptions => {
                    skill.status = Status::NameOnly;
                    continue;
                }
                Some(kept) if kept == line.ends.len() => continue,
                Some(0) => (Status::NameOnly, "the description is left out"),
                Some(kept) => {
                    skill.entry.description = shorten(&skill.entry.description, kept);
                    (Status::Listed, "the description is shortened")
                }
            };
            let reason = format!("the listing is {over} bytes over the budget, so {result}");
            skill.report(status, Problem::new(Cause::OverBudget, reason, HELP));
        }
        Usage { used, budget: Some(self.budget), bundled, unit: BUDGET.unit }
    }

    /// Only the sizes of the bundled skills are known, so their descriptions are filler.
    fn bundled_lines(&self) -> Vec<Line> {
        let line = |(name, size): &(&str, usize)| {
            let mut entry = ListingEntry::new(name, "");
            entry.location = Some(format!("(file: r0/{name}/SKILL.md)"));
            entry.description = "x".repeat(size.saturating_sub(entry.line().len() + "\n".len()));
            Line::new(&entry, self.omits_descriptions)
        };
        BUDGET.bundled.iter().filter(|_| self.has_bundled).map(line).collect()
    }
}

/// Secrets are masked first, because the cut could leave one too short to be recognised.
fn shorten(description: &str, chars: usize) -> String {
    words::head(&crate::text::secrets::redact(description), chars).to_owned()
}

/// Names come first, in order. If all fit, the descriptions grow in turns by one character.
fn share_out(lines: &mut [Line], mut left: usize) {
    for line in lines.iter_mut() {
        if let Some(rest) = left.checked_sub(line.size(0)) {
            (left, line.kept) = (rest, Some(0));
        }
    }
    let mut has_grown = lines.iter().all(|line| line.kept.is_some());
    while has_grown {
        has_grown = false;
        for line in lines.iter_mut() {
            let Some(kept) = line.kept.filter(|kept| *kept < line.ends.len()) else { continue };
            if let Some(rest) = left.checked_sub(line.size(kept + 1) - line.size(kept)) {
                (left, line.kept, has_grown) = (rest, Some(kept + 1), true);
            }
        }
    }
}
