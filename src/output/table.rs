//! A table with a row for each skill: its name, some cells, and its path if there is space.

use foldhash::HashMap;

use super::style::{DIM, pad, paint};
use super::width::{Width, cells, shorten};
use crate::text::safe::{SafeText, safe};

/// A valid name is never longer.
const MAX_NAME_CELLS: usize = crate::hosts::limits::NAME;
const MIN_NAME_CELLS: usize = 8;

pub struct SkillTable<'a> {
    width: Width,
    name_cells: usize,
    shows_paths: bool,
    name_counts: HashMap<&'a str, usize>,
}

impl<'a> SkillTable<'a> {
    /// `skills` are names and paths, and `middle_cells` is the width of what stands between the two.
    pub fn new(
        skills: impl Iterator<Item = (&'a str, &'a str)>,
        heading: &str,
        middle_cells: usize,
        width: Width,
    ) -> Self {
        let (mut longest_name, mut longest_path, mut name_counts) = (heading.len(), 0, HashMap::default());
        for (name, path) in skills {
            longest_name = longest_name.max(cells(&SafeText::line(name)).min(MAX_NAME_CELLS));
            longest_path = longest_path.max(cells(&SafeText::line(path)));
            *name_counts.entry(name).or_default() += 1;
        }
        let left = width.left_after(middle_cells + 2);
        let name_cells = longest_name.min(left.max(MIN_NAME_CELLS));
        Self { width, name_cells, shows_paths: longest_name + 2 + longest_path <= left, name_counts }
    }

    /// The width of the first column.
    pub fn name_cells(&self) -> usize {
        self.name_cells
    }

    /// A line that is not about one skill, such as the total.
    pub fn line(&self, name: &str, middle: &SafeText) -> SafeText {
        safe!("{}  {}", pad(shorten(&SafeText::line(name), self.name_cells), self.name_cells), middle)
    }

    pub fn headings(&self, name: &str, middle: &SafeText) -> SafeText {
        let line = self.line(name, middle);
        if self.shows_paths { line + safe!("  path") } else { trimmed(&line) }
    }

    pub fn row(&self, name: &str, middle: &SafeText, path: &str, note: SafeText) -> SafeText {
        let mut rest = Vec::new();
        // Only the path tells apart two skills with one name.
        if self.shows_paths || self.name_counts.get(name).is_some_and(|count| *count > 1) {
            rest.push(paint(DIM, path));
        }
        if !note.is_empty() {
            rest.push(note);
        }
        let line = self.line(name, middle);
        let line = if self.shows_paths { line } else { trimmed(&line) };
        self.width.append(line, "  ", &SafeText::join(rest, "  "))
    }
}

fn trimmed(line: &SafeText) -> SafeText {
    line.map(|line| line.trim_end().to_owned())
}
