//! Whether an edit below the frontmatter is certain. Apart from whitespace, only a path may change there.

use super::Safety;
use crate::package::skill::links::Destination;
use crate::package::skill::{File, Skill, mentions};
use crate::paths;
use crate::text::edit::Edit;
use crate::text::lines;

/// How far apart the wrong and the right half of an example may be.
const EXAMPLE_BYTES: usize = 120;

pub fn safety(skill: &Skill, file: &File, edit: &Edit) -> Safety {
    let text = file.text();
    if text[edit.span.clone()].trim() == edit.text.trim() {
        return Safety::Certain;
    }
    // The edit may cover only a part of the path.
    let (before, after) = lines::context(text, &edit.span);
    let line = [before, &edit.text, after].concat();
    let around = mentions::scan(&line, 0).find(|mention| mention.span.contains(&before.len()));
    let mut written = around.map(|mention| mention.text).into_iter().chain([edit.text.as_str()]);
    let Some(path) = written.find(|path| resolves(skill, file, path)) else { return Safety::Harmful };
    let (start, end) = (edit.span.start.saturating_sub(EXAMPLE_BYTES), edit.span.end + EXAMPLE_BYTES + path.len());
    let nearby = &text[text.ceil_char_boundary(start)..text.floor_char_boundary(end)];
    // Beside its corrected form, a wrong path may be there to show what not to write.
    if nearby.contains(path) && !file.markdown().is_in_link(edit.span.start) {
        Safety::Harmful
    } else {
        Safety::Certain
    }
}

fn resolves(skill: &Skill, file: &File, path: &str) -> bool {
    let is_bare_name = || skill.files.kept.iter().any(|file| paths::file_name(&file.path) == path);
    !path.contains("//")
        && (matches!(skill.follow(file, path), Destination::File(..) | Destination::Folder) || is_bare_name())
}
