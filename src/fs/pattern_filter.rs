//! Narrows a long list of patterns to the few that may match a path, so that matching does not grow with the list.

use aho_corasick::AhoCorasick;
use foldhash::HashMap;

/// A path can match a pattern only if it contains each of the pattern's literal parts. This looks for the rarest part.
#[derive(Debug)]
pub struct PatternFilter {
    literals: Option<AhoCorasick>,
    /// For each literal, the number that its pattern was given.
    numbers: Vec<usize>,
    /// The numbers of the patterns that have no literal part, such as `*`.
    always_tried: Vec<usize>,
}

impl PatternFilter {
    pub fn new<'a>(patterns: impl Iterator<Item = (usize, &'a str)> + Clone) -> Self {
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for literal in patterns.clone().flat_map(|(_, pattern)| literal_parts(pattern)) {
            *counts.entry(literal).or_default() += 1;
        }
        let (mut rarest, mut numbers, mut always_tried) = (Vec::new(), Vec::new(), Vec::new());
        for (number, pattern) in patterns {
            match literal_parts(pattern).min_by_key(|literal| (counts[literal], std::cmp::Reverse(literal.len()))) {
                Some(literal) => {
                    rarest.push(literal);
                    numbers.push(number);
                }
                None => always_tried.push(number),
            }
        }
        // `core.ignoreCase` may be on.
        let literals = AhoCorasick::builder().ascii_case_insensitive(true).build(rarest).ok();
        if literals.is_none() {
            always_tried.append(&mut numbers);
        }
        Self { literals, numbers, always_tried }
    }

    /// The numbers of the patterns that may match `path`, in rising order.
    pub fn candidates(&self, path: &[u8]) -> Vec<usize> {
        let mut candidates = self.always_tried.clone();
        if let Some(literals) = &self.literals {
            candidates.extend(literals.find_overlapping_iter(path).map(|found| self.numbers[found.pattern()]));
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }
}

fn literal_parts(pattern: &str) -> impl Iterator<Item = &str> {
    // Everything from the first `[` to the last `]` may be inside a character class.
    let (before, rest) = pattern.split_once('[').unwrap_or((pattern, ""));
    let after = rest.rsplit_once(']').map_or("", |(_, after)| after);
    let parts = [before, after].into_iter().flat_map(|part| part.split(['*', '?', '\\']));
    // `**/` may match nothing at all, and its slash with it.
    parts.map(|part| part.trim_matches('/')).filter(|part| !part.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_that_all_patterns_share_is_not_searched_for() {
        for shape in ["skills/**/s#/**", "skills/*#/**", "[s]kills/s#/**", "**/s#/*.md"] {
            let patterns: Vec<String> = (100..200).map(|number| shape.replace('#', &number.to_string())).collect();
            let filter = PatternFilter::new(patterns.iter().map(String::as_str).enumerate());
            assert_eq!(filter.candidates(b"skills/s107/SKILL.md"), [7], "{shape}");
        }
    }
}
