//! The size of a text, in the units that the body has limits for.

use crate::engine::diagnostic::Diagnostic;
use crate::hosts::limits::AGENT_PLUGIN_SKILL_BYTES;
use crate::package::skill::Skill;
use crate::text::lines;
use crate::text::words::{self, counted, number};
use crate::tokens::Tokenizer;

/// The rules for lines, tokens and bytes.
pub const SIZE_RULES: [&str; 3] = ["body-too-long", "body-too-many-tokens", "body-cut"];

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
        Self {
            lines: in_force(SIZE_RULES[0], body.lines, limits.body_lines),
            tokens: in_force(SIZE_RULES[1], body.tokens, limits.body_tokens),
            bytes: in_force(SIZE_RULES[2], body.bytes, bytes),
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
