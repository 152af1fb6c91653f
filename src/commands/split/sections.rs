//! The parts of a body that could move, and how much the model needs each.

use std::collections::BTreeSet;
use std::ops::Range;

use super::choose::Size;
use super::material::{Material, Place};
use super::phrases::Phrases;
use super::pins::Pins;
use super::{Options, names, topics};
use crate::package::skill::markdown::Details;
use crate::package::skill::{Skill, mentions, outline};
use crate::text::lines;

/// What a section is to the model, from the least needed to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SectionRole {
    /// Looked up when needed: examples, tables, an API.
    Reference,
    Other,
    /// Steps and rules.
    Instructions,
}

/// How much of the text under a heading it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// All of it, with the subsections.
    Whole,
    /// The text before the first subsection.
    Lead,
    /// A table, code or list. The sentences around it stay.
    Passage { is_in_steps: bool },
}

#[derive(Clone, Debug)]
pub struct Section {
    /// Without markup.
    pub title: String,
    pub level: usize,
    /// The heading's lines, which stay and are also copied.
    pub heading: Range<usize>,
    /// What moves. It is whole lines, without the empty lines and separators around them.
    pub content: Range<usize>,
    /// Whether `content` holds subsections.
    pub has_subsections: bool,
    /// The titles of the highest subsections in `content`.
    pub subtitles: Vec<String>,
    pub part: Part,
    /// Whether it is most of the body or holds the steps, so that its subsections should move instead.
    pub is_frame: bool,
    pub is_opening: bool,
    pub role: SectionRole,
    /// Why it cannot move.
    pub pin: Option<String>,
    pub size: Size,
    /// An estimate of how much smaller the body is without it.
    pub saving: Size,
}

impl Section {
    pub fn is_passage(&self) -> bool {
        matches!(self.part, Part::Passage { .. })
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.content.start <= other.content.start && other.content.end <= self.content.end
    }
}

/// A heading above the current one.
struct Parent {
    level: usize,
    role: SectionRole,
    is_aside: bool,
}

pub fn find(skill: &Skill, details: &Details, phrases: &Phrases, options: &Options) -> Vec<Section> {
    let (text, markdown, tokenizer) = (skill.text(), skill.main().markdown(), skill.root.tokenizer());
    let pins = Pins::new(skill, details, options);
    let material = Material::new(text, details);
    let body_length = skill.body().len();
    // A heading in a sample does not divide the body. A tag around much of the body is no sample.
    let samples: Vec<_> = pins.elements.iter().filter(|element| element.len() < body_length / 3).collect();
    let mut headings = outline::headings(text, markdown);
    headings.retain(|it| !markdown.fences.is_in_example(it.start) && !samples.iter().any(|s| s.contains(&it.start)));
    let titles: Vec<String> = headings.iter().map(|heading| details.title_at(heading.start)).collect();
    let closing = closing_start(skill, headings.last().map_or(0, |heading| heading.start));
    let mut sections = Vec::new();
    let mut parents: Vec<Parent> = Vec::new();
    for (index, heading) in headings.iter().enumerate() {
        let inner = headings[index + 1..].iter().take_while(|next| next.level > heading.level).count();
        let inner = index + 1..index + 1 + inner;
        let start_of = |index: usize| headings.get(index).map_or(text.len(), |heading| heading.start);
        let parsed = &markdown.headings[markdown.headings.partition_point(|it| it.span.start < heading.start)];
        let last_byte = parsed.span.start + text[parsed.span.clone()].trim_end().len().saturating_sub(1);
        let heading_end = lines::next_start(text, last_byte).min(start_of(index + 1));
        let top_level = headings[inner.clone()].iter().map(|it| it.level).min();
        let children = inner.clone().filter(|child| Some(headings[*child].level) == top_level);
        let subtitles: Vec<String> = children.map(|child| titles[child].clone()).collect();

        parents.retain(|parent| parent.level < heading.level);
        let whole = trimmed(skill, &pins, heading_end..start_of(inner.end).min(closing.max(heading_end)));
        let is_first_text = index < 2 && !has_text_above(skill, heading.start);
        let is_title = index == 0 && (heading.level == 1 || (is_first_text && inner.end == headings.len()));
        // Numbered headings over code that is no command are a catalogue, such as the functions of a library.
        let is_sequence = subtitles.iter().filter(|title| topics::is_numbered(title)).count() > 1
            && material.share(&whole, Place::Topic) < 0.5;
        let inherited = parents.last().map(|parent| parent.role).filter(|role| *role != SectionRole::Other);
        let role = match (topics::role(&titles[index]), inherited) {
            _ if is_title => SectionRole::Other,
            // The steps of an example are a part of that example.
            (_, Some(SectionRole::Reference)) => SectionRole::Reference,
            // Among the steps, a "quick reference" or a "template" is used each time.
            (Some(SectionRole::Reference), Some(role)) if !topics::is_aside(&titles[index]) => role,
            (Some(role), _) | (None, Some(role)) => role,
            (None, None) if is_sequence => SectionRole::Instructions,
            (None, None) => SectionRole::Other,
        };
        let is_in_aside = topics::is_aside(&titles[index]) || parents.last().is_some_and(|parent| parent.is_aside);
        parents.push(Parent { level: heading.level, role, is_aside: is_in_aside });
        let holds_steps =
            role != SectionRole::Reference && (is_sequence || subtitles.iter().any(|title| topics::is_step(title)));
        let share = if role == SectionRole::Reference { 0.95 } else { 0.6 };
        let is_most = whole.len() as f64 > body_length as f64 * share;
        let is_frame = !inner.is_empty() && (holds_steps || is_most);
        // With no text above it, a short "Overview" is the opening.
        let is_opening =
            is_title || (is_first_text && role == SectionRole::Instructions && whole.len() < body_length / 10);
        let is_in_steps = role == SectionRole::Instructions;
        let place = match role {
            SectionRole::Instructions => Place::Steps,
            _ if subtitles.len() > 2 => Place::Catalogue,
            _ => Place::Topic,
        };
        // The step itself is never looked up, whatever its shape.
        let may_be_material = topics::role(&titles[index]).is_none()
            && !is_frame
            && !(is_in_steps && (is_sequence || topics::is_numbered(&titles[index])));
        let section = |content: Range<usize>, part: Part| {
            let is_passage = matches!(part, Part::Passage { .. });
            let least = if is_in_steps { 0.5 } else { 0.33 };
            let is_material = is_passage || (may_be_material && material.share(&content, place) > least);
            // A title such as "Appendix" may stand over orders. In an example, they are a part of the example.
            let is_needed = is_index(skill, &content) || (!is_in_aside && material.has_order(&content));
            let mut section = Section {
                title: titles[index].clone(),
                level: heading.level,
                heading: heading.start..heading_end,
                has_subsections: part == Part::Whole && !inner.is_empty(),
                subtitles: if part == Part::Whole { subtitles.clone() } else { Vec::new() },
                part,
                is_frame: is_frame && part == Part::Whole,
                is_opening,
                role: match (is_needed, is_material) {
                    (true, _) => role.max(SectionRole::Other),
                    (false, true) => SectionRole::Reference,
                    (false, false) => role,
                },
                pin: pins.reason(&(if is_passage { content.start } else { heading.start }..content.end)),
                size: Size::new(&text[content.clone()], tokenizer),
                saving: Size::default(),
                content,
            };
            let path = format!("references/{}.md", names::stem(&section.title, index, phrases));
            section.saving = section.size.minus(Size::new(&phrases.pointer(&section, &path, &[]), tokenizer));
            section
        };
        let lead = trimmed(skill, &pins, heading_end..start_of(index + 1).min(closing.max(heading_end)));
        let whole = section(whole, Part::Whole);
        let has_lead = whole.has_subsections && (whole.is_frame || whole.pin.is_some());
        sections.push(whole);
        if has_lead {
            sections.push(section(lead.clone(), Part::Lead));
        }
        let is_in_sample = |span: &Range<usize>| {
            markdown.fences.is_in_example(span.start) || samples.iter().any(|sample| sample.contains(&span.start))
        };
        let passages = material.passages(&lead, place).into_iter().filter(|span| !is_in_sample(span));
        sections.extend(passages.map(|span| section(span, Part::Passage { is_in_steps })));
    }
    sections
}

