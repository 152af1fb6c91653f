//! Go to definition: finds the file that a link or a path refers to.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::package::skill::anchors::Anchors;
use crate::package::skill::links::Destination;
use crate::package::skill::{File, Skill, mentions, outline};
use crate::paths;
use crate::text::lines::{self, Position};

/// The file that `file` refers to at `offset`, and the line in it, counted from 0.
pub fn find(skill: &Skill, file: &Path, offset: usize) -> Option<(PathBuf, usize)> {
    let from = skill.files.get(&paths::relative(file, skill.folder()?))?;
    let (text, markdown) = (from.text(), from.markdown());
    let is_here = |span: &Range<usize>| (span.start..=span.end).contains(&offset);
    let links = markdown.links.iter().filter(|link| is_here(&link.whole) || is_here(&link.span));
    // A code span is tried whole, because a scan cannot find the ends of a name that has spaces or non-Latin letters.
    let code = markdown.code_at(offset).and_then(|code| text.get(code.span.clone()));
    let mention = mentions::scan(text, lines::line_at(text, offset).start).find(|mention| mention.span.end >= offset);
    let mut written = links
        .map(|link| link.destination.as_str())
        .chain(code.map(|code| code.trim_matches(['`', ' '])))
        .chain(mention.filter(|mention| is_here(&mention.span)).map(|mention| mention.text));
    written.find_map(|written| match skill.follow(from, written) {
        Destination::File(file, fragment) if !written.is_empty() => {
            Some((skill.locate(&file.path), line_of_heading(file, &fragment).unwrap_or(0)))
        }
        Destination::LeftOut(entry) if !entry.is_folder => Some((skill.locate(&entry.path), 0)),
        Destination::Outside(path) if skill.project().is_some_and(|project| project.is_file(&path)) => Some((path, 0)),
        _ => None,
    })
}

fn line_of_heading(file: &File, fragment: &str) -> Option<usize> {
    // Some fragments, such as the empty one, are valid in any text and name no heading.
    if !file.is_markdown() || Anchors::new("").contains(fragment) {
        return None;
    }
    let headings = outline::headings(file.text(), file.markdown());
    let heading = headings.iter().find(|heading| Anchors::new(&format!("# {}", heading.title)).contains(fragment))?;
    Some(Position::at(file.text(), heading.start).line - 1)
}
