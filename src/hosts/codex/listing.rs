//! Codex's listing of skills, as it is when `omit_skill_descriptions` is off.

use super::settings::OpenAiYaml;
use crate::hosts::budget::{Budget, Fit, Fitted, ListingLimit};
use crate::hosts::entry::{Installed, ListingEntry};
use crate::hosts::limits;
use crate::text::words;

pub const BYTES_PER_TOKEN: usize = 4;

pub const BUDGET: Budget = Budget {
    percent: 2,
    default_window: 272_000,
    unit: "bytes",
    window_size: |tokens| tokens.saturating_mul(BYTES_PER_TOKEN),
    bundled: &[("imagegen", 612), ("openai-docs", 672), ("skill-creator", 160), ("skill-installer", 284)],
    sort_key: |name| name.bytes().map(usize::from).collect(),
    fit,
    drops_descriptions: false,
};

pub fn entry(skill: Installed) -> ListingEntry {
    let (description, settings) = (words::one_line(skill.description()), OpenAiYaml::read(&skill));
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

fn fit(entries: &[&ListingEntry], limit: &ListingLimit) -> Fitted {
    let own: Vec<ListingEntry> = limit.bundled.iter().map(|(name, size)| bundled_entry(name, *size)).collect();
    let mut lines: Vec<Line> = own.iter().chain(entries.iter().copied()).map(Line::new).collect();
    let available = limit.size.saturating_sub(limit.reserved);
    let overflows = lines.iter().map(Line::whole_size).sum::<usize>() > available;
    if overflows {
        share_out(&mut lines, available);
    }
    let (own, lines) = lines.split_at(own.len());
    Fitted {
        bundled: limit.reserved + own.iter().map(Line::whole_size).sum::<usize>(),
        entries: lines
            .iter()
            .map(|line| (line.whole_size(), if overflows { line.fit() } else { Fit::Whole }))
            .collect(),
    }
}

/// Only the size of a bundled skill is known, so its description is filler.
fn bundled_entry(name: &str, size: usize) -> ListingEntry {
    let mut entry = ListingEntry::new(name, "");
    entry.location = Some(format!("(file: r0/{name}/SKILL.md)"));
    entry.description = "x".repeat(size.saturating_sub(entry.line().len() + "\n".len()));
    entry
}

/// One line of the listing while the budget is shared out.
struct Line<'a> {
    /// With no description, and before rounding.
    name_bytes: usize,
    description: &'a str,
    /// How many bytes of the description it gets; `None` if not even its name fits.
    kept: Option<usize>,
}

impl<'a> Line<'a> {
    fn new(entry: &'a ListingEntry) -> Self {
        let name_bytes = entry.line_without_description().len() + "\n".len();
        Self { name_bytes, description: &entry.description, kept: None }
    }

    /// Each line is rounded up to whole tokens.
    fn size(&self, kept: usize) -> usize {
        let description = if kept == 0 { 0 } else { " ".len() + kept };
        (self.name_bytes + description).next_multiple_of(BYTES_PER_TOKEN)
    }

    fn whole_size(&self) -> usize {
        self.size(self.description.len())
    }

    fn fit(&self) -> Fit {
        match self.kept {
            None => Fit::LeftOut,
            Some(kept) if kept == self.description.len() => Fit::Whole,
            Some(0) => Fit::NameOnly,
            Some(kept) => Fit::Shortened(self.description[..kept].chars().count()),
        }
    }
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
            let Some(kept) = line.kept.filter(|kept| *kept < line.description.len()) else { continue };
            let more = line.description.ceil_char_boundary(kept + 1);
            if let Some(rest) = left.checked_sub(line.size(more) - line.size(kept)) {
                (left, line.kept, has_grown) = (rest, Some(more), true);
            }
        }
    }
}
