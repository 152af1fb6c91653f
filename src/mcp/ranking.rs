//! The reply that ranks skills for a request.

use super::catalog::Catalog;
use crate::inspect;
use crate::search::Index;
use crate::skill::listing;
use crate::text::safe::{SafeText, safe};

const MAX_SHOWN: usize = 5;

pub fn rank(catalog: &Catalog, request: &str) -> SafeText {
    let mut entries = catalog.filter_map(|skill| Some(listing::entry(&skill, inspect::host_of(&skill.root))));
    entries.retain(|entry| !entry.is_manual_only);
    let ranking =
        Index::new(entries.iter().map(|entry| (entry.name.as_str(), entry.plain_description()))).rank(request);
    let line = |(skill, score): &(usize, f64)| SafeText::line(&format!("{} (score {score:.1})", entries[*skill].name));
    let mut lines: Vec<SafeText> = ranking.iter().take(MAX_SHOWN).map(line).collect();
    if lines.is_empty() {
        lines.push(safe!("No skill's name or description shares a word with this request."));
    }
    lines.push(safe!("This is a hint from shared words. A model may pick another skill."));
    SafeText::join(lines, "\n")
}
