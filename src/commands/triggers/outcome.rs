//! Scores the picks for one case.

use std::cmp::Reverse;

use serde::Serialize;

use super::backend::{CallError, Pick};
use super::offers::Offer;
use super::suite::{Case, Suite, TestedSkill};

pub struct CaseResult<'a> {
    pub suite: &'a Suite,
    pub case: &'a Case,
    /// One for each run.
    pub picks: Vec<Pick>,
    /// The best matches of a search, best first.
    pub ranking: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseOutcome {
    Pass,
    Fail,
    Error,
}

impl CaseResult<'_> {
    pub fn skill(&self) -> Option<&TestedSkill> {
        self.suite.skills.get(self.case.label?.skill)
    }

    pub fn should_trigger(&self) -> Option<bool> {
        self.case.label.map(|label| label.should_trigger)
    }

    /// A case passes if more than half of its runs are right. A run with an error is neither right nor wrong, so its
    /// case has no score.
    pub fn outcome(&self) -> CaseOutcome {
        if self.errors().next().is_some() {
            return CaseOutcome::Error;
        }
        let right = match self.should_trigger() {
            Some(true) => self.triggered_runs(),
            Some(false) => self.picks.len() - self.triggered_runs(),
            None => self.picks.len(),
        };
        if right * 2 > self.picks.len() { CaseOutcome::Pass } else { CaseOutcome::Fail }
    }

    /// The runs in which the model loaded the case's own skill.
    pub fn triggered_runs(&self) -> usize {
        // If the skill is not offered, a pick of its name is a pick of another skill with that name.
        let Some(skill) = self.skill().filter(|skill| !matches!(skill.offer, Offer::NotOffered(_))) else { return 0 };
        self.picks.iter().flatten().flatten().filter(|name| **name == skill.name).count()
    }

    pub fn errors(&self) -> impl Iterator<Item = &CallError> {
        self.picks.iter().filter_map(|pick| pick.as_ref().err())
    }

    /// Each answer with its number of runs, the most frequent first.
    pub fn votes(&self) -> Vec<(Option<&str>, usize)> {
        let mut names: Vec<Option<&str>> = self.picks.iter().flatten().map(Option::as_deref).collect();
        names.sort_unstable();
        let mut votes: Vec<_> = names.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect();
        votes.sort_by_key(|(name, count)| (Reverse(*count), name.is_none()));
        votes
    }
}
