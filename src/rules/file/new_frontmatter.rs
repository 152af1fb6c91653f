//! The fix that writes frontmatter for a file that has none.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::frontmatter::{is_skill_field, write};
use crate::hosts::limits;
use crate::hosts::names::is_portable;
use crate::package::skill::Skill;
use crate::rules::Fix;
use crate::text::edit::Edit;
use crate::text::{lines, words};

/// A paragraph further down does not introduce the skill.
const MAX_SEARCHED_CHARS: usize = 4_000;

pub fn fix(skill: &Skill) -> Option<Fix> {
    let start = words::head(skill.text(), MAX_SEARCHED_CHARS);
    // Such an author wrote the fields, and left out only the dashes.
    if !is_portable(&skill.folder_name) || start.lines().take(5).any(is_skill_field) {
        return None;
    }
    let paragraph = words::one_line(&first_paragraph(start)?);
    let description = whole_sentences(&paragraph, limits::DESCRIPTION)?;
    if words::in_angle_brackets(description).is_some() {
        return None;
    }
    let [name, description] = [&skill.folder_name, description].map(write::scalar);
    let block = format!("---\nname: {name}\ndescription: {description}\n---\n\n");
    Some(Fix::unsafe_edits("Add frontmatter", [Edit::insert(0, block.replace('\n', lines::ending(start)))]))
}

/// The text of the first paragraph, without markup. Badges and `Label: value` lines do not count.
fn first_paragraph(text: &str) -> Option<String> {
    let mut paragraph = String::new();
    let (mut has_prose, mut is_in_link, mut is_in_image) = (false, false, false);
    for (event, span) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            // Steps or code that come first mean that the file has no introduction.
            Event::Start(Tag::List(_) | Tag::CodeBlock(_) | Tag::Table(_)) => return None,
            Event::Start(Tag::Paragraph) => (paragraph, has_prose) = (String::new(), false),
            Event::End(TagEnd::Paragraph) if has_prose && !is_labels(&text[span]) => return Some(paragraph),
            Event::Start(Tag::Link { .. }) => is_in_link = true,
            Event::End(TagEnd::Link) => is_in_link = false,
            Event::Start(Tag::Image { .. }) => is_in_image = true,
            Event::End(TagEnd::Image) => is_in_image = false,
            Event::Text(part) | Event::Code(part) | Event::InlineHtml(part) if !is_in_image => {
                has_prose |= !is_in_link && part.contains(char::is_alphabetic);
                paragraph += &part;
            }
            Event::SoftBreak | Event::HardBreak => paragraph.push(' '),
            _ => {}
        }
    }
    None
}

/// Whether each line starts with a label, as in `**Version**: 2`. One line alone must also be short.
fn is_labels(paragraph: &str) -> bool {
    let is_short = |text: &str| text.split_whitespace().count() <= 3;
    let has_label = |line: &str| line.split_once(':').is_some_and(|(label, _)| is_short(label));
    paragraph.lines().all(has_label) && (paragraph.lines().count() > 1 || (paragraph.is_ascii() && is_short(paragraph)))
}

/// All of `text` if it fits, or else those of its first sentences that do.
fn whole_sentences(text: &str, max_chars: usize) -> Option<&str> {
    let head = words::head(text, max_chars);
    if head == text {
        return Some(text);
    }
    let ends = [". ", "。"].into_iter().filter_map(|end| Some(head.rfind(end)? + end.trim_end().len()));
    ends.max().map(|end| &head[..end])
}
