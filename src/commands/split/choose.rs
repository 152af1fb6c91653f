//! Chooses the sections to move.

use anyhow::{Result, bail};

use super::material::Place;
use super::sections::{Part, Section, SectionRole};
use super::{Body, names};
use crate::engine::diagnostic::Diagnostic;
use crate::hosts::limits::AGENT_PLUGIN_SKILL_BYTES;
use crate::package::skill::Skill;
use crate::paths;
use crate::rules::SIZE_RULES;
use crate::text::lines;
use crate::text::words::{self, counted, number, quote};
use crate::tokens::Tokenizer;

/// A section that saves less than this part of a limit is short.
pub const SHORT_SHARE: f64 = 0.04;

/// Sections of one rank move only if all those of the ranks before it are not enough.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Long,
    Short,
    Passage,
    PassageInSteps,
    Frame,
}

/// A small set of reference sections that together save `needed`, in the body's order. If there is none, all that can move.
pub fn enough<'a>(body: &'a Body, needed: Size, limit: Size, kept: &[&Section]) -> Vec<&'a Section> {
    let rank = |section: &Section| match section.saving.share_of(limit) {
        _ if section.is_frame => Rank::Frame,
        _ if section.part == Part::Passage(Place::Steps) => Rank::PassageInSteps,
        _ if section.is_passage() => Rank::Passage,
        share if share < SHORT_SHARE => Rank::Short,
        _ => Rank::Long,
    };
    let worth = |section: &Section| section.saving.share_of(needed);
    let can_move = |it: &&Section| {
        let is_worth_a_file = it.saving.tokens > 0 || it.saving.lines > 2;
        it.pin.is_none()
            && it.role == SectionRole::Reference
            && !it.is_opening
            && is_worth_a_file
            && worth(it) > 0.0
            && !kept.iter().any(|kept| it.contains(kept))
    };
    let mut candidates: Vec<&Section> = body.sections.iter().filter(can_move).collect();
    candidates.sort_by(|a, b| rank(a).cmp(&rank(b)).then(worth(b).total_cmp(&worth(a))));
    let mut chosen: Vec<&Section> = Vec::new();
    for candidate in candidates {
        chosen = with(&chosen, candidate).unwrap_or(chosen);
        if needed.fits(saving(&chosen)) {
            break;
        }
    }
    // A large late choice can make earlier ones unnecessary.
    for index in (0..chosen.len()).rev() {
        if needed.fits(saving(&chosen).minus(chosen[index].saving)) {
            chosen.remove(index);
        }
    }
    chosen.sort_by_key(|section| section.content.start);
    chosen
}

pub fn saving(sections: &[&Section]) -> Size {
    sections.iter().fold(Size::default(), |sum, section| sum.plus(section.saving))
}

/// `chosen` with `section` in place of its own parts; `None` if it moves already.
fn with<'a>(chosen: &[&'a Section], section: &'a Section) -> Option<Vec<&'a Section>> {
    if chosen.iter().any(|other| other.contains(section)) {
        return None;
    }
    Some(chosen.iter().copied().filter(|other| !section.contains(other)).chain([section]).collect())
}

/// The sections that the user named, in the body's order, without those that have nothing left to move.
pub fn by_heading<'a>(body: &'a Body, headings: &[String]) -> Result<Vec<&'a Section>> {
    let all = || body.sections.iter().filter(|section| section.part == Part::Whole);
    let file = paths::display(&body.skill.root.file);
    let mut chosen = Vec::new();
    for typed in headings {
        let title = typed.trim_start_matches('#').trim().to_lowercase();
        let level = typed.len() - typed.trim_start_matches('#').len();
        let is_meant = |section: &&Section| {
            let written = body.text[section.heading.clone()].trim().trim_start_matches('#').trim();
            [&section.title, written].iter().any(|it| it.to_lowercase() == title) && [0, section.level].contains(&level)
        };
        match all().filter(is_meant).collect::<Vec<_>>()[..] {
            [section] if section.content.is_empty() || is_moved(body, section) => {}
            [section] => chosen = with(&chosen, section).unwrap_or(chosen),
            [] => {
                let nearest = words::nearest(&title, all().map(|section| section.title.as_str()));
                let help = nearest.map(|title| format!("; did you mean {}?", quote(title))).unwrap_or_default();
                bail!("{file} has no heading {}{help}", quote(typed));
            }
            ref several => bail!(
                "{file} has {} headings {}; add the `#` characters of the one you mean, or rename it",
                several.len(),
                quote(typed)
            ),
        }
    }
    chosen.sort_by_key(|section| section.content.start);
    Ok(chosen)
}

