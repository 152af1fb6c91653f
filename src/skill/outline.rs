//! A document's `#` headings, found line by line, which is far cheaper than a parse.

use std::ops::Range;

use super::frontmatter::Frontmatter;
use super::markdown::{fence_of, may_start_fence};
use crate::text::lines;

pub struct Heading<'a> {
    pub level: usize,
    /// As written, less the marks around it.
    pub title: &'a str,
    pub start: usize,
}

/// A heading and the text up to the next one of its rank.
pub struct Section<'a> {
    pub title: &'a str,
    pub span: Range<usize>,
}

/// The headings outside frontmatter and fenced code.
pub fn headings(text: &str) -> Vec<Heading<'_>> {
    let mut headings = Vec::new();
    let mut open: Option<&str> = None;
    let start = Frontmatter::body_start_of(text);
    for (span, _) in lines::holding(text, start, |bytes| bytes[0].is(b'#') | may_start_fence(bytes)) {
        let line = &text[span.clone()];
        match (fence_of(line), open) {
            (Some((fence, _)), None) => open = Some(fence),
            (Some((fence, "")), Some(opener)) if fence.starts_with(opener) => open = None,
            (None, None) if lines::indent(line) < 4 => {
                let rest = line.trim_start().trim_start_matches('#');
                let level = line.trim_start().len() - rest.len();
                if (1..=6).contains(&level) && rest.starts_with([' ', '\t']) {
                    let title = rest.trim_end().trim_end_matches('#').strip_suffix(' ').unwrap_or(rest).trim();
                    headings.push(Heading { level, title, start: span.start });
                }
            }
            _ => {}
        }
    }
    headings
}

/// The sections at the highest rank that has more than one; a lone title would be the whole text.
pub fn sections(text: &str) -> Vec<Section<'_>> {
    let headings = headings(text);
    let up_to = |level: usize| headings.iter().filter(move |heading| heading.level <= level);
    let level = (1..=6).find(|level| up_to(*level).count() > 2).unwrap_or(6);
    let ends = up_to(level).skip(1).map(|heading| heading.start).chain([text.len()]);
    up_to(level).zip(ends).map(|(heading, end)| Section { title: heading.title, span: heading.start..end }).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_in_code_and_frontmatter_are_no_headings() {
        let text = "---\n# note\nname: a\n---\n# C#\r\n````md\n```\n# no\n````\n    # no\n#no\n## Two ##\n";
        let found: Vec<_> = super::headings(text).iter().map(|heading| (heading.level, heading.title)).collect();
        assert_eq!(found, [(1, "C#"), (2, "Two")]);
    }
}
