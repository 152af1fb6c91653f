//! The input of a rule.

use std::ops::Range;

use super::finding::Finding;
use crate::config::Settings;
use crate::frontmatter::yaml::{MapEntry, Node};
use crate::hosts::condition::{Parsing, Yaml};
use crate::hosts::{Target, Targets};
use crate::package::discover::PluginArchive;
use crate::package::plugin::ClaudePlugin;
use crate::package::skill::files::Files;
use crate::package::skill::{File, Skill};
use crate::text::lines;
use crate::text::words::quote;

/// What a rule may look at.
pub struct Context<'a> {
    pub skill: &'a Skill,
    pub settings: &'a Settings,
    /// A rule uses these to avoid work, to choose its words, and to tell whether the skill ships alone. The effects of a
    /// finding decide its severity.
    pub targets: Targets,
}

/// A plugin's archive, with its files that are outside its skills.
pub struct PluginContext<'a> {
    pub archive: &'a PluginArchive,
    pub plugin: &'a ClaudePlugin,
    pub files: &'a Files,
}

impl PluginContext<'_> {
    pub fn each_file<T: IntoIterator<Item = Finding>>(&self, check: impl Fn(&File) -> T) -> Vec<Finding> {
        self.files.kept.iter().flat_map(check).collect()
    }
}

impl Context<'_> {
    /// Whether the user asked for the `spec` target. Otherwise it only stands for no host in particular.
    pub fn is_spec_chosen(&self) -> bool {
        self.settings.targets.is_some_and(|targets| targets.contains(Target::Spec))
    }

    pub fn first_line(&self) -> Range<usize> {
        lines::line_at(self.skill.text(), 0)
    }

    /// The end of a help line, for a skill without a description whose body starts with `first_line`.
    pub fn fallback_note(&self, first_line: &str) -> String {
        if !self.targets.contains(Target::ClaudeCode) || self.skill.skill_file().plugin.is_some() {
            return String::new();
        }
        format!("; until then, Claude Code describes the skill as {}", quote(first_line))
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

    /// The key and the lines of the top-level field at `offset`. Outside any field, that is no key and one line.
    pub fn field_at(&self, offset: usize) -> (&str, Range<usize>) {
        let (text, frontmatter) = (self.skill.text(), &self.skill.frontmatter);
        let line = lines::line_at(text, offset);
        let end = frontmatter.block.as_ref().map_or(0, |block| block.yaml.end);
        let line_start = |entry: &MapEntry| lines::line_at(text, entry.key.span.start).start;
        let next = frontmatter.entries.partition_point(|entry| entry.key.span.start <= line.end);
        match frontmatter.entries[..next].last() {
            Some(entry) if offset < end => {
                (entry.name(), line_start(entry)..frontmatter.entries.get(next).map_or(end, line_start))
            }
            _ => ("", line),
        }
    }

    /// A mistake in the field at `offset`.
    pub fn yaml(&self, mistake: Yaml, offset: usize) -> Parsing<'_> {
        let (key, field) = self.field_at(offset);
        Parsing::Yaml { mistake, key, lines: &self.skill.text()[field] }
    }

    /// The first line of `node`.
    pub fn start_of(&self, node: &Node) -> Range<usize> {
        lines::first_line_of(self.skill.text(), &node.span)
    }
}