/// Where the text after the last `---` starts, if that is below the last heading. It closes the whole body.
fn closing_start(skill: &Skill, last_heading: usize) -> usize {
    let (text, markdown) = (skill.text(), skill.main().markdown());
    let below: Vec<_> =
        lines::with_offsets(&text[last_heading..]).map(|(at, line)| (last_heading + at, line.trim())).collect();
    let is_rule = |pair: &&[(usize, &str)]| {
        pair[0].1.is_empty() && matches!(pair[1].1, "---" | "***" | "___") && markdown.code_at(pair[1].0).is_none()
    };
    below.windows(2).rfind(is_rule).map_or(text.len(), |pair| pair[1].0)
}

/// Whether the body has more than headings before `offset`.
fn has_text_above(skill: &Skill, offset: usize) -> bool {
    let above = skill.text().get(skill.frontmatter.body_start()..offset).unwrap_or_default();
    above.lines().any(|line| !line.trim().is_empty() && !line.starts_with('#'))
}

/// `span` without the empty lines at its start, and without the last lines that belong to what follows.
fn trimmed(skill: &Skill, pins: &Pins, span: Range<usize>) -> Range<usize> {
    let text = skill.text();
    let all: Vec<(usize, &str)> =
        lines::with_offsets(&text[span.clone()]).map(|(at, line)| (span.start + at, line.trim())).collect();
    let is_filler = |index: usize| {
        let (at, line) = all[index];
        let next = lines::next_start(text, at).min(span.end);
        // Directly below text, `---` is a heading's underline.
        let is_rule = matches!(line, "---" | "***" | "___") && (index == 0 || all[index - 1].1.is_empty());
        let is_anchor = (line.starts_with("<a id=") || line.starts_with("<a name=")) && line.ends_with("></a>");
        let is_comment = line.starts_with("<!--") && line.ends_with("-->");
        let is_outer_tag = |it: &Range<usize>| {
            (it.start == at && it.end >= span.end) || (it.start < span.start && (at..next).contains(&it.end))
        };
        let is_markup = || is_rule || is_anchor || is_comment || pins.elements.iter().any(is_outer_tag);
        line.is_empty()
            || (is_markup() && skill.main().markdown().code_at(at + lines::indent(&text[at..next])).is_none())
    };
    let Some(last) = (0..all.len()).rfind(|index| !is_filler(*index)) else { return span.start..span.start };
    let first = all.iter().find(|(_, line)| !line.is_empty()).map_or(span.start, |(at, _)| *at);
    first..lines::next_start(text, all[last].0).min(span.end)
}

/// Whether the text says when to open the skill's other documents. Moved, it would put them two hops away.
fn is_index(skill: &Skill, span: &Range<usize>) -> bool {
    const MIN_DOCUMENTS: usize = 3;
    let named = mentions::scan(&skill.text()[..span.end], span.start);
    let files = named.filter_map(|mention| skill.files.get(mention.text.trim_start_matches("./")));
    files.filter(|file| file.is_markdown()).map(|file| &file.path).collect::<BTreeSet<_>>().len() >= MIN_DOCUMENTS
}
