//! Rewrites links so that each leads to the same text as before.

use std::ops::Range;

use super::sections::Section;
use super::{Body, names};
use crate::package::skill::File;
use crate::package::skill::links::Destination;
use crate::package::skill::markdown::{Details, Link};
use crate::package::skill::outline::{self, Anchors};
use crate::paths;
use crate::text::edit::{self, Edit};

/// The file that a part of the body ends up in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Main,
    /// By the index of the moved section.
    Reference(usize),
}

pub struct Relinker<'a> {
    body: &'a Body<'a>,
    sections: &'a [&'a Section],
    paths: &'a [String],
    /// Where the new files go.
    folder: &'a str,
    /// The anchor of each heading before the split, by where the heading starts.
    old_anchors: Vec<(usize, String)>,
    /// The same after it, in order. A moved section's own heading counts as moved.
    new_anchors: Vec<(usize, String)>,
    /// For a fragment that matches no heading exactly: the anchors of each file, SKILL.md first.
    loose_anchors: Vec<(Home, Anchors)>,
}

impl<'a> Relinker<'a> {
    pub fn new(body: &'a Body, sections: &'a [&'a Section], paths: &'a [String]) -> Self {
        let headings = &body.details.titles;
        let stays = |at: &usize| !sections.iter().any(|section| section.content.contains(at));
        let mut new_anchors = outline::on_github(headings.iter().filter(|(at, _)| stays(at)));
        new_anchors.retain(|(at, _)| headed_by(sections, *at).is_none());
        let cuts: Vec<Edit> = sections.iter().map(|section| Edit::replace(section.content.clone(), "\n")).collect();
        let mut loose_anchors = vec![(Home::Main, Anchors::new(&edit::apply(body.text, &cuts)))];
        for (index, section) in sections.iter().enumerate() {
            let span =
                if section.is_passage() { section.content.start } else { section.heading.start }..section.content.end;
            new_anchors.extend(outline::on_github(headings.iter().filter(|(at, _)| span.contains(at))));
            loose_anchors.push((Home::Reference(index), Anchors::new(&body.text[span])));
        }
        new_anchors.sort();
        Self {
            body,
            sections,
            paths,
            folder: names::folder(body.skill),
            old_anchors: outline::on_github(headings.iter()),
            new_anchors,
            loose_anchors,
        }
    }

    pub fn home(&self, offset: usize) -> Home {
        self.sections.iter().position(|section| section.content.contains(&offset)).map_or(Home::Main, Home::Reference)
    }

    /// The anchor of the first heading at or after `offset`, in the file that it moves to.
    pub fn new_anchor(&self, offset: usize) -> &str {
        self.new_anchors.get(self.new_anchors.partition_point(|(at, _)| *at < offset)).map_or("", |(_, anchor)| anchor)
    }

    /// A part of SKILL.md, with its links as they must be in `home`.
    pub fn copy(&self, span: Range<usize>, home: Home) -> String {
        let main = self.body.skill.main();
        let inside =
            self.body.details.links.iter().filter(|it| span.start <= it.written.start && it.written.end <= span.end);
        let edits = inside.filter_map(|link| {
            let new = self.rewritten(main, link, self.path(home))?;
            Some(Edit::replace(link.written.start - span.start..link.written.end - span.start, new))
        });
        edit::apply(&self.body.text[span.clone()], &edits.collect::<Vec<_>>())
    }

    /// The new text of each other document that links to a heading that moves.
    pub fn other_documents(&self) -> Vec<(&'a File, String)> {
        let skill = self.body.skill;
        let link = format!("{}#", skill.main().path);
        let others = skill.own_files().filter(|(index, file)| *index != skill.main_index && !file.is_link);
        let linking = others.map(|(_, file)| file).filter(|file| file.is_markdown() && file.text().contains(&link));
        let rewrite = |file: &'a File| {
            let edit = |it: &Link| Some(Edit::replace(it.written.clone(), self.rewritten(file, it, &file.path)?));
            let edits: Vec<Edit> = Details::parse(file.text()).links.iter().filter_map(edit).collect();
            let text = edit::apply(file.text(), &edits);
            if text == file.text() { None } else { Some((file, text)) }
        };
        linking.filter_map(rewrite).collect()
    }

    /// The destination for a link that was in `from` and will be in the file at `path`; `None` if it stays as it is.
    fn rewritten(&self, from: &File, link: &Link, path: &str) -> Option<String> {
        let skill = self.body.skill;
        if from.markdown().fences.is_in_example(link.written.start) {
            return None;
        }
        let written = &from.text()[link.written.clone()];
        let is_relative = match skill.follow(from, &link.destination) {
            Destination::File(file, fragment) if file.path == skill.main().path && !fragment.is_empty() => {
                // A link that leads nowhere is left for its author to fix.
                let (home, anchor) = self.find(&fragment)?;
                let anchor = anchor.or_else(|| Some(written.split_once('#')?.1))?;
                if home == Home::Main && path == from.path {
                    return Some(format!("{}#{anchor}", written.split_once('#')?.0));
                }
                let file = if self.path(home) == path {
                    String::new()
                } else {
                    paths::link_from(paths::parent(path), self.path(home))
                };
                return Some(format!("{file}#{anchor}"));
            }
            Destination::Elsewhere => false,
            // Other missing targets are samples, or paths in the user's project.
            Destination::Missing(missing) => paths::escapes(&missing) || skill.may_get_shared_file(&missing),
            _ => !written.starts_with(['#', '$', '{', '<', '%']),
        };
        if !is_relative || path == from.path {
            return None;
        }
        let written = written.strip_prefix("./").unwrap_or(written);
        let beside = written.strip_prefix(self.folder).and_then(|rest| rest.strip_prefix('/'));
        Some(beside.filter(|rest| !rest.is_empty()).map_or_else(|| format!("../{written}"), str::to_owned))
    }

    /// Where a fragment of SKILL.md now is, and its new form if that differs.
    fn find(&self, fragment: &str) -> Option<(Home, Option<&str>)> {
        let Some((at, old)) = self.old_anchors.iter().find(|(_, anchor)| anchor == fragment) else {
            return self.loose_anchors.iter().find(|(_, all)| all.contains(fragment)).map(|(home, _)| (*home, None));
        };
        let own = headed_by(self.sections, *at);
        let new = self.new_anchor(*at);
        Some((own.map_or_else(|| self.home(*at), Home::Reference), (new != old).then_some(new)))
    }

    fn path(&self, home: Home) -> &str {
        match home {
            Home::Main => &self.body.skill.main().path,
            Home::Reference(index) => &self.paths[index],
        }
    }
}

/// The moved section whose heading is at `offset`. A link to the heading over a passage means the text that stays.
fn headed_by(sections: &[&Section], offset: usize) -> Option<usize> {
    sections.iter().position(|section| !section.is_passage() && section.heading.contains(&offset))
}
