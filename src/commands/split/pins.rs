//! What ties a part of the body to SKILL.md, or to the text around it.

use std::ops::Range;

use super::{Options, topics};
use crate::hosts::claude_code::body;
use crate::package::skill::Skill;
use crate::package::skill::markdown::Details;
use crate::package::skill::mentions::{self, Mention};
use crate::package::skill::outline;
use crate::paths;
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
    /// Where the headings start that other skills link to.
    linked: Vec<usize>,
    /// From the start of a line that opens a tag, to the last byte of the line that closes it.
    pub elements: Vec<Range<usize>>,
}

impl Pins {
    pub fn new(skill: &Skill, details: &Details, options: &Options) -> Self {
        let (text, start) = (skill.text(), skill.frontmatter.body_start());
        let commands = body::commands_in(text, &skill.frontmatter).into_iter();
        let mut fixed: Vec<_> = commands.map(|it| (it.span, "it has a load-time command".to_owned())).collect();
        let uses = |span: Range<usize>| (span.clone(), format!("it uses {}", quote(&text[span])));
        fixed.extend(rules::intended_arguments(skill).into_iter().map(uses));
        for marker in HOST_VARIABLES.into_iter().chain(["skillcheck: ignore-file"]) {
            fixed.extend(text.match_indices(marker).map(|(at, _)| uses(at..at + marker.len())));
        }
        // Claude Code attaches a file that SKILL.md names after `@`.
        let markdown = skill.main().markdown();
        let is_attached = |it: &Mention| {
            let is_projects = |path| !paths::extension(path).is_empty() && markdown.code_at(it.span.start).is_none();
            it.text.strip_prefix('@').is_some_and(|path| skill.files.get(path).is_some() || is_projects(path))
        };
        fixed.extend(mentions::scan(text, start).filter(is_attached).map(|it| uses(it.span)));
        let headings = outline::headings(text, markdown);
        for (index, heading) in headings.iter().enumerate().filter(|(_, it)| !markdown.fences.is_in_example(it.start)) {
            let title = details.title_at(heading.start);
            let end =
                headings[index + 1..].iter().find(|next| next.level <= heading.level).map_or(text.len(), |it| it.start);
            if options.keep.iter().any(|typed| is_title(typed, &title)) {
                fixed.push((heading.start..end, "you asked to keep it".to_owned()));
            } else if let Some(why) = topics::why_always_needed(&title)
                && options.sections.is_empty()
                && heading.level > 1
            {
                fixed.push((heading.start..end, why.to_owned()));
            }
        }
        fixed.sort_by_key(|(span, _)| span.start);
        let linked = options.linked_anchors.get(&skill.root.file);
        let anchors = outline::on_github(details.titles.iter()).into_iter();
        let linked =
            anchors.filter(|(_, anchor)| linked.is_some_and(|all| all.contains(anchor))).map(|(at, _)| at).collect();
        Self { fixed, linked, elements: elements(skill) }
    }

    /// Whether `offset` is in a fence or a pair of tags that shows a sample. A tag around much of the body is no sample.
    pub fn is_in_sample(&self, skill: &Skill, offset: usize) -> bool {
        let is_around = |element: &Range<usize>| element.contains(&offset) && element.len() < skill.body().len() / 3;
        skill.main().markdown().fences.is_in_example(offset) || self.elements.iter().any(is_around)
    }

    /// Why the text in `span` cannot move.
    pub fn reason(&self, span: &Range<usize>) -> Option<String> {
        let fixed = self.fixed.iter().find(|(pin, _)| pin.start < span.end && span.start < pin.end);
        if let Some((_, reason)) = fixed {
            return Some(reason.clone());
        }
        // A section's own heading stays, so a link to that goes on working.
        if self.linked.iter().any(|at| span.start < *at && *at < span.end) {
            return Some("another skill links to a heading in it".to_owned());
        }
        let is_cut = self.elements.iter().any(|it| span.contains(&it.start) != span.contains(&it.end));
        is_cut.then(|| "it holds only one of a pair of tags".to_owned())
    }
}

pub fn is_title(typed: &str, title: &str) -> bool {
    typed.trim_start_matches('#').trim().to_lowercase() == title.to_lowercase()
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
