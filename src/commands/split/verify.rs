//! Lints the result of a split before anything is written.

use std::collections::BTreeSet;

use super::compose::Draft;
use super::size::SIZE_RULES;
use crate::engine;
use crate::engine::diagnostic::Diagnostic;
use crate::text::words::quote;

pub struct DraftProblem {
    pub message: String,
    /// The moved sections, by index, that it may go away without.
    pub causes: Vec<usize>,
}

/// What is wrong with the draft that was not wrong `before`.
pub fn problem(draft: &Draft, before: &[Diagnostic]) -> Option<DraftProblem> {
    if let Some(path) = draft.paths.iter().find(|path| draft.skill.files.get(path).is_none()) {
        let message = format!("{} would be ignored or excluded, so it would not ship with the skill", quote(path));
        return Some(DraftProblem { message, causes: Vec::new() });
    }
    let after = engine::check_skill(&draft.skill);
    // A finding may move with its text, and then name another path. So findings are counted, not matched.
    let is_more = |finding: &&Diagnostic| {
        let count = |all: &[Diagnostic]| {
            let alike = all.iter().filter(|it| it.rule.name == finding.rule.name && it.severity == finding.severity);
            let subjects: BTreeSet<_> = alike.clone().flat_map(|it| &it.subjects).map(|it| &it.text).collect();
            (alike.count(), subjects.len())
        };
        let (old, new) = (count(before), count(&after));
        new.0 > old.0 || new.1 > old.1
    };
    let mut rules = BTreeSet::new();
    let first = after.iter().filter(|it| rules.insert((it.rule.name, it.severity))).find(is_more)?;
    let alike = || after.iter().filter(|it| it.rule.name == first.rule.name);
    let is_new = |finding: &&Diagnostic| !before.iter().any(|old| old.message == finding.message);
    let section_of =
        |finding: &Diagnostic| draft.paths.iter().position(|path| draft.skill.locate(path) == finding.file);
    let mut causes: Vec<usize> = alike().filter(is_new).filter_map(section_of).collect();
    if causes.is_empty() && !SIZE_RULES.contains(&first.rule.name) {
        causes = alike().filter_map(section_of).collect();
    }
    let shown = alike().find(is_new).unwrap_or(first);
    let message = format!("the split would add a {} finding: {}", quote(shown.rule.name), shown.message);
    Some(DraftProblem { message, causes })
}