/// Whether all that is left of the section is a line that links to a reference, and link definitions.
fn is_moved(body: &Body, section: &Section) -> bool {
    let mut lines = body.text[section.content.clone()].lines();
    let link = format!("]({}/", names::folder(body.skill));
    lines.next().is_some_and(|line| line.contains(&link))
        && lines.all(|line| line.trim().is_empty() || (line.starts_with('[') && line.contains("]:")))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub lines: usize,
    pub tokens: usize,
    pub bytes: usize,
}

impl Size {
    /// As a limit, it allows any size.
    pub const UNLIMITED: usize = usize::MAX;

    pub(super) fn new(text: &str, tokenizer: Tokenizer) -> Self {
        Self { lines: lines::count(text), tokens: tokenizer.count(text.trim()), bytes: text.len() }
    }

    /// As the rules count. The limit on bytes is for the whole file.
    pub(super) fn of_body(skill: &Skill) -> Self {
        Self { bytes: skill.text().len(), ..Self::new(skill.body(), skill.root.tokenizer()) }
    }

    /// The skill's limits. One that the body exceeds with no finding was turned off, or is for other hosts.
    pub(super) fn limit(skill: &Skill, body: Self, findings: &[Diagnostic]) -> Self {
        let limits = skill.root.settings().limits;
        let bytes = if skill.root.location.is_in_agent_plugin { AGENT_PLUGIN_SKILL_BYTES } else { Self::UNLIMITED };
        let in_force = |rule: &str, size: usize, limit: usize| {
            if size <= limit || findings.iter().any(|it| it.rule.name == rule) { limit } else { Self::UNLIMITED }
        };
        let [of_tokens, of_lines, of_bytes] = SIZE_RULES;
        Self {
            lines: in_force(of_lines, body.lines, limits.body_lines),
            tokens: in_force(of_tokens, body.tokens, limits.body_tokens),
            bytes: in_force(of_bytes, body.bytes, bytes),
        }
    }

    pub fn fits(self, limit: Self) -> bool {
        self.minus(limit) == Self::default()
    }

    pub(super) fn plus(self, other: Self) -> Self {
        self.combine(other, usize::saturating_add)
    }

    pub(super) fn minus(self, other: Self) -> Self {
        self.combine(other, usize::saturating_sub)
    }

    /// What to aim for next, after an estimate of `saved` turned out `short` of this aim.
    pub(super) fn raised(self, saved: Self, short: Self) -> Self {
        let raised = saved.combine(short, |saved, short| if short > 0 { saved + short } else { 0 });
        self.combine(raised, usize::max)
    }

    /// The largest part of a limit that this takes. A limit of zero does not count.
    pub(super) fn share_of(self, limit: Self) -> f64 {
        let pairs = [(self.lines, limit.lines), (self.tokens, limit.tokens), (self.bytes, limit.bytes)];
        pairs
            .into_iter()
            .filter(|(_, limit)| *limit > 0)
            .map(|(size, limit)| size as f64 / limit as f64)
            .fold(0.0, f64::max)
    }

    /// Such as "612 lines (limit 500)", for each limit that is exceeded.
    pub fn describe_over(self, limit: Self) -> String {
        let all = [
            (self.lines, limit.lines, "line"),
            (self.tokens, limit.tokens, "token"),
            (self.bytes, limit.bytes, "byte"),
        ];
        let over = all.into_iter().filter(|(size, limit, _)| size > limit);
        words::list(over.map(|(size, limit, unit)| format!("{} (limit {})", counted(size, unit), number(limit))))
    }

    fn combine(self, other: Self, with: fn(usize, usize) -> usize) -> Self {
        Self {
            lines: with(self.lines, other.lines),
            tokens: with(self.tokens, other.tokens),
            bytes: with(self.bytes, other.bytes),
        }
    }
}
