//! Builds the files of a split, once the sections are chosen.

use std::collections::BTreeSet;
use std::ops::Range;

use super::phrases::escaped;
use super::relink::{Home, Relinker};
use super::sections::{Part, Section};
use super::{Body, SplitFile, names};
use crate::package::skill::Skill;
use crate::package::skill::links;
use crate::paths;
use crate::text::lines;

pub struct Draft {
    /// For each section, its file inside the skill.
    pub paths: Vec<String>,
    pub files: Vec<SplitFile>,
    /// The skill as it will be.
    pub skill: Skill,
}

impl Draft {
    /// `sections` are in the body's order, and do not overlap.
    pub(super) fn new(body: &Body, sections: &[&Section]) -> Self {
        let paths = names::paths(body, sections);
        let relinker = Relinker::new(body, sections, &paths);
        let composer = Composer { body, sections, paths: &paths, relinker, ending: lines::ending(body.text) };
        let mut mentioned = vec![Vec::new(); sections.len()];
        let (mut files, mut skill) = composer.build(&mentioned);
        // Only the result shows which files SKILL.md no longer names.
        let graph = skill.full_graph();
        for (index, file) in body.skill.own_files() {
            let Some(route) = body.graph.route(index).filter(|route| route.hops == 1) else { continue };
            let now = skill.files.index_of(&file.path).and_then(|index| graph.route(index));
            let is_kept = now.is_some_and(|now| now.hops == 1 && (now.is_named || !route.is_named));
            if let (false, Home::Reference(section)) = (is_kept, composer.relinker.home(route.span.start)) {
                let link = link_to(&file.path, route.is_named, &body.text[route.span.clone()]);
                if !mentioned[section].contains(&link) {
                    mentioned[section].push(link);
                }
            }
        }
        if mentioned.iter().any(|links| !links.is_empty()) {
            (files, skill) = composer.build(&mentioned);
        }
        Self { paths, files, skill }
    }
}

/// A link to the file at `path`, or to its folder if the `mention` named only that.
fn link_to(path: &str, is_named: bool, mention: &str) -> String {
    // A bare `README.md` may be the user's, and a link would say that it is the skill's.
    if path.eq_ignore_ascii_case("README.md") {
        return format!("`{path}`");
    }
    let is_mentioned = |folder: &&str| !is_named && mention.split('/').any(|part| part == paths::file_name(folder));
    let path = paths::folders_above(path).rfind(is_mentioned).map_or(path.to_owned(), |folder| format!("{folder}/"));
    let name = if path.ends_with('/') { &path } else { paths::file_name(&path) };
    format!("[{}]({})", escaped(name), links::escaped(&path))
}

struct Composer<'a> {
    body: &'a Body<'a>,
    sections: &'a [&'a Section],
    paths: &'a [String],
    relinker: Relinker<'a>,
    ending: &'static str,
}

impl Composer<'_> {
    fn build(&self, mentioned: &[Vec<String>]) -> (Vec<SplitFile>, Skill) {
        let skill = self.body.skill;
        let create = |(index, path): (usize, &String)| SplitFile {
            path: skill.locate(path),
            old: None,
            new: self.reference(index).into_bytes(),
        };
        let mut files: Vec<SplitFile> = self.paths.iter().enumerate().map(create).collect();
        for (file, text) in self.relinker.other_documents().into_iter().chain([(skill.main(), self.main(mentioned))]) {
            let Ok(old) = file.source() else { continue };
            files.extend(old.encode(&text).map(|new| SplitFile {
                path: file.origin.clone(),
                old: Some(old.clone()),
                new,
            }));
        }
        let changes = files.iter().map(|file| (file.path.clone(), file.new.clone())).collect();
        let result = Skill::load(&self.body.tree.with_changes(changes), &skill.root);
        (files, result)
    }

    fn main(&self, mentioned: &[Vec<String>]) -> String {
        let (mut text, mut kept, mut done) = (String::new(), Vec::new(), 0);
        for ((section, path), files) in self.sections.iter().zip(self.paths).zip(mentioned) {
            kept.push(done..section.content.start);
            text += &self.relinker.copy(done..section.content.start, Home::Main);
            text.extend([&self.body.phrases.pointer(section, path, files), self.ending]);
            done = section.content.end;
            // Otherwise the next line could continue this one, or underline it.
            if self.body.text[done..].lines().next().is_some_and(|next| !next.trim().is_empty()) {
                text += self.ending;
            }
        }
        kept.push(done..self.body.text.len());
        text += &self.relinker.copy(done..self.body.text.len(), Home::Main);
        self.with_definitions(text, kept, Home::Main)
    }

    fn reference(&self, index: usize) -> String {
        let (section, home) = (self.sections[index], Home::Reference(index));
        let mut text = self.relinker.copy(section.heading.clone(), home) + self.ending;
        let limit = self.body.skill.root.config.settings(&self.body.skill.locate(&self.paths[index])).limits;
        let content = self.relinker.copy(section.content.clone(), home);
        if lines::count(&text) + lines::count(&content) > limit.reference_lines {
            text += &self.contents(section);
        }
        text += &content;
        if !text.ends_with('\n') {
            text += self.ending;
        }
        self.with_definitions(text, vec![section.heading.clone(), section.content.clone()], home)
    }

    /// A list of the subsections, down to the first level that has more than two. Empty if there are none.
    fn contents(&self, section: &Section) -> String {
        let is_inside = |it: &&Section| it.part == Part::Whole && section.content.contains(&it.heading.start);
        let inner: Vec<&Section> = self.body.sections.iter().filter(is_inside).collect();
        let Some(top) = inner.iter().map(|it| it.level).min() else { return String::new() };
        let deepest = (top..6).find(|level| inner.iter().filter(|it| it.level <= *level).count() > 2).unwrap_or(6);
        let mut list = [self.body.phrases.contents, self.ending, self.ending].concat();
        let mut has_parent = false;
        for entry in inner.iter().filter(|it| it.level <= deepest) {
            has_parent |= entry.level == top;
            let indent = if has_parent && entry.level > top { "  " } else { "" };
            let anchor = self.relinker.new_anchor(entry.heading.start);
            list += &format!("{indent}- [{}](#{anchor}){}", escaped(&entry.title), self.ending);
        }
        // The rule ends the list, which a list or an indented block below it would otherwise join.
        [&list, self.ending, "---", self.ending, self.ending].concat()
    }

    /// `text`, made of these `parts` of the body, with a copy of each link definition that it uses and lacks.
    fn with_definitions(&self, mut text: String, mut parts: Vec<Range<usize>>, home: Home) -> String {
        let mut missing = BTreeSet::new();
        // A footnote may use further definitions.
        while let Some(part) = parts.pop() {
            for (_, definition) in self.body.details.uses.iter().filter(|(at, _)| part.contains(at)) {
                if self.relinker.home(definition.start) != home && missing.insert((definition.start, definition.end)) {
                    parts.push(definition.clone());
                }
            }
        }
        for (start, end) in missing {
            let missing_ending = if text.ends_with('\n') { "" } else { self.ending };
            text.extend([missing_ending, self.ending, self.relinker.copy(start..end, home).trim_end(), self.ending]);
        }
        text
    }
}
