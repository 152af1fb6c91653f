//! The links, link definitions and anchors of a document, with the exact spans that rewriting needs.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::frontmatter::Frontmatter;
use crate::text::words::one_line;
use crate::text::{constant_regex, lines};

/// Enough to tell the language.
const MAX_PROSE_BYTES: usize = 20_000;

static HTML_LINK: LazyLock<Regex> = LazyLock::new(|| constant_regex(r#"[ \t\n](?:href|src)=["']([^"']+)["']"#));

#[derive(Default)]
pub struct Links {
    /// Of inline links, images, definitions and HTML tags, in order.
    pub targets: Vec<Target>,
    /// Where each `[label]` or `[^footnote]` is used, with the span of its definition.
    pub uses: Vec<(usize, Range<usize>)>,
    /// Where each heading starts, with its text without markup.
    pub headings: Vec<(usize, String)>,
    /// The start of the text outside code.
    pub prose: String,
}

pub struct Target {
    /// With escapes resolved.
    pub destination: String,
    /// The destination as written.
    pub span: Range<usize>,
}

impl Links {
    pub fn parse(text: &str) -> Self {
        let text = &*lines::without_lone_cr(text);
        let start = Frontmatter::find_body_start(text);
        let in_text = |span: &Range<usize>| start + span.start..start + span.end;
        let mut links = Self::default();
        let (mut labels, mut footnote_uses, mut footnotes) = (Vec::new(), Vec::new(), HashMap::default());
        // For each open link: its destination if it is inline, and how far its text is known to reach.
        let mut open: Vec<(Option<String>, usize)> = Vec::new();
        let (mut in_heading, mut in_code) = (false, false);
        let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
        let mut events = Parser::new_ext(&text[start..], options).into_offset_iter();
        for (event, span) in events.by_ref() {
            let span = in_text(&span);
            if let (Event::Text(words) | Event::Code(words), true, Some((_, title))) =
                (&event, in_heading, links.headings.last_mut())
            {
                title.push_str(words);
            }
            match event {
                Event::Start(
                    Tag::Link { link_type, dest_url, id, .. } | Tag::Image { link_type, dest_url, id, .. },
                ) => {
                    if matches!(link_type, LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut) {
                        labels.push((span.start, id));
                    }
                    open.push(((link_type == LinkType::Inline).then(|| dest_url.to_string()), span.start));
                    continue;
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    if let Some((Some(destination), text_end)) = open.pop() {
                        links.add_target(text, destination, text_end..span.end, "](");
                    }
                }
                Event::Html(_) | Event::InlineHtml(_) => {
                    for found in HTML_LINK.captures_iter(&text[span.clone()]).filter_map(|found| found.get(1)) {
                        let span = span.start + found.start()..span.start + found.end();
                        links.targets.push(Target { destination: found.as_str().to_owned(), span });
                    }
                }
                Event::FootnoteReference(label) => footnote_uses.push((span.start, label.to_lowercase())),
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    footnotes.entry(label.to_lowercase()).or_insert(span.clone());
                }
                Event::Start(Tag::Heading { .. }) => {
                    in_heading = true;
                    links.headings.push((span.start, String::new()));
                }
                Event::End(TagEnd::Heading(_)) => in_heading = false,
                Event::Start(Tag::CodeBlock(_)) => in_code = true,
                Event::End(TagEnd::CodeBlock) => in_code = false,
                Event::Text(words) if !in_code && links.prose.len() < MAX_PROSE_BYTES => {
                    links.prose.extend([&words, " "])
                }
                _ => {}
            }
            if let Some((_, text_end)) = open.last_mut() {
                *text_end = span.end.max(*text_end);
            }
        }
        let definitions = events.reference_definitions();
        for (_, definition) in definitions.iter() {
            links.add_target(text, definition.dest.to_string(), in_text(&definition.span), "]:");
        }
        links.uses.extend(labels.iter().filter_map(|(at, label)| Some((*at, in_text(&definitions.get(label)?.span)))));
        links.uses.extend(footnote_uses.iter().filter_map(|(at, label)| Some((*at, footnotes.get(label)?.clone()))));
        links.targets.sort_by_key(|target| target.span.start);
        links
    }

    /// Adds the destination that follows the first `opener` in `within`.
    fn add_target(&mut self, text: &str, destination: String, within: Range<usize>, opener: &str) {
        let Some((_, rest)) = text.get(within.clone()).and_then(|link| link.split_once(opener)) else { return };
        let rest = rest.trim_start_matches([' ', '\t', '\r', '\n', '>']);
        let (rest, length) = match rest.strip_prefix('<') {
            Some(rest) => (rest, rest.find('>')),
            None if opener == "](" => (rest, rest.find([' ', '\t', '\r', '\n']).or_else(|| rest.rfind(')'))),
            None => (rest, rest.find([' ', '\t', '\r', '\n'])),
        };
        let start = within.end - rest.len();
        if !destination.is_empty() {
            self.targets.push(Target { destination, span: start..start + length.unwrap_or(rest.len()) });
        }
    }

    /// The text of the first heading at or after `offset`.
    pub fn title_at(&self, offset: usize) -> String {
        let heading = self.headings.get(self.headings.partition_point(|(start, _)| *start < offset));
        heading.map(|(_, title)| one_line(title).trim().to_owned()).unwrap_or_default()
    }
}

/// The anchor that GitHub gives each of a document's headings, by where the heading starts.
pub fn anchors<'a>(headings: impl Iterator<Item = &'a (usize, String)>) -> Vec<(usize, String)> {
    let mut seen: HashMap<String, usize> = HashMap::default();
    let anchor = |(start, title): &(usize, String)| {
        let kept = title.trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        let anchor = kept.collect::<String>().to_lowercase().replace(' ', "-");
        let repeats = *seen.entry(anchor.clone()).and_modify(|count| *count += 1).or_default();
        (*start, if repeats == 0 { anchor } else { format!("{anchor}-{repeats}") })
    };
    headings.map(anchor).collect()
}
