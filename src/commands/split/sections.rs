//! The parts of a body that could move, and how much the model needs each.

use std::collections::BTreeSet;
use std::ops::Range;

use super::choose::Size;
use super::material::{Material, Place};
use super::phrases::Phrases;
use super::pins::Pins;
use super::{Options, names, topics};
use crate::package::skill::markdown::Details;
use crate::package::skill::outline::OutlineHeading;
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
    Passage(Place),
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
        matches!(self.part, Part::Passage(_))
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.content.start <= other.content.start && other.content.end <= self.content.end
    }
}

pub fn find(skill: &Skill, details: &Details, phrases: &Phrases, options: &Options) -> Vec<Section> {
    let finder = Finder::new(skill, details, phrases, options);
    let (mut sections, mut parents) = (Vec::new(), Vec::<Scope>::new());
    for (index, heading) in finder.headings.iter().enumerate() {
        parents.retain(|parent| parent.level < heading.level);
        let scope = finder.scope(index, parents.last());
        let whole = finder.section(&scope, scope.whole.clone(), Part::Whole);
        let has_lead = whole.has_subsections && (whole.is_frame || whole.pin.is_some());
        sections.push(whole);
        sections.extend(has_lead.then(|| finder.section(&scope, scope.lead.clone(), Part::Lead)));
        let passages = finder.material.passages(&scope.lead, scope.place()).into_iter();
        let passages = passages.filter(|span| !finder.pins.is_in_sample(skill, span.start));
        sections.extend(passages.map(|span| finder.section(&scope, span, Part::Passage(scope.place()))));
        parents.push(scope);
    }
    sections
}

/// A heading, and what the text under it is as a whole.
struct Scope {
    index: usize,
    title: String,
    level: usize,
    heading: Range<usize>,
    whole: Range<usize>,
    lead: Range<usize>,
    subtitles: Vec<String>,
    role: SectionRole,
    is_frame: bool,
    is_opening: bool,
    /// Whether it is, or is in, an example or troubleshooting.
    is_aside: bool,
    /// Whether its shape may make it reference material, because its title says nothing else.
    is_judged_by_shape: bool,
}

impl Scope {
    fn place(&self) -> Place {
        match self.role {
            SectionRole::Instructions => Place::Steps,
            _ if self.subtitles.len() > 2 => Place::Catalogue,
            _ => Place::Topic,
        }
    }
}

struct Finder<'a> {
    skill: &'a Skill,
    details: &'a Details,
    phrases: &'a Phrases,
    pins: Pins,
    material: Material<'a>,
    /// Those that divide the body.
    headings: Vec<OutlineHeading<'a>>,
    closing: usize,
}

impl<'a> Finder<'a> {
    fn new(skill: &'a Skill, details: &'a Details, phrases: &'a Phrases, options: &Options) -> Self {
        let (pins, material) = (Pins::new(skill, details, options), Material::new(skill.text(), details));
        let mut headings = outline::headings(skill.text(), skill.main().markdown());
        headings.retain(|heading| !pins.is_in_sample(skill, heading.start));
        let closing = closing_start(skill, headings.last().map_or(0, |heading| heading.start));
        Self { skill, details, phrases, pins, material, headings, closing }
    }

