//! Answers the cases with a word search instead of a model.

use super::outcome::CaseResult;
use super::suite::Suite;
use crate::hosts::ListingEntry;
use crate::search::Index;

const MAX_RANKED: usize = 10;

/// The search reads whole descriptions, whatever the budget. It is a hint about wording, and a name alone has too
/// few words to search.
pub fn rank(suite: &Suite) -> Vec<CaseResult<'_>> {
    let entries: Vec<&ListingEntry> = suite.listing.offered().collect();
    let index = Index::new(entries.iter().map(|entry| (entry.name.as_str(), entry.plain_description())));
    let results = suite.cases.iter().map(|case| {
        let best = index.rank(&case.query).into_iter().take(MAX_RANKED);
        let ranking: Vec<String> = best.map(|(position, _)| entries[position].id().to_owned()).collect();
        CaseResult { suite, case, picks: vec![Ok(ranking.first().cloned())], ranking: Some(ranking) }
    });
    results.collect()
}
