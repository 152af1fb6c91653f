//! What ties a part of the body to SKILL.md, or to the text around it.

use std::ops::Range;

use crate::hosts::claude_code::body;
use crate::package::skill::{Skill, mentions};
use crate::rules;
use crate::text::lines;
use crate::text::words::quote;

/// What hosts replace in SKILL.md, and in no other file.
const HOST_VARIABLES: [&str; 10] = [
    "${CLAUDE_SKILL_DIR}", "${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_DATA}", "${CLAUDE_PROJECT_DIR}",
    "${CLAUDE_SESSION_ID}", "${CLAUDE_EFFORT}", "${user_config.", "${HERMES_SKILL_DIR}", "${HERMES_SESSION_ID}",
    "{baseDir}",
];

pub struct Pins {
    /// What works only in SKILL.md, in order, each with the reason.
    fixed: Vec<(Range<usize>, String)>,
    /// From the start of a line that opens a tag, to the last byte of the line that closes it.
    pub elements: Vec<Range<usize>>,
}

impl Pins {
    pub fn new(skill: &Skill) -> Self {
        let (text, start) = (skill.text(), skill.frontmatter.body_start());
        let commands = body::commands(text, start).into_iter();
        let mut fixed: Vec<_> = commands.map(|it| (it.span, "it has a load-time command".to_owned())).collect();
        let uses = |span: Range<usize>| (span.clone(), format!("it uses {}", quote(&text[span])));
        fixed.extend(rules::intended_arguments(skill).into_iter().map(uses));
        for marker in HOST_VARIABLES.into_iter().chain(["skillcheck: ignore-file"]) {
            fixed.extend(text.match_indices(marker).map(|(at, _)| uses(at..at + marker.len())));
        }
        // Claude Code attaches a file that SKILL.md names after `@`.
        let is_attached = |path: &str| path.strip_prefix('@').is_some_and(|path| skill.files.get(path).is_some());
        fixed.extend(mentions::scan(text, start).filter(|it| is_attached(it.text)).map(|it| uses(it.span)));
        fixed.sort_by_key(|(span, _)| span.start);
        Self { fixed, elements: elements(skill) }
    }

    /// Why the text in `span` cannot move.
    pub fn reason(&self, span: &Range<usize>) -> Option<String> {
        let fixed = self.fixed.iter().find(|(pin, _)| pin.start < span.end && span.start < pin.end);
        if let Some((_, reason)) = fixed {
            return Some(reason.clone());
        }
        let is_cut = self.elements.iter().any(|it| span.contains(&it.start) != span.contains(&it.end));
        is_cut.then(|| "it holds only one of a pair of tags".to_owned())
    }
}

/// Pairs such as `<example>` and `</example>` that start lines outside code.
fn elements(skill: &Skill) -> Vec<Range<usize>> {
    const MAX_DEPTH: usize = 100;
    let (text, markdown) = (skill.text(), skill.main().markdown());
    let mut open: Vec<(&str, usize)> = Vec::new();
    let mut elements = Vec::new();
    for (start, line) in lines::with_offsets(text).filter(|(start, _)| *start >= skill.frontmatter.body_start()) {
        let Some(tag) = line.trim_start().strip_prefix('<') else { continue };
        let name = tag.trim_start_matches('/').split(['>', ' ', '\t']).next().unwrap_or_default();
        if markdown.code_at(start + lines::indent(line)).is_some() {
            continue;
        }
        if !tag.starts_with('/') {
            if open.len() < MAX_DEPTH && !tag.starts_with('!') && !line.contains(&format!("</{name}>")) {
                open.push((name, start));
            }
        } else if let Some(index) = open.iter().rposition(|(opened, _)| *opened == name) {
            elements.push(open[index].1..start + line.len() - 1);
            open.truncate(index);
        }
    }
    elements
}
