//! What is wrong with a skill, in a form that shows whether a change made it worse.

use std::collections::BTreeMap;

use crate::hosts::{Outcome, Severity};
use crate::package::SKILL_FILE;
use crate::package::skill::Skill;
use crate::rules::{self, Finding, Rule};

/// Rules that are switched off count too, because hosts do not read the user's config.
pub struct Tally {
    /// The number of findings, by file and rule, and whether they are errors. SKILL.md has the empty path.
    findings: BTreeMap<(String, &'static str, bool), usize>,
    /// For each target.
    outcomes: Vec<Outcome>,
    /// What hides other findings, worst first: a wrong file name, unreadable fields, syntax errors, no description.
    obstacles: (bool, bool, usize, bool),
}

impl Tally {
    pub(super) fn new(skill: &Skill, found: &[(&'static Rule, Finding)]) -> Self {
        let (settings, targets) = (skill.root.settings(), skill.root.targets());
        // Copies of a skill are fixed one at a time, so they differ for a moment.
        let counts =
            |rule: &Rule| (rule.is_default || settings.runs(rule.name, false)) && rule.name != rules::STALE_COPY.name;
        let mut findings = BTreeMap::new();
        for (rule, finding) in found.iter().filter(|(rule, _)| counts(rule)) {
            let Some((severity, _)) = finding.severity_and_hosts(targets) else { continue };
            let path = finding.path.clone().filter(|path| *path != skill.main().path).unwrap_or_default();
            *findings.entry((path, rule.name, severity == Severity::Error)).or_default() += 1;
        }
        let worst = |host| found.iter().map(|(_, finding)| finding.effects.on(host).outcome).max();
        let outcomes = targets.iter().map(|host| worst(host).unwrap_or(Outcome::Loads)).collect();
        let frontmatter = &skill.frontmatter;
        let obstacles = (
            skill.main().path != SKILL_FILE,
            !frontmatter.is_complete(),
            frontmatter.syntax_errors.len(),
            frontmatter.text("description").is_none(),
        );
        Self { findings, outcomes, obstacles }
    }

    /// Whether a change to the files in `changed` added a finding, or made a target treat the skill worse.
    ///
    /// A finding is not added if it was only hidden: behind a syntax error, or in a file behind a broken link.
    pub fn is_worse_than(&self, before: &Self, changed: &[&str]) -> bool {
        if self.outcomes.iter().zip(&before.outcomes).any(|(now, before)| now > before) {
            return true;
        }
        let has_fewer_errors = self.errors() < before.errors();
        let is_added = |((path, rule, is_error), count): (&(String, &'static str, bool), &usize)| {
            let earlier = |is_error| before.findings.get(&(path.clone(), *rule, is_error)).copied().unwrap_or(0);
            // An error that became a warning is no new finding.
            let allowed = earlier(true) + if *is_error { 0 } else { earlier(false) };
            let was_hidden = has_fewer_errors && !path.is_empty() && !changed.contains(&path.as_str());
            // A broken link to outside the skill led there already.
            let was_outside = has_fewer_errors && !is_error && *rule == rules::LINK_OUTSIDE_SKILL.name;
            *count > allowed && !was_hidden && !was_outside
        };
        self.obstacles >= before.obstacles && self.findings.iter().any(is_added)
    }

    fn errors(&self) -> usize {
        self.findings.iter().filter(|((_, _, is_error), _)| *is_error).map(|(_, count)| count).sum()
    }
}
