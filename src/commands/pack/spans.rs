//! Maps spans in an edited text back to the text before the edits.

use std::ops::Range;

use crate::text::edit::{self, Edit};

/// Each edit's range after and before it, in order.
pub struct SpanMap(Vec<(Range<usize>, Range<usize>)>);

/// `text` with the edits applied, and the map back. As in [`edit::apply`], an edit that overlaps an earlier one is
/// skipped.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> (String, SpanMap) {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut ranges, mut new_end, mut old_end) = (Vec::new(), 0, 0);
    for edit in &edits {
        if let Some(kept) = edit.span.start.checked_sub(old_end) {
            let new_start = new_end + kept;
            new_end = new_start + edit.text.len();
            old_end = edit.span.end;
            ranges.push((new_start..new_end, edit.span.clone()));
        }
    }
    (edit::apply(text, &edits), SpanMap(ranges))
}

impl SpanMap {
    /// Any part of a replacement maps to all the text that it replaced.
    pub fn original(&self, span: Range<usize>) -> Range<usize> {
        let start = match self.0[..self.0.partition_point(|(new, _)| new.start <= span.start)].last() {
            Some((new, old)) if span.start < new.end => old.start,
            Some((new, old)) => old.end + (span.start - new.end),
            None => span.start,
        };
        let end = match self.0[..self.0.partition_point(|(new, _)| new.start < span.end)].last() {
            Some((new, old)) => old.end + span.end.saturating_sub(new.end),
            None => span.end,
        };
        start..end.max(start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_map_back_across_insertions_deletions_and_replacements() {
        let old = "one two three four";
        let (new, map) = apply(old, vec![Edit::replace(8..13, "3!"), Edit::insert(0, "zero "), Edit::delete(4..8)]);
        assert_eq!(new, "zero one 3! four");
        assert_eq!([0..4, 5..8, 10..11, 12..16].map(|span| &old[map.original(span)]), ["", "one", "three", "four"]);
    }
}
