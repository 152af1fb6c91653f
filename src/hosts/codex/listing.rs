//! Codex's listing of skills, as it is when `omit_skill_descriptions` is off.

use super::settings::Settings;
use crate::hosts::budget::{Budget, Overflow};
use crate::hosts::entry::{Installed, ListingEntry};
use crate::hosts::limits;
use crate::text::words;

pub const BYTES_PER_TOKEN: usize = 4;

pub const BUDGET: Budget = Budget {
    percent: 2,
    default_window: 272_000,
    unit: "bytes",
    window_size: |tokens| tokens.saturating_mul(BYTES_PER_TOKEN),
    // Each line is rounded up to whole tokens.
    line_size: |line| (line.len() + "\n".len()).next_multiple_of(BYTES_PER_TOKEN),
    bundled: &[("imagegen", 612), ("openai-docs", 672), ("skill-creator", 160), ("skill-installer", 284)],
    overflow: Overflow::ShortenDescriptions,
};

pub fn entry(skill: Installed) -> ListingEntry {
    let (description, settings) = (words::one_line(skill.description()), Settings::read(&skill));
    let mut entry = ListingEntry::new(skill.name(), &description).manual_only(settings.is_manual_only());
    // Codex numbers the skills folders. `r0` holds its own skills.
    entry.location = Some(format!("(file: r1/{}/SKILL.md)", skill.file.folder));
    if settings.is_for_other_products() {
        entry.unlisted_reason = Some("`policy.products` in agents/openai.yaml does not include `codex`");
    }
    if is_truncated(&description) { entry.truncate(limits::DESCRIPTION - "...".len(), "...") } else { entry }
}

pub fn is_truncated(description: &str) -> bool {
    words::one_line(description).chars().count() > limits::DESCRIPTION
}
