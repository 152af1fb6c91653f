//! A document's headings and sections.

use std::ops::Range;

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
