//! Locations in an edited text, traced back to the text before the edits.

use std::ops::Range;

use crate::text::edit::{self, Edit};

/// Each edit's range after and before it, in order.
pub struct Trace(Vec<(Range<usize>, Range<usize>)>);

/// `text` with the edits made, and the way back. As in [`edit::apply`], one that overlaps an earlier one is passed
/// over.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> (String, Trace) {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut ranges, mut new_end, mut old_end) = (Vec::new(), 0, 0);
    for edit in &edits {
        if let Some(kept) = edit.span.start.checked_sub(old_end) {
            let new_start = new_end + kept;
            (new_end, old_end) = (new_start + edit.text.len(), edit.span.end);
            ranges.push((new_start..new_end, edit.span.clone()));
        }
    }
    (edit::apply(text, &edits), Trace(ranges))
}

impl Trace {
    /// Any part of a replacement stands for all that it replaced.
    pub fn back(&self, span: Range<usize>) -> Range<usize> {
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
    fn spans_lead_back_past_insertions_deletions_and_replacements() {
        let old = "one two three four";
        let (new, trace) = apply(old, vec![Edit::replace(8..13, "3!"), Edit::insert(0, "zero "), Edit::delete(4..8)]);
        assert_eq!(new, "zero one 3! four");
        assert_eq!([0..4, 5..8, 10..11, 12..16].map(|span| &old[trace.back(span)]), ["", "one", "three", "four"]);
    }
}
