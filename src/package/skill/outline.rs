//! A document's headings, its sections and the anchors that a link can name.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use memchr::memmem;
use unicode_normalization::UnicodeNormalization;

use super::markdown::Markdown;

pub struct OutlineHeading<'a> {
    pub level: usize,
    /// As written, without its `#` characters or underline.
    pub title: &'a str,
    pub start: usize,
}

/// A heading and the text up to the next one of the same or a higher level.
pub struct Section<'a> {
    pub title: &'a str,
    pub span: Range<usize>,
}

/// The headings that divide `text`.
pub fn headings<'a>(text: &'a str, markdown: &Markdown) -> Vec<OutlineHeading<'a>> {
    let mut headings = Vec::new();
    for heading in &markdown.headings {
        let start = text[..heading.span.start].trim_end_matches([' ', '\t']).len();
        // A heading after `>` or a list marker belongs to that quote or item.
        if start > 0 && !text[..start].ends_with(['\n', '\r']) {
            continue;
        }
        let mut lines = text[heading.span.clone()].split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        let title = match (lines.next(), lines.next(), lines.next()) {
            (Some(line), None, _) => {
                let rest = line.trim_start_matches('#');
                rest.trim_end_matches('#').strip_suffix(' ').unwrap_or(rest).trim()
            }
            (Some(underlined), Some(_), None) => underlined,
            // Several lines above `---` were meant as a paragraph and a horizontal rule.
            _ => continue,
        };
        if !title.is_empty() {
            headings.push(OutlineHeading { level: heading.level, title, start });
        }
    }
    headings
}

/// The sections at the highest level that gives more than two. A lone title would span the whole text.
pub fn sections<'a>(text: &'a str, markdown: &Markdown) -> Vec<Section<'a>> {
    let headings = headings(text, markdown);
    let up_to = |level: usize| headings.iter().filter(move |heading| heading.level <= level);
    let level = (1..=6).find(|level| up_to(*level).count() > 2).unwrap_or(6);
    let ends = up_to(level).skip(1).map(|heading| heading.start).chain([text.len()]);
    up_to(level).zip(ends).map(|(heading, end)| Section { title: heading.title, span: heading.start..end }).collect()
}

pub struct Anchors(HashSet<String>);

impl Anchors {
    /// As [`Anchors::from_markdown`], for a text that is not parsed yet.
    pub fn new(text: &str) -> Self {
        Self::from_markdown(text, &Markdown::parse(text))
    }

    /// Matching is loose: renderers differ in how they turn a heading into an anchor, and a model needs no exact
    /// match.
    pub fn from_markdown(text: &str, markdown: &Markdown) -> Self {
        const MAX_ATTRIBUTE_LEN: usize = 200;
        let mut anchors = Self(HashSet::default());
        for heading in &markdown.headings {
            let written = &text[heading.span.clone()];
            anchors.add_heading(written);
            // The author of an underlined heading may have meant only its last line.
            if let Some(last_line) = written.trim_end().lines().nth_back(1) {
                anchors.add_heading(last_line);
            }
        }
        for line in markdown.loose_text.iter().flat_map(|span| text[span.clone()].split(['\n', '\r'])) {
            if line.trim_start_matches([' ', '>', '\t']).starts_with('#') {
                anchors.add_heading(line);
            }
        }
        let occurrences = |name: &'static str| memmem::find_iter(text.as_bytes(), name).map(move |at| (at, name));
        for (at, attribute) in ["id=", "name="].into_iter().flat_map(occurrences) {
            let rest = &text[at + attribute.len()..text.floor_char_boundary(at + MAX_ATTRIBUTE_LEN)];
            let value = rest.trim_start_matches(['"', '\'']).split(['"', '\'', '>', '=', '\n']).next();
            anchors.0.extend(value.map(letters));
        }
        anchors
    }

    /// Adds the heading's title with and without its HTML tags, and its explicit `{#id}`.
    fn add_heading(&mut self, written: &str) {
        if !written.contains([']', '{', '<']) {
            self.0.insert(letters(written));
            return;
        }
        let without_urls = without(written, "](", ')');
        let (title, id) = without_urls.split_once("{#").unwrap_or((&without_urls, ""));
        self.0.extend([title, id, &without(title, "<", '>')].map(letters));
    }

    pub fn contains(&self, fragment: &str) -> bool {
        let unnumbered =
            fragment.rsplit_once('-').filter(|(_, number)| number.parse::<u8>().is_ok()).map(|(start, _)| start);
        let is_line = fragment.strip_prefix('L').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let forms = [Some(fragment), unnumbered, fragment.strip_prefix("user-content-")];
        is_line
            || fragment == "top"
            || forms.into_iter().flatten().map(letters).any(|form| form.is_empty() || self.0.contains(&form))
    }
}

/// The anchor that GitHub gives each of a document's headings, by where the heading starts.
pub fn on_github<'a>(headings: impl Iterator<Item = &'a (usize, String)>) -> Vec<(usize, String)> {
    let mut seen: HashMap<String, usize> = HashMap::default();
    let anchor = |(start, title): &(usize, String)| {
        let kept = title.trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        let anchor = kept.collect::<String>().to_lowercase().replace(' ', "-");
        let repeats = *seen.entry(anchor.clone()).and_modify(|count| *count += 1).or_default();
        (*start, if repeats == 0 { anchor } else { format!("{anchor}-{repeats}") })
    };
    headings.map(anchor).collect()
}

/// `text` without each part from `opener` to `closer`.
fn without(text: &str, opener: &str, closer: char) -> String {
    let mut parts = text.split(opener);
    parts.next().into_iter().chain(parts.map(|part| part.split_once(closer).map_or(part, |(_, rest)| rest))).collect()
}

/// The letters and digits of `text`, in lower case.
fn letters(text: &str) -> String {
    if text.is_ascii() && !text.contains('&') {
        return text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    }
    text.replace("&amp;", "").nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_in_code_and_frontmatter_are_not_headings() {
        let text = "---\n# note\nname: a\n---\n# C#\r\n````md\n```\n# no\n````\n    # no\n#no\n## Two ##\n";
        let found: Vec<_> = super::headings(text, &super::Markdown::parse(text))
            .iter()
            .map(|heading| (heading.level, heading.title))
            .collect();
        assert_eq!(found, [(1, "C#"), (2, "Two")]);
    }

    #[test]
    fn underlined_headings_count_and_a_fence_in_indented_code_hides_none() {
        let text = "One\n===\n\n    ```\n\n## Two\n\n> # Quoted\n\nTwo lines\nof prose\n---\n";
        let found: Vec<_> = super::headings(text, &super::Markdown::parse(text))
            .iter()
            .map(|heading| (heading.level, heading.title))
            .collect();
        assert_eq!(found, [(1, "One"), (2, "Two")]);
    }
}