    fn scope(&self, index: usize, parent: Option<&Scope>) -> Scope {
        let (skill, text, level) = (self.skill, self.skill.text(), self.headings[index].level);
        let start_of = |index: usize| self.headings.get(index).map_or(text.len(), |heading| heading.start);
        let below = &self.headings[index + 1..];
        let inner = &below[..below.iter().take_while(|next| next.level > level).count()];
        let top_level = inner.iter().map(|it| it.level).min();
        let children = inner.iter().filter(|child| Some(child.level) == top_level);
        let subtitles: Vec<String> = children.map(|child| self.details.title_at(child.start)).collect();
        let heading = start_of(index)..heading_end(skill, start_of(index)).min(start_of(index + 1));
        let up_to = |next| trimmed(skill, &self.pins, heading.end..start_of(next).min(self.closing.max(heading.end)));
        let (whole, lead) = (up_to(index + 1 + inner.len()), up_to(index + 1));

        let title = self.details.title_at(heading.start);
        let is_first_text = index < 2 && !has_text_above(skill, heading.start);
        let is_title = index == 0 && (level == 1 || (is_first_text && inner.len() == below.len()));
        // Numbered headings over code that is no command are a catalogue, such as the functions of a library.
        let is_sequence = subtitles.iter().filter(|title| topics::is_numbered(title)).count() > 1
            && self.material.share(&whole, Place::Topic) < 0.5;
        let role = if is_title { SectionRole::Other } else { role(&title, parent, is_sequence) };
        let holds_steps =
            role != SectionRole::Reference && (is_sequence || subtitles.iter().any(|title| topics::is_step(title)));
        let share_of_body = whole.len() as f64 / skill.body().len() as f64;
        let is_most = share_of_body > if role == SectionRole::Reference { 0.95 } else { 0.6 };
        let is_frame = !inner.is_empty() && (holds_steps || is_most);
        let is_step = role == SectionRole::Instructions && (is_sequence || topics::is_numbered(&title));
        Scope {
            // With no text above it, a short "Overview" is the opening.
            is_opening: is_title || (is_first_text && role == SectionRole::Instructions && share_of_body < 0.1),
            is_aside: topics::is_aside(&title) || parent.is_some_and(|parent| parent.is_aside),
            is_judged_by_shape: topics::role(&title).is_none() && !is_frame && !is_step,
            index,
            title,
            level,
            heading,
            whole,
            lead,
            subtitles,
            role,
            is_frame,
        }
    }

    fn section(&self, scope: &Scope, content: Range<usize>, part: Part) -> Section {
        let (is_whole, is_passage) = (part == Part::Whole, matches!(part, Part::Passage(_)));
        let least_share = if scope.place() == Place::Steps { 0.5 } else { 0.33 };
        let has_the_shape = || scope.is_judged_by_shape && self.material.share(&content, scope.place()) > least_share;
        // A title such as "Appendix" may stand over orders. In an example, they are a part of the example.
        let role = if is_index(self.skill, &content) || (!scope.is_aside && self.material.has_order(&content)) {
            scope.role.max(SectionRole::Other)
        } else if is_passage || has_the_shape() {
            SectionRole::Reference
        } else {
            scope.role
        };
        let tokenizer = self.skill.root.tokenizer();
        let mut section = Section {
            title: scope.title.clone(),
            level: scope.level,
            heading: scope.heading.clone(),
            has_subsections: is_whole && !scope.subtitles.is_empty(),
            subtitles: if is_whole { scope.subtitles.clone() } else { Vec::new() },
            part,
            is_frame: scope.is_frame && is_whole,
            is_opening: scope.is_opening,
            role,
            pin: self.pins.reason(&(if is_passage { content.start } else { scope.heading.start }..content.end)),
            size: Size::new(&self.skill.text()[content.clone()], tokenizer),
            saving: Size::default(),
            content,
        };
        let path = format!("references/{}.md", names::stem(&section.title, scope.index, self.phrases));
        section.saving = section.size.minus(Size::new(&self.phrases.pointer(&section, &path, &[]), tokenizer));
        section
    }
}

fn role(title: &str, parent: Option<&Scope>, is_sequence: bool) -> SectionRole {
    match (topics::role(title), parent.map(|parent| parent.role).filter(|role| *role != SectionRole::Other)) {
        // The steps of an example are a part of that example.
        (_, Some(SectionRole::Reference)) => SectionRole::Reference,
        // Among the steps, a "quick reference" or a "template" is used each time.
        (Some(SectionRole::Reference), Some(inherited)) if !topics::is_aside(title) => inherited,
        (Some(role), _) | (None, Some(role)) => role,
        (None, None) if is_sequence => SectionRole::Instructions,
        (None, None) => SectionRole::Other,
    }
}

/// Where the line after the heading at `start`, and after its underline, starts.
fn heading_end(skill: &Skill, start: usize) -> usize {
    let (text, headings) = (skill.text(), &skill.main().markdown().headings);
    let span = &headings[headings.partition_point(|it| it.span.start < start)].span;
    lines::next_start(text, span.start + text[span.clone()].trim_end().len().saturating_sub(1))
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
    let in_folder = |name: &str| skill.files.get(&format!("{}/{name}", names::folder(skill)));
    let files = named.filter_map(|it| skill.files.get(it.text.trim_start_matches("./")).or_else(|| in_folder(it.text)));
    files.filter(|file| file.is_markdown()).map(|file| &file.path).collect::<BTreeSet<_>>().len() >= MIN_DOCUMENTS
}
