//! The `---` lines around the frontmatter.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{checkout, encoding};
use crate::frontmatter::{is_skill_field, write};
use crate::hosts::claude_code::listing;
use crate::hosts::condition::{Delimiter, Parsing};
use crate::hosts::limits;
use crate::hosts::names::is_portable;
use crate::package::skill::Skill;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, quote};

pub const MISSING_FRONTMATTER: Rule = rule!("missing-frontmatter", Check::Skill(missing_frontmatter)).about_loading();
pub const MISPLACED_FRONTMATTER: Rule =
    rule!("misplaced-frontmatter", Check::Skill(misplaced_frontmatter)).about_loading();
pub const MALFORMED_DELIMITER: Rule = rule!("malformed-delimiter", Check::Skill(malformed_delimiter)).about_loading();
pub const UNCLOSED_FRONTMATTER: Rule =
    rule!("unclosed-frontmatter", Check::Skill(unclosed_frontmatter)).about_loading();

fn missing_frontmatter(context: &Context) -> Vec<Finding> {
    let (skill, text) = (context.skill, context.skill.text());
    if !skill.is_readable() || skill.frontmatter.block.is_some() || encoding::has_lone_carriage_returns(text) {
        return Vec::new();
    }
    let first = listing::first_line(text);
    let is_link = checkout::link_target(skill.main(), skill.project()).is_some();
    let cause = match first {
        _ if is_link => format!("the file is a symlink to {} that was checked out as text", quote(text)),
        "" => "the file is empty".to_owned(),
        _ => "the file has no frontmatter".to_owned(),
    };
    let help = if is_link {
        checkout::SYMLINK_HELP
    } else if is_skill_field(first) {
        "put a line of `---` above the fields and another below them"
    } else {
        "start the file with `name:` and `description:` between two lines of `---`"
    };
    let fallback = if is_link || first.is_empty() { String::new() } else { context.fallback_note(first) };
    vec![
        Finding::mistake(Parsing::NoFrontmatter, cause)
            .subjects([""])
            .at(context.first_line(), "expected `---`")
            .help(format!("{help}{fallback}"))
            .fix(if is_link { None } else { fix(skill) }),
    ]
}

fn misplaced_frontmatter(context: &Context) -> Vec<Finding> {
    let text = context.skill.text();
    let Some(block) = context.skill.frontmatter.block.as_ref().filter(|block| block.opening.start > 0) else {
        return Vec::new();
    };
    let above = 0..block.opening.start;
    let parsing = Parsing::TextAbove(&text[above.clone()]);
    let finding = if text[above.clone()].trim().is_empty() {
        Finding::mistake(parsing, "a blank line comes before the frontmatter")
            .help("make `---` the first line")
            .fix(Fix::safe_edits("Remove the blank lines", [Edit::delete(above)]))
    } else if text.starts_with("```") {
        Finding::mistake(parsing, "the frontmatter is inside a code fence")
            .help("delete this line, and the line that closes the fence")
    } else {
        let can_move = block.closing.is_some() && text[..block.body_start].ends_with('\n');
        let edits = [Edit::delete(above.clone()), Edit::insert(block.body_start, &text[above])];
        Finding::mistake(parsing, "text comes before the frontmatter")
            .help("make `---` the first line, and move this below the closing `---`")
            .fix(can_move.then(|| Fix::unsafe_edits("Move the text below the frontmatter", edits)))
    };
    vec![finding.at(context.first_line(), "the frontmatter must start on line 1")]
}

fn malformed_delimiter(context: &Context) -> Vec<Finding> {
    let text = context.skill.text();
    let Some(block) = &context.skill.frontmatter.block else { return Vec::new() };
    let check = |which: &str, span: &Range<usize>, parsing: fn(Delimiter, &str) -> Parsing| {
        let line = &text[span.clone()];
        let (delimiter, problem) = match line.trim() {
            _ if line == "---" => return None,
            "---" if line.starts_with("---") => (Delimiter::SpaceAfter, "has whitespace after the dashes"),
            "---" => (Delimiter::Indented, "is indented"),
            dashes if dashes.contains("---") => (Delimiter::TextAfter, "is not exactly three dashes"),
            _ => (Delimiter::NotDashes, "is not exactly three dashes"),
        };
        let is_only_dashes = line.chars().all(|c| c.is_whitespace() || matches!(c, '-' | '–' | '—'));
        let finding = Finding::mistake(parsing(delimiter, line), format!("the {which} `---` line {problem}"))
            .subject(["---"])
            .at(span.clone(), "")
            .help("write `---` and nothing else on this line")
            .fix(is_only_dashes.then(|| Fix::safe_edits("Write `---` alone", [Edit::replace(span.clone(), "---")])));
        Some(finding)
    };
    let opening = check("opening", &block.opening, |delimiter, line| Parsing::Opening(delimiter, line));
    let closing = block
        .closing
        .as_ref()
        .and_then(|span| check("closing", span, |delimiter, line| Parsing::Closing(delimiter, line)));
    opening.into_iter().chain(closing).collect()
}

fn unclosed_frontmatter(context: &Context) -> Vec<Finding> {
    let text = context.skill.text();
    let unclosed = context.skill.frontmatter.block.as_ref().filter(|block| block.closing.is_none());
    let Some(block) = unclosed else { return Vec::new() };
    let end = block.yaml.end;
    let line_ending = lines::ending(text);

    let closer = format!("{}---{line_ending}", if text[..end].ends_with('\n') { "" } else { line_ending });
    vec![
        Finding::mistake(Parsing::Unclosed, "the frontmatter is never closed")
            .at(block.opening.clone(), "opened here")
            .help(format!("add a line of `---` after line {}", lines::count(&text[..end])))
            .fix(Fix::unsafe_edits("Close the frontmatter", [Edit::insert(end, closer)])),
    ]
}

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
