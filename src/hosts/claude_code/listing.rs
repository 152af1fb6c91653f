//! Claude Code's listing of skills.

use crate::hosts::budget::Budget;
use crate::hosts::entry::{Installed, ListingEntry};
use crate::hosts::limits;

pub const BUDGET: Budget =
    Budget { percent: 1, default_window: 200_000, unit: "characters", size: |text| text.chars().count() };

pub fn entry(skill: Installed) -> ListingEntry {
    let written = skill.description();
    let description = if written.is_empty() { first_line(skill.file.body()) } else { written };
    let whole = match &skill.loaded.when_to_use {
        Some(triggers) => format!("{description} {triggers}"),
        None => description.to_owned(),
    };
    let entry = ListingEntry::new(skill.name(), &whole).manual_only(skill.loaded.is_manual_only);
    entry.truncate(limits::CLAUDE_CODE_ENTRY, "")
}

/// Claude Code uses this line as the description of a skill that has none.
pub fn first_line(body: &str) -> &str {
    body.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default()
}
