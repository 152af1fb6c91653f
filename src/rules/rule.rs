//! What a rule is, and what it may look at.

use std::ops::Range;
use std::path::Path;

use super::finding::Finding;
use super::sets::member::Member;
use crate::config::Settings;
use crate::discover::manifest::Manifest;
use crate::skill::Skill;
use crate::skill::frontmatter::yaml::Node;
use crate::target::Targets;
use crate::text::lines;

pub struct Rule {
    pub name: &'static str,
    /// The text of `rules/NAME.md`.
    pub page: &'static str,
    pub is_default: bool,
    /// Whether it checks an upload's limits on files. Most are known only from users' reports, so a config may turn it off.
    #[allow(dead_code)]
    pub is_upload_limit: bool,
    pub check: Check,
}

#[derive(Clone, Copy)]
pub enum Check {
    Skill(fn(&Context) -> Vec<Finding>),
    /// Sees the skills that are installed together, and says which of them each finding is for.
    Set(fn(&[&Member]) -> Vec<(usize, Finding)>),
    Manifest(fn(&Path, &Manifest) -> Vec<Finding>),
    /// Reported by the linter itself, once the other rules have run.
    Suppressions,
}

/// What a rule may look at.
pub struct Context<'a> {
    pub skill: &'a Skill,
    pub settings: &'a Settings,
    /// A rule uses these only to spare itself work or to choose its words; its effects decide the severity.
    pub targets: Targets,
}

/// A rule that is on by default, with its page.
macro_rules! rule {
    ($name:literal, $check:expr) => {
        $crate::rules::Rule {
            name: $name,
            page: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/", $name, ".md")),
            is_default: true,
            is_upload_limit: false,
            check: $check,
        }
    };
}
pub(super) use rule;

impl Rule {
    pub const fn opt_in(self) -> Self {
        Self { is_default: false, ..self }
    }

    pub const fn upload_limit(self) -> Self {
        Self { is_upload_limit: true, ..self }
    }

    /// The first paragraph of its page, on one line.
    pub fn summary(&self) -> String {
        let paragraph = self.page.lines().skip(2).take_while(|line| !line.is_empty());
        paragraph.collect::<Vec<_>>().join(" ")
    }
}

impl Context<'_> {
    pub fn first_line(&self) -> Range<usize> {
        lines::around(self.skill.text(), 0)
    }

    /// Where to point for a field's value: its first line, or the key where the value starts below it.
    pub fn value_span(&self, key: &str) -> Range<usize> {
        self.skill.frontmatter.entry(key).map_or(self.first_line(), |entry| {
            let line = lines::around(self.skill.text(), entry.key.span.start);
            let value = &entry.value.span;
            if value.is_empty() || !line.contains(&value.start) {
                entry.key.span.clone()
            } else {
                value.start..value.end.min(line.end)
            }
        })
    }

    /// Where `part` is written in `node`; the node's start, if quoting or folding hides it.
    pub fn span_in(&self, node: &Node, part: &str) -> Range<usize> {
        let found = self.skill.text()[node.span.clone()].find(part).map(|at| node.span.start + at);
        found.map_or_else(|| self.start_of(node), |at| at..at + part.len())
    }

    /// The first line of `node`.
    pub fn start_of(&self, node: &Node) -> Range<usize> {
        let span = &node.span;
        span.start..span.end.min(lines::around(self.skill.text(), span.start).end).max(span.start)
    }
}
