//! What the default report shows as one problem: a finding, or all the findings about one long body.

use std::cmp::Reverse;
use std::iter;

use crate::engine::diagnostic::Diagnostic;

/// These rules measure one thing in different units, and have one fix. The first has the most useful advice.
pub const LONG_BODY_RULES: [&str; 3] = ["body-too-many-tokens", "body-too-long", "body-cut"];

pub struct Item<'a> {
    /// It has the item's highest severity.
    pub main: &'a Diagnostic,
    pub others: Vec<&'a Diagnostic>,
}

impl<'a> Item<'a> {
    pub fn new(main: &'a Diagnostic) -> Self {
        Self { main, others: Vec::new() }
    }

    pub fn findings(&self) -> impl Iterator<Item = &'a Diagnostic> {
        iter::once(self.main).chain(self.others.iter().copied())
    }

    pub fn is_long_body(&self) -> bool {
        long_body_rank(self.main).is_some()
    }
}

fn long_body_rank(diagnostic: &Diagnostic) -> Option<usize> {
    LONG_BODY_RULES.iter().position(|rule| *rule == diagnostic.rule.name)
}

/// `diagnostics` must be sorted by file. The items keep their order.
pub fn merge<'a>(diagnostics: &[&'a Diagnostic]) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    for in_file in diagnostics.chunk_by(|a, b| a.file == b.file) {
        let mut long_body: Vec<_> = in_file.iter().copied().filter(|it| long_body_rank(it).is_some()).collect();
        long_body.sort_by_key(|it| (Reverse(it.severity), long_body_rank(it)));
        for diagnostic in in_file {
            if long_body_rank(diagnostic).is_none() {
                items.push(Item::new(diagnostic));
            } else if !long_body.is_empty() {
                let main = long_body.remove(0);
                items.push(Item { main, others: std::mem::take(&mut long_body) });
            }
        }
    }
    items
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_merged_rules_exist() {
        assert!(super::LONG_BODY_RULES.iter().all(|name| crate::rules::find(name).is_some()));
    }
}
