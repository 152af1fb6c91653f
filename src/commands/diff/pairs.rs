//! Matches each skill with what it was before: by its path, or else by its name or text.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::run::{Side, Sides};
use crate::package::discover::{Root, Set};
use crate::package::skill::Skill;
use crate::parallel;

/// The share of lines that a renamed skill must keep, as in git.
const MIN_SHARED_PERCENT: usize = 50;
/// With more combinations of a removed and an added skill, only their names are compared.
const MAX_TEXT_COMPARISONS: usize = 250_000;

/// At least one of the two is there.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub old: Option<&'a Root>,
    pub new: Option<(&'a Side, &'a Root)>,
}

impl<'a> Pair<'a> {
    pub fn old_and_new(&self) -> [Option<&'a Root>; 2] {
        [self.old, self.new.map(|(_, root)| root)]
    }

    pub fn roots(&self) -> impl Iterator<Item = &'a Root> {
        self.old_and_new().into_iter().flatten()
    }
}

pub fn all(sides: &Sides) -> Vec<Pair<'_>> {
    let new_roots = sides.new_roots();
    let new_paths: HashSet<_> = new_roots.iter().map(|(_, root)| root.path().as_os_str()).collect();
    let removed: Vec<&Root> =
        sides.old.found.roots.iter().filter(|root| !new_paths.contains(root.path().as_os_str())).collect();
    let (mut pairs, mut added) = (Vec::new(), Vec::new());
    for new in &new_roots {
        match sides.old.root(new.1.path()) {
            Some(old) => pairs.push(Pair { old: Some(old), new: Some(*new) }),
            None => added.push(*new),
        }
    }
    let origins = renames(&sides.old, &removed, &added);
    let renamed: HashSet<usize> = origins.values().copied().collect();
    for (index, new) in added.into_iter().enumerate() {
        pairs.push(Pair { old: origins.get(&index).map(|old| removed[*old]), new: Some(new) });
    }
    let gone = removed.into_iter().enumerate().filter(|(index, _)| !renamed.contains(index));
    pairs.extend(gone.map(|(_, old)| Pair { old: Some(old), new: None }));
    pairs
}

/// Where the skills of each set went, if that set is gone and the other is new.
pub fn moved_sets<'a>(pairs: &[Pair<'a>]) -> BTreeMap<&'a Set, &'a Set> {
    let sets = |pair: &Pair<'a>| pair.old_and_new().map(|root| Some(&root?.location.set));
    let [old, new]: [HashSet<&Set>; 2] = [0, 1].map(|side| pairs.iter().filter_map(|pair| sets(pair)[side]).collect());
    let moves = pairs.iter().map(sets).filter_map(|[from, to]| from.zip(to));
    moves.filter(|(from, to)| !new.contains(from) && !old.contains(to)).collect()
}

#[derive(Default)]
struct Summary {
    name: String,
    /// The hashes of its lines, apart from the one with its name.
    lines: HashSet<u64>,
}

impl Summary {
    fn new(skill: &Skill) -> Self {
        let lines = skill.text().lines().map(str::trim);
        let lines = lines.filter(|line| line.contains(char::is_alphanumeric) && !line.starts_with("name:"));
        let hash = |line| foldhash::quality::FixedState::default().hash_one(line);
        Self { name: skill.name().to_owned(), lines: lines.map(hash).collect() }
    }

    fn shared_percent(&self, other: &Self) -> usize {
        self.lines.intersection(&other.lines).count() * 100 / self.lines.len().max(other.lines.len()).max(1)
    }
}

/// For each added skill that is a removed one, its index in `removed`.
fn renames(old_side: &Side, removed: &[&Root], added: &[(&Side, &Root)]) -> HashMap<usize, usize> {
    if removed.is_empty() || added.is_empty() {
        return HashMap::default();
    }
    let summaries = |all: Vec<Result<Summary, String>>| all.into_iter().map(Result::unwrap_or_default).collect();
    let old: Vec<Summary> = summaries(parallel::map(removed, |root| Summary::new(&old_side.load(root))));
    let new: Vec<Summary> = summaries(parallel::map(added, |(side, root)| Summary::new(&side.load(root))));
    let compares_texts = old.len() * new.len() <= MAX_TEXT_COMPARISONS;
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, summary) in old.iter().enumerate() {
        by_name.entry(&summary.name).or_default().push(index);
    }
    let matches_of = |(new_index, new): (usize, &Summary)| {
        let namesakes = by_name.get(&*new.name).cloned().unwrap_or_default();
        let candidates = if compares_texts { (0..old.len()).collect() } else { namesakes };
        let score = |index: usize| (old[index].name == new.name, old[index].shared_percent(new));
        let scored = candidates.into_iter().map(|index| (score(index), new_index, index));
        scored
            .filter(|((has_same_name, shared), ..)| *has_same_name || *shared >= MIN_SHARED_PERCENT)
            .collect::<Vec<_>>()
    };
    let mut matches: Vec<_> = new.par_iter().enumerate().flat_map_iter(matches_of).collect();
    matches.sort_by_key(|(score, ..)| std::cmp::Reverse(*score));
    let (mut origins, mut taken) = (HashMap::default(), HashSet::default());
    for (_, new_index, old_index) in matches {
        if !origins.contains_key(&new_index) && taken.insert(old_index) {
            origins.insert(new_index, old_index);
        }
    }
    origins
}
