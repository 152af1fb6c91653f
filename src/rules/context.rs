//! The input of a rule.

use std::ops::Range;

use crate::config::Settings;
use crate::skill::Skill;
use crate::skill::frontmatter::yaml::Node;
use crate::target::Targets;
use crate::text::lines;

/// What a rule may look at.
pub struct Context<'a> {
    pub skill: &'a Skill,
    pub settings: &'a Settings,
    /// A rule uses these only to avoid work or to choose its words. The effects of a finding decide its severity.
    pub targets: Targets,
}

impl Context<'_> {
    pub fn first_line(&self) -> Range<usize> {
        lines::line_at(self.skill.text(), 0)
    }

    /// The span to show for a field: the first line of its value, or the key if the value starts on a later line.
    pub fn value_span(&self, key: &str) -> Range<usize> {
        self.skill.frontmatter.entry(key).map_or(self.first_line(), |entry| {
            let line = lines::line_at(self.skill.text(), entry.key.span.start);
            let value = &entry.value.span;
            if value.is_empty() || !line.contains(&value.start) {
                entry.key.span.clone()
            } else {
                value.start..value.end.min(line.end)
            }
        })
    }

    /// The span of `part` in `node`, or the node's first line if quoting or folding has changed the text.
    pub fn span_in(&self, node: &Node, part: &str) -> Range<usize> {
        let found = self.skill.text()[node.span.clone()].find(part).map(|at| node.span.start + at);
        found.map_or_else(|| self.start_of(node), |at| at..at + part.len())
    }

    /// The first line of `node`.
    pub fn start_of(&self, node: &Node) -> Range<usize> {
        let span = &node.span;
        span.start..span.end.min(lines::line_at(self.skill.text(), span.start).end).max(span.start)
    }
}
